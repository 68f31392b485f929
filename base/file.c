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
    return pap_fail_at(
        err, PAP_EINPUT, PAP_AT(.code = "too_large", .file = path),
        "%s is past the limit of %.4g MiB for such a file. Check that it is the right one", path,
        (double)limit / (1 << 20));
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

/* A new name is durable only once its folder is. */
static bool sync_folder_of(const char *path)
{
    pap_arena arena = {0};
    const bool synced = pap_disk_sync_folder(pap_path_beside(&arena, path, "."));
    const int cause = errno;
    pap_arena_free(&arena);
    errno = cause;
    return synced;
}

pap_status pap_make_folders(const char *path, unsigned mode, pap_error *err)
{
    if (pap_file_is_lent(path) || pap_file_exists(path))
        return PAP_OK;
    char *parent = pap_strdup(path);
    const size_t length = pap_path_folder_length(path);
    pap_status status = PAP_OK;
    if (length > 1) {
        parent[length - 1] = '\0';
        status = pap_make_folders(parent, mode, err);
    }
    free(parent);
    if (status == PAP_OK &&
        (pap_disk_make_folder(path, mode) ? !sync_folder_of(path) : errno != EEXIST))
        status = pap_file_fail("make the folder", path, err);
    return status;
}

pap_status pap_output_check_name(const char *path, pap_error *err)
{
    return strcmp(path, "-") != 0
               ? PAP_OK
               : pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "bad_path", .file = path),
                             "\"-\" does not stand for standard output here. Name a file");
}

/* The temporary names of one path are few and known, so the next writer removes what a killed one
 * left. A name that stays taken is a live writer's. */
static FILE *create_temporary(pap_output *out, unsigned mode)
{
    pap_buffer name = {0};
    FILE *stream = NULL;
    for (unsigned writer = 0; !stream && (!writer || errno == EEXIST); writer++) {
        pap_buffer_truncate(&name, 0);
        pap_buffer_printf(&name, "%s.pap%u.part", out->path, writer);
        pap_disk_remove_abandoned(name.data);
        stream = pap_disk_create(name.data, mode);
    }
    if (stream)
        out->temporary = name.data;
    else
        pap_buffer_free(&name);
    return stream;
}

struct pap_lent_output {
    char *bytes;
    size_t size;
};

pap_status pap_output_open(const char *path, unsigned flags, pap_output *out, pap_error *err)
{
    *out = (pap_output){.flags = flags};
    if (pap_output_check_name(path, err) != PAP_OK)
        return PAP_EINPUT;
    if ((flags & PAP_FILE_NEW) && pap_file_exists(path))
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "would_replace", .file = path),
                           "%s exists and was left alone. Give another name", path);

    const pap_path_info old = pap_disk_look(path);
    if (pap_file_is_lent(path)) {
        out->path = pap_strdup(path);
        out->lent = pap_alloc(1, sizeof *out->lent);
        out->stream = pap_memory_write(&out->lent->bytes, &out->lent->size);
    } else if (old.kind == PAP_PATH_DEVICE || old.kind == PAP_PATH_FOLDER) {
        out->path = pap_strdup(path);
        out->stream = pap_disk_write_device(path);
    } else {
        /* Replacing a file keeps a link to it and its permissions. */
        const bool exists = old.kind == PAP_PATH_FILE;
        char *target = exists ? pap_path_full(path) : NULL;
        out->path = target ? target : pap_strdup(path);
        out->stream = create_temporary(out, flags & PAP_FILE_PRIVATE ? 0600
                                            : exists                 ? old.mode
                                                                     : 0666);
    }
    if (out->stream)
        return PAP_OK;
    const pap_status status = pap_file_fail("write", path, err);
    pap_output_discard(out);
    return status;
}

static bool take_name(pap_output *output)
{
    if (output->flags & PAP_FILE_NEW)
        return pap_disk_link(output->temporary, output->path);
    if (!pap_disk_rename(output->temporary, output->path))
        return false;
    free(output->temporary); /* the name may already be another writer's */
    output->temporary = NULL;
    return true;
}

static bool settle(pap_output *output)
{
    if (output->lent) {
        const bool taken =
            lender.write(lender.context, output->path, output->lent->bytes, output->lent->size);
        errno = EIO;
        return taken;
    }
    if (!output->temporary)
        return true;
    if (output->flags & PAP_FILE_UNSYNCED)
        return take_name(output);
    return pap_disk_sync_stream(output->stream) && take_name(output) &&
           sync_folder_of(output->path);
}

pap_status pap_output_finish(pap_output *output, pap_error *err)
{
    assert(output->stream);
    const bool written = fflush(output->stream) == 0 && !ferror(output->stream) && settle(output);
    const pap_status status = written ? PAP_OK : pap_file_fail("write", output->path, err);
    pap_output_discard(output);
    return status;
}

void pap_output_discard(pap_output *output)
{
    if (output->temporary) /* while the stream still holds the name */
        pap_disk_remove(output->temporary);
    if (output->stream)
        fclose(output->stream);
    if (output->lent)
        free(output->lent->bytes);
    free(output->lent);
    free(output->temporary);
    free(output->path);
    *output = (pap_output){0};
}

pap_status pap_file_write(const char *path, const void *bytes, size_t size, unsigned flags,
                          pap_error *err)
{
    pap_output output;
    const pap_status status = pap_output_open(path, flags, &output, err);
    if (status != PAP_OK)
        return status;
    if (size)
        fwrite(bytes, 1, size, output.stream);
    return pap_output_finish(&output, err);
}

pap_status pap_file_write_buffer(const char *path, pap_buffer *bytes, unsigned flags,
                                 pap_error *err)
{
    const pap_status status = pap_file_write(path, bytes->data, bytes->size, flags, err);
    pap_buffer_free(bytes);
    return status;
}

size_t pap_mark_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
