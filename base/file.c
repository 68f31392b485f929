#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sodium.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pap_status pap_file_fail(const char *verb, const char *path, pap_error *err)
{
    const bool wrong_path = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ||
                            errno == ENAMETOOLONG || errno == EEXIST || errno == ELOOP;
    return pap_fail(err, wrong_path ? PAP_EINPUT : PAP_ESYSTEM, "cannot %s %s: %s%s", verb, path,
                    strerror(errno), wrong_path ? ". Check the path" : "");
}

pap_status pap_file_read(const char *path, size_t limit, pap_buffer *out, pap_error *err)
{
    enum { CHUNK_BYTES = 1 << 16 };
    FILE *file = fopen(path, "rbe");
    if (!file)
        return pap_file_fail("open", path, err);

    struct stat info;
    size_t seen = fstat(fileno(file), &info) == 0 ? (size_t)info.st_size : 0;
    const size_t start = out->size;
    for (size_t want = seen + 1; seen <= limit && !feof(file) && !ferror(file);) {
        const size_t before = out->size;
        const size_t got = fread(pap_buffer_grow(out, want), 1, want, file);
        pap_buffer_truncate(out, before + got);
        seen = out->size - start;
        want = CHUNK_BYTES;
    }
    pap_status status = PAP_OK;
    if (ferror(file))
        status = pap_file_fail("read", path, err);
    else if (seen > limit)
        status = pap_fail(err, PAP_EINPUT,
                          "%s is past the limit of %.4g MiB for such a file. Check that it is the "
                          "right one",
                          path, (double)limit / (1 << 20));
    fclose(file);
    return status;
}

const char *pap_path_beside(pap_arena *arena, const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    return pap_arena_printf(arena, "%.*s%s", folder, path, name);
}

pap_status pap_output_open(const char *path, unsigned flags, pap_output *out, pap_error *err)
{
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    *out = (pap_output){.flags = flags};
    if (exists && (flags & PAP_FILE_NEW))
        return pap_fail(err, PAP_EINPUT, "%s exists and was left alone. Give another name", path);

    int descriptor;
    if (exists && !S_ISREG(info.st_mode)) {
        out->path = pap_strdup(path);
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        /* Replacing a file keeps a link to it and its permissions. */
        char *target = exists ? realpath(path, NULL) : NULL;
        out->path = target ? target : pap_strdup(path);
        const mode_t mode = flags & PAP_FILE_PRIVATE ? 0600 : exists ? info.st_mode & 0777 : 0666;
        pap_buffer name = {0};
        pap_buffer_printf(&name, "%s.%08x.part", out->path, (unsigned)randombytes_random());
        out->temporary = name.data;
        descriptor = open(name.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    out->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (out->stream)
        return PAP_OK;
    const pap_status status = pap_file_fail("write", path, err);
    if (descriptor >= 0)
        close(descriptor);
    pap_output_discard(out);
    return status;
}

/* A new name is durable only once its folder is. Some file systems cannot sync a folder. */
static bool sync_folder(const char *path)
{
    char *copy = pap_strdup(path);
    const int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    free(copy);
    if (folder < 0)
        return errno == EACCES;
    const bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
}

pap_status pap_make_folders(const char *path, unsigned mode, pap_error *err)
{
    if (access(path, F_OK) == 0)
        return PAP_OK;
    char *parent = pap_strdup(path), *slash = strrchr(parent, '/');
    pap_status status = PAP_OK;
    if (slash && slash != parent) {
        *slash = '\0';
        status = pap_make_folders(parent, mode, err);
    }
    free(parent);
    if (status == PAP_OK && (mkdir(path, (mode_t)mode) == 0 ? !sync_folder(path) : errno != EEXIST))
        status = pap_file_fail("make the folder", path, err);
    return status;
}

static bool take_name(const pap_output *output)
{
    if (output->flags & PAP_FILE_NEW)
        return link(output->temporary, output->path) == 0;
    return rename(output->temporary, output->path) == 0;
}

pap_status pap_output_finish(pap_output *output, pap_error *err)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->temporary && (output->flags & PAP_FILE_UNSYNCED))
        written = take_name(output);
    else if (written && output->temporary)
        written =
            fsync(fileno(output->stream)) == 0 && take_name(output) && sync_folder(output->path);
    const pap_status status = written ? PAP_OK : pap_file_fail("write", output->path, err);
    pap_output_discard(output);
    return status;
}

void pap_output_discard(pap_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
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
