#include "registry/home.h"

#include <stdlib.h>

#include "base/file.h"

pap_home *pap_home_new(const char *path)
{
    pap_home *home = pap_alloc(1, sizeof *home);
    home->path = pap_arena_printf(&home->arena, "%s", path);
    home->key = pap_arena_printf(&home->arena, "%s/key", path);
    home->registry = pap_arena_printf(&home->arena, "%s/registry.db", path);
    return home;
}

void pap_home_free(pap_home *home)
{
    if (home)
        pap_arena_free(&home->arena);
    free(home);
}

pap_status pap_home_make(const pap_home *home, const char *folder, pap_error *err)
{
    pap_buffer path = {0};
    pap_buffer_printf(&path, "%s%s%s", home->path, folder ? "/" : "", folder ? folder : "");
    const pap_status status = pap_make_folders(path.data, 0700, err);
    pap_buffer_free(&path);
    return status;
}

static pap_buffer path_of(const pap_home *home, const pap_digest *hash)
{
    pap_buffer path = {0};
    pap_buffer_printf(&path, "%s/files/%s", home->path, pap_digest_hex(hash).text);
    return path;
}

pap_status pap_home_keep(const pap_home *home, const pap_blob *blob, pap_error *err)
{
    pap_buffer path = path_of(home, &blob->hash);
    pap_status status = pap_home_make(home, "files", err);
    if (status == PAP_OK)
        status =
            pap_file_write(path.data, blob->bytes.data, blob->bytes.size, PAP_FILE_PRIVATE, err);
    pap_buffer_free(&path);
    return status;
}

pap_status pap_home_load(const pap_home *home, const pap_digest *hash, pap_files *files,
                         pap_error *err)
{
    pap_buffer path = path_of(home, hash), bytes = {0};
    pap_status status = PAP_OK;
    if (pap_file_exists(path.data)) {
        status = pap_file_read(path.data, PAP_MAX_FILE_BYTES, &bytes, err);
        if (status == PAP_OK)
            pap_files_take_as(files, hash, &bytes);
    }
    pap_buffer_free(&bytes);
    pap_buffer_free(&path);
    return status;
}
