/* The system's files. Paths are UTF-8. A function that gives false or NULL sets errno. Most code
 * wants base/file.h instead, which reports errors and also sees the files that a host lends. */
#ifndef PAP_DISK_H
#define PAP_DISK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    PAP_PATH_ABSENT,
    PAP_PATH_FILE,
    PAP_PATH_FOLDER,
    PAP_PATH_DEVICE /* or a pipe */
} pap_path_kind;

typedef struct {
    pap_path_kind kind;
    uint64_t size;
    unsigned mode; /* permissions, as chmod writes them */
} pap_path_info;

/* These follow links. */
pap_path_info pap_disk_look(const char *path);
bool pap_disk_same(const char *a, const char *b);
bool pap_disk_writable(const char *path);

/* The absolute path of a file that exists, with no link in it. Release it with free. */
char *pap_path_full(const char *path);
bool pap_path_is_absolute(const char *path);

/* The length of the part before the file's own name, with its separator; 0 if there is none. */
size_t pap_path_folder_length(const char *path);

/* Binary streams that no child process inherits. Creating fails if the name is taken, and holds
 * the file, so that pap_disk_remove_abandoned passes it over until the stream is closed. */
FILE *pap_disk_read(const char *path);
FILE *pap_disk_create(const char *path, unsigned mode);
FILE *pap_disk_write_device(const char *path);

/* Streams over memory. What was written is in `bytes` once the stream is flushed, and is released
 * with free once it is closed. */
FILE *pap_memory_read(const void *bytes, size_t size);
FILE *pap_memory_write(char **bytes, size_t *size);

/* Renaming replaces `to` at one stroke; linking fails if `to` exists. */
bool pap_disk_rename(const char *from, const char *to);
bool pap_disk_link(const char *from, const char *to);
void pap_disk_remove(const char *path);
void pap_disk_remove_abandoned(const char *path);

bool pap_disk_make_folder(const char *path, unsigned mode);

/* Gives `take` the name of each thing in a folder, in no set order. */
bool pap_disk_list(const char *folder, void (*take)(void *context, const char *name),
                   void *context);

/* Make durable: a stream's bytes, the names in a folder, and all on that folder's disk. */
bool pap_disk_sync_stream(FILE *stream);
bool pap_disk_sync_folder(const char *folder);
bool pap_disk_sync_all(const char *folder);

/* A file's bytes, mapped for reading. */
const char *pap_disk_map(const char *path, size_t size);
void pap_disk_unmap(const char *bytes, size_t size);

/* Gives the whole pages of a block back to the system. A mapped file's are read again if they are
 * touched; other memory loses its contents. */
void pap_pages_release(const void *block, size_t size);

/* A lock between processes, and between the threads of one. The system releases that of a process
 * that dies. It is on a folder, or on the file `path`, which is made if absent, for the same owner
 * and with the same permissions as the file `like`. */
typedef struct pap_lock pap_lock;
pap_lock *pap_lock_open(const char *path, const char *like);
void pap_lock_close(pap_lock *lock);

typedef enum { PAP_LOCK_ALONE, PAP_LOCK_SHARED } pap_lock_kind;

/* False if another still holds it after so long. Where a file system has no locks, true. */
bool pap_lock_take(pap_lock *lock, pap_lock_kind kind, double seconds);
void pap_lock_release(pap_lock *lock);

#endif
