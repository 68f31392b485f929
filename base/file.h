/* Reading files within a limit, and writing them whole or not at all. */
#ifndef PAP_FILE_H
#define PAP_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/memory.h"

/* Files that the program around pap keeps in memory, such as those dropped on a page. Any thread
 * may call these. What `read` gives must last until the lending ends. */
typedef struct {
    void *context;
    bool (*owns)(void *context, const char *path);
    bool (*read)(void *context, const char *path, const void **bytes, size_t *size);
    bool (*write)(void *context, const char *path, const void *bytes, size_t size);
} pap_lender;

/* Sends the paths that the lender owns to it, in all of this header. NULL ends the lending. Call
 * it while no other thread uses files. */
void pap_files_lend(const pap_lender *files);
const pap_lender *pap_files_lender(void);
bool pap_file_is_lent(const char *path);

bool pap_file_exists(const char *path);

/* "cannot VERB PATH: reason", from errno. A wrong path is bad input; the rest is PAP_ESYSTEM. */
PAP_MUST_USE pap_status pap_file_fail(const char *verb, const char *path, pap_error *err);

/* Appends the file to `out`. One of more than `limit` bytes is bad input, and is not read. */
PAP_MUST_USE pap_status pap_file_read(const char *path, size_t limit, pap_buffer *out,
                                      pap_error *err);

/* A stream to read a file bit by bit, or NULL with errno set. */
FILE *pap_file_open(const char *path);

/* A large file's bytes, without a copy where that can be. No NUL need follow them. */
typedef struct {
    const char *bytes;
    size_t size;
    bool mapped; /* so pap_pages_release loses nothing */
    pap_buffer copy;
} pap_file_view;

/* Close the view whatever the status. */
PAP_MUST_USE pap_status pap_file_view_open(const char *path, size_t limit, pap_file_view *out,
                                           pap_error *err);
void pap_file_view_close(pap_file_view *view);

/* `name` as seen from the folder that holds the file `path`. */
const char *pap_path_beside(pap_arena *arena, const char *path, const char *name);

/* Makes the folder, and any above it that are missing, durably. */
PAP_MUST_USE pap_status pap_make_folders(const char *path, unsigned mode, pap_error *err);

typedef enum {
    PAP_FILE_PLAIN = 0,
    PAP_FILE_PRIVATE = 1,    /* only its owner may read it */
    PAP_FILE_NEW = 2,        /* an existing file is bad input, and stays */
    PAP_FILE_UNSYNCED = 4,   /* one of many, which the caller makes durable together */
    PAP_FILE_SAME_HEADER = 8 /* an existing file with another first line is bad input, and stays */
} pap_file_flags;

/* A file being written under a temporary name. A device or pipe is written directly. */
typedef struct {
    FILE *stream;
    char *path;
    char *temporary;
    unsigned flags;
    struct pap_lent_output *lent;
} pap_output;

/* Refuses "-", which people type for standard output. */
PAP_MUST_USE pap_status pap_output_check_name(const char *path, pap_error *err);

/* Appends the first bytes, up to `most`, of the file that writing to `path` would replace, if any.
 * The second refuses to replace it. */
PAP_MUST_USE pap_status pap_output_head(const char *path, size_t most, pap_buffer *out,
                                        pap_error *err);
PAP_MUST_USE pap_status pap_output_refuse(const char *path, pap_error *err);

PAP_MUST_USE pap_status pap_output_open(const char *path, unsigned flags, pap_output *out,
                                        pap_error *err);

/* Makes the file durable under its name, or reports any write that failed. Closes it. */
PAP_MUST_USE pap_status pap_output_finish(pap_output *output, pap_error *err);

/* Drops an unfinished file. Harmless after pap_output_finish and on {0}. */
void pap_output_discard(pap_output *output);

/* Opens, writes and finishes. */
PAP_MUST_USE pap_status pap_file_write(const char *path, const void *bytes, size_t size,
                                       unsigned flags, pap_error *err);

/* The same for a buffer, which it frees. */
PAP_MUST_USE pap_status pap_file_write_buffer(const char *path, pap_buffer *bytes, unsigned flags,
                                              pap_error *err);

/* The size of the byte-order mark that opens UTF-8 text, or 0. */
size_t pap_mark_size(const char *text, size_t size);

#endif
