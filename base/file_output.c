/* The writing half of base/file.h. */
#include "base/file.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/disk.h"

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

pap_status pap_output_head(const char *path, size_t most, pap_buffer *out, pap_error *err)
{
    if (pap_file_is_lent(path) ? !pap_file_exists(path) : pap_disk_look(path).kind != PAP_PATH_FILE)
        return PAP_OK;
    FILE *file = pap_file_open(path);
    if (!file)
        return pap_file_fail("open", path, err);
    const size_t start = out->size;
    const size_t got = fread(pap_buffer_grow(out, most), 1, most, file);
    pap_buffer_truncate(out, start + got);
    const pap_status status = ferror(file) ? pap_file_fail("read", path, err) : PAP_OK;
    fclose(file);
    return status;
}

pap_status pap_output_refuse(const char *path, pap_error *err)
{
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "would_replace", .file = path),
                       "%s exists, and is not a file of the kind that this command writes, so it "
                       "was left alone. Choose another name for the output, or delete it first",
                       path);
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
        const pap_lender *lender = pap_files_lender();
        const bool taken =
            lender->write(lender->context, output->path, output->lent->bytes, output->lent->size);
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

static pap_status check_header(const pap_output *output, pap_error *err)
{
    enum { HEADER_BYTES = 1 << 20 };
    pap_buffer old = {0}, new = {0};
    pap_status status = pap_output_head(output->path, HEADER_BYTES, &old, err);
    if (output->lent)
        pap_buffer_add(&new, output->lent->bytes, output->lent->size);
    else if (status == PAP_OK && old.size)
        status = pap_output_head(output->temporary, HEADER_BYTES, &new, err);
    const char *header = pap_buffer_text(&new);
    if (status == PAP_OK && old.size && strncmp(old.data, header, strcspn(header, "\n") + 1) != 0)
        status = pap_output_refuse(output->path, err);
    pap_buffer_free(&old);
    pap_buffer_free(&new);
    return status;
}

pap_status pap_output_finish(pap_output *output, pap_error *err)
{
    assert(output->stream);
    const bool flushed = fflush(output->stream) == 0 && !ferror(output->stream);
    pap_status status =
        flushed && (output->flags & PAP_FILE_SAME_HEADER) ? check_header(output, err) : PAP_OK;
    if (status == PAP_OK && !(flushed && settle(output)))
        status = pap_file_fail("write", output->path, err);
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
