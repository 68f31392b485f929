#include "base/file.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/disk.h"

static pap_lender lender;

void pap_files_lend(const pap_lender *files)
{
    lender = files ? *files : (pap_lender){0};
    assert(!lender.owns || (lender.read && lender.write));
}

const pap_lender *pap_files_lender(void)
{
    return &lender;
}

bool pap_file_is_lent(const char *path)
{
    return lender.owns && lender.owns(lender.context, path);
}

static bool borrow(const char *path, pap_file_view *out)
{
    const void *bytes = NULL;
    *out = (pap_file_view){0};
    const bool found = lender.read(lender.context, path, &bytes, &out->size);
    out->bytes = out->size ? bytes : "";
    errno = ENOENT;
    return found;
}

bool pap_file_exists(const char *path)
{
    return pap_file_is_lent(path) ? borrow(path, &(pap_file_view){0})
                                  : pap_disk_look(path).kind != PAP_PATH_ABSENT;
}

pap_status pap_file_fail(const char *verb, const char *path, pap_error *err)
{
    const bool wrong_path = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ||
                            errno == ENAMETOOLONG || errno == EEXIST || errno == ELOOP;
    if (!wrong_path)
        return pap_fail_at(err, PAP_ESYSTEM, PAP_AT(.code = "disk", .file = path),
                           "cannot %s %s: %s", verb, path, strerror(errno));
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "bad_path", .file = path),
                       "cannot %s %s: %s. Check the path", verb, path, strerror(errno));
}

FILE *pap_file_open(const char *path)
{
    pap_file_view lent;
    if (!pap_file_is_lent(path))
        return pap_disk_read(path);
    return borrow(path, &lent) ? pap_memory_read(lent.bytes, lent.size) : NULL;
}

static pap_status too_large(const char *path, size_t limit, pap_error *err)
{
    const bool gibibytes = limit >= (size_t)1 << 30;
    return pap_fail_at(
        err, PAP_EINPUT, PAP_AT(.code = "too_large", .file = path),
        "%s is past the limit of %.4g %s for such a file. Check that it is the right one", path,
        (double)limit / (gibibytes ? 1 << 30 : 1 << 20), gibibytes ? "GiB" : "MiB");
}

pap_status pap_file_read(const char *path, size_t limit, pap_buffer *out, pap_error *err)
{
    enum { CHUNK_BYTES = 1 << 16 };
    FILE *file = pap_file_open(path);
    if (!file)
        return pap_file_fail("open", path, err);

    const uint64_t expected = pap_file_is_lent(path) ? 0 : pap_disk_look(path).size;
    const size_t start = out->size;
    bool fits = expected <= limit;
    for (size_t want = (size_t)expected + 1; fits && !feof(file) && !ferror(file);) {
        const size_t before = out->size;
        const size_t got = fread(pap_buffer_grow(out, want), 1, want, file);
        pap_buffer_truncate(out, before + got);
        fits = out->size - start <= limit;
        want = CHUNK_BYTES;
    }
    const pap_status status = ferror(file) ? pap_file_fail("read", path, err)
                              : fits       ? PAP_OK
                                           : too_large(path, limit, err);
    fclose(file);
    return status;
}

pap_status pap_file_view_open(const char *path, size_t limit, pap_file_view *out, pap_error *err)
{
    if (pap_file_is_lent(path)) {
        if (!borrow(path, out))
            return pap_file_fail("open", path, err);
        return out->size <= limit ? PAP_OK : too_large(path, limit, err);
    }
    *out = (pap_file_view){0};
    const pap_path_info info = pap_disk_look(path);
    if (info.kind == PAP_PATH_FILE && info.size && info.size <= limit) {
        out->size = (size_t)info.size;
        out->bytes = pap_disk_map(path, out->size);
        out->mapped = out->bytes != NULL;
        return out->mapped ? PAP_OK : pap_file_fail("open", path, err);
    }
    const pap_status status = pap_file_read(path, limit, &out->copy, err);
    out->bytes = pap_buffer_text(&out->copy);
    out->size = out->copy.size;
    return status;
}

void pap_file_view_close(pap_file_view *view)
{
    if (view->mapped)
        pap_disk_unmap(view->bytes, view->size);
    pap_buffer_free(&view->copy);
    *view = (pap_file_view){0};
}

const char *pap_path_beside(pap_arena *arena, const char *path, const char *name)
{
    const size_t folder = pap_path_is_absolute(name) ? 0 : pap_path_folder_length(path);
    return pap_arena_printf(arena, "%.*s%s", (int)folder, path, name);
}

size_t pap_mark_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
