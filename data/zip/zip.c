#include "data/zip/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "base/platform/library.h"

// clang-format off
#define FUNCTIONS(X) \
    X(archive_entry_filetype) X(archive_entry_free) X(archive_entry_is_encrypted) \
    X(archive_entry_new) X(archive_entry_pathname) X(archive_entry_pathname_utf8) \
    X(archive_entry_set_mode) X(archive_entry_set_pathname) X(archive_entry_set_size) \
    X(archive_entry_size) X(archive_error_string) X(archive_read_data) X(archive_read_free) \
    X(archive_read_new) X(archive_read_next_header) X(archive_read_open_memory) \
    X(archive_read_support_filter_bzip2) X(archive_read_support_filter_gzip) \
    X(archive_read_support_filter_xz) X(archive_read_support_format_raw) \
    X(archive_read_support_format_zip_seekable) X(archive_write_close) X(archive_write_data) \
    X(archive_write_free) X(archive_write_header) X(archive_write_new) X(archive_write_open) \
    X(archive_write_set_bytes_in_last_block) X(archive_write_set_format_zip)
// clang-format on
static struct {
    FUNCTIONS(PAP_LIBRARY_MEMBER)
} lib;
static pap_library library = {.file = "libarchive.so.13",
                              .package = "libarchive13",
                              .names = PAP_LIBRARY_ENTRIES(FUNCTIONS),
                              .functions = &lib};

#define MOST_UNPACKED (UINT64_C(4) << 30)
enum { MOST_RATIO = 200, ALWAYS_UNPACKED = 256 << 20, MOST_FILES = 100000, BLOCK_BYTES = 1 << 16 };

pap_zip pap_zip_of(const char *bytes, size_t size, const char *source, const char *kind)
{
    const uint64_t allowance = ALWAYS_UNPACKED + (uint64_t)MOST_RATIO * size;
    return (pap_zip){bytes, size, source, kind,
                     allowance < MOST_UNPACKED ? allowance : MOST_UNPACKED};
}

bool pap_is_zip(const char *bytes, size_t size)
{
    return size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "PK\5\6", 4) == 0);
}

static bool is_gzip(const char *bytes, size_t size)
{
    return size >= 10 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

bool pap_is_compressed(const char *bytes, size_t size)
{
    return is_gzip(bytes, size) ||
           (size >= 10 && (memcmp(bytes, "\xfd\x37zXZ", 5) == 0 ||
                           (memcmp(bytes, "BZh", 3) == 0 && memcmp(bytes + 4, "1AY&SY", 6) == 0)));
}

pap_status pap_zip_damaged(const pap_zip *zip, const char *why, pap_error *err)
{
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = zip->source),
                       "%s is damaged, or is no %s (%s). Copy it again, or save it again",
                       zip->source, zip->kind, why ? why : "it cannot be unpacked");
}

static pap_status refuse_size(const pap_zip *zip, pap_error *err)
{
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = zip->source),
                       "%s unpacks past the limit of 4 GiB, or of %d times its size. Unpack it, or "
                       "save it as CSV",
                       zip->source, MOST_RATIO);
}

/* `*out` is to be freed whatever the status, unless it is NULL. */
static pap_status open_archive(const pap_zip *zip, bool one_file, struct archive **out,
                               pap_error *err)
{
    const pap_status status = pap_library_load(&library, err);
    if (status != PAP_OK)
        return status;
    struct archive *archive = *out = lib.archive_read_new();
    if (!archive)
        pap_memory_exhausted();
    if (one_file) {
        lib.archive_read_support_filter_gzip(archive);
        lib.archive_read_support_filter_bzip2(archive);
        lib.archive_read_support_filter_xz(archive);
        lib.archive_read_support_format_raw(archive);
    } else {
        lib.archive_read_support_format_zip_seekable(archive);
    }
    return lib.archive_read_open_memory(archive, zip->bytes, zip->size) >= ARCHIVE_WARN
               ? PAP_OK
               : pap_zip_damaged(zip, one_file ? NULL : "its index cannot be read", err);
}

/* `*entry` is NULL after the last. */
static pap_status next_entry(const pap_zip *zip, struct archive *archive,
                             struct archive_entry **entry, pap_error *err)
{
    const int status = lib.archive_read_next_header(archive, entry);
    if (status == ARCHIVE_EOF)
        *entry = NULL;
    return status >= ARCHIVE_WARN ? PAP_OK : pap_zip_damaged(zip, "its index cannot be read", err);
}

static const char *path_of(struct archive_entry *entry)
{
    const char *path = lib.archive_entry_pathname_utf8(entry);
    path = path ? path : lib.archive_entry_pathname(entry);
    return path ? path : "?";
}

pap_status pap_zip_list(const pap_zip *zip, pap_arena *arena, pap_names *out, pap_error *err)
{
    struct archive *archive = NULL;
    struct archive_entry *entry = NULL;
    pap_buffer paths = {0};
    size_t count = 0;
    pap_status status = open_archive(zip, false, &archive, err);
    while (status == PAP_OK && (status = next_entry(zip, archive, &entry, err)) == PAP_OK &&
           entry) {
        if (lib.archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const char *path = pap_arena_printf(arena, "%s", path_of(entry));
        pap_buffer_add(&paths, (const void *)&path, sizeof path);
        if (++count > MOST_FILES)
            status = pap_fail(err, PAP_EINPUT, "%s is past the limit of %d files. Unpack it",
                              zip->source, MOST_FILES);
    }
    *out = (pap_names){(const char **)pap_arena_adopt(arena, paths.data), count, count};
    if (archive)
        lib.archive_read_free(archive);
    return status;
}

static pap_status find_entry(const pap_zip *zip, struct archive *archive, const char *path,
                             pap_error *err)
{
    struct archive_entry *entry = NULL;
    do {
        if (next_entry(zip, archive, &entry, err) != PAP_OK)
            return PAP_EINPUT;
        if (!entry)
            return pap_zip_damaged(zip, "a part is absent", err);
    } while (path && strcasecmp(path_of(entry), path) != 0);
    if (lib.archive_entry_is_encrypted(entry))
        return pap_fail(err, PAP_EINPUT, "%s has a password. Unpack it first", zip->source);
    return (uint64_t)lib.archive_entry_size(entry) > zip->allowance ? refuse_size(zip, err)
                                                                    : PAP_OK;
}

pap_status pap_zip_stream(pap_zip *zip, const char *path, pap_zip_taker take, void *context,
                          pap_error *err)
{
    struct archive *archive = NULL;
    char *block = pap_resize(NULL, BLOCK_BYTES, 1);
    pap_status status = open_archive(zip, !path, &archive, err);
    if (status == PAP_OK)
        status = find_entry(zip, archive, path, err);
    for (bool more = true; status == PAP_OK && more;) {
        const la_ssize_t size = lib.archive_read_data(archive, block, BLOCK_BYTES);
        if (size < 0) {
            status = pap_zip_damaged(zip, lib.archive_error_string(archive), err);
        } else if ((uint64_t)size > zip->allowance) {
            status = refuse_size(zip, err);
        } else {
            zip->allowance -= (uint64_t)size;
            more = take(context, block, (size_t)size) && size;
        }
    }
    if (archive)
        lib.archive_read_free(archive);
    free(block);
    return status;
}

static bool append(void *buffer, const char *block, size_t size)
{
    pap_buffer_add(buffer, block, size);
    return true;
}

static uint32_t little_endian(const char *bytes)
{
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* libarchive ignores gzip's checksum. The file ends with that of its last member, and with the
 * member's size (RFC 1952), unless it is padded with zeros, which then pass as an empty member. */
static bool has_gzip_checksum(const pap_zip *zip, const char *bytes, size_t size)
{
    const char *trailer = zip->bytes + zip->size - 8;
    const size_t last = little_endian(trailer + 4);
    return last <= size &&
           crc32_z(0, (const Bytef *)bytes + size - last, last) == little_endian(trailer);
}

pap_status pap_zip_unpack(pap_zip *zip, const char *path, pap_buffer *out, pap_error *err)
{
    const size_t before = out->size;
    const pap_status status = pap_zip_stream(zip, path, append, out, err);
    if (status == PAP_OK && !path && is_gzip(zip->bytes, zip->size) &&
        !has_gzip_checksum(zip, pap_buffer_text(out) + before, out->size - before))
        return pap_zip_damaged(zip, "its checksum is wrong, or it was compressed twice", err);
    return status;
}

static la_ssize_t write_block(struct archive *archive, void *buffer, const void *block, size_t size)
{
    (void)archive;
    pap_buffer_add(buffer, block, size);
    return (la_ssize_t)size;
}

static bool write_file(struct archive *archive, const pap_zip_file *file)
{
    struct archive_entry *entry = lib.archive_entry_new();
    if (!entry)
        pap_memory_exhausted();
    lib.archive_entry_set_pathname(entry, file->path);
    lib.archive_entry_set_mode(entry, AE_IFREG | 0644);
    lib.archive_entry_set_size(entry, (la_int64_t)file->size);
    const bool written =
        lib.archive_write_header(archive, entry) == ARCHIVE_OK &&
        lib.archive_write_data(archive, file->bytes, file->size) == (la_ssize_t)file->size;
    lib.archive_entry_free(entry);
    return written;
}

pap_status pap_zip_write(const pap_zip_file *files, size_t count, pap_buffer *out, pap_error *err)
{
    pap_status status = pap_library_load(&library, err);
    if (status != PAP_OK)
        return status;
    struct archive *archive = lib.archive_write_new();
    if (!archive)
        pap_memory_exhausted();
    lib.archive_write_set_format_zip(archive);
    lib.archive_write_set_bytes_in_last_block(archive, 1);
    bool written = lib.archive_write_open(archive, out, NULL, write_block, NULL) == ARCHIVE_OK;
    for (size_t i = 0; written && i < count; i++)
        written = write_file(archive, &files[i]);
    if (!written || lib.archive_write_close(archive) != ARCHIVE_OK)
        status = pap_fail(err, PAP_ESYSTEM, "cannot make a zip archive: %s",
                          lib.archive_error_string(archive));
    lib.archive_write_free(archive);
    return status;
}
