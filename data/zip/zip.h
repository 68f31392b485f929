/* Zip archives, which include Excel's and Word's files, and compressed files, through libarchive.
 */
#ifndef PAP_ZIP_H
#define PAP_ZIP_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/names.h"

/* An archive in memory, which it borrows. */
typedef struct {
    const char *bytes;
    size_t size;
    const char *source; /* its name in messages */
    const char *kind;   /* what it is taken for, such as "Excel workbook" */
    uint64_t allowance; /* bytes that may yet be unpacked */
} pap_zip;

pap_zip pap_zip_of(const char *bytes, size_t size, const char *source, const char *kind);

/* Whether the bytes open as a zip archive does; or as a file from gzip, bzip2 or xz. */
bool pap_is_zip(const char *bytes, size_t size);
bool pap_is_compressed(const char *bytes, size_t size);

/* The paths of the archive's files. */
PAP_MUST_USE pap_status pap_zip_list(const pap_zip *zip, pap_arena *arena, pap_names *out,
                                     pap_error *err);

/* Gives `take` the file at `path`, whatever its letter case, block by block and then an empty one,
 * or until `take` returns false. With no path, the bytes are one compressed file. */
typedef bool (*pap_zip_taker)(void *context, const char *block, size_t size);
PAP_MUST_USE pap_status pap_zip_stream(pap_zip *zip, const char *path, pap_zip_taker take,
                                       void *context, pap_error *err);

/* The same, appended to a buffer. */
PAP_MUST_USE pap_status pap_zip_unpack(pap_zip *zip, const char *path, pap_buffer *out,
                                       pap_error *err);

/* "x is damaged, or is no KIND (why)". */
PAP_MUST_USE pap_status pap_zip_damaged(const pap_zip *zip, const char *why, pap_error *err);

typedef struct {
    const char *path, *bytes;
    size_t size;
} pap_zip_file;

/* Appends an archive of the files. It holds no clock time, so the same files give the same bytes.
 */
PAP_MUST_USE pap_status pap_zip_write(const pap_zip_file *files, size_t count, pap_buffer *out,
                                      pap_error *err);

#endif
