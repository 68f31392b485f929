#include "registry/mirror.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/platform/disk.h"

typedef struct {
    pap_registry *registry;
    const char *folder;
    pap_checkpoint old, tree;
} copying;

static pap_status put(const copying *job, const char *path, const pap_buffer *bytes, unsigned flags,
                      pap_error *err)
{
    pap_arena arena = {0};
    const char *full = pap_arena_printf(&arena, "%s/%s", job->folder, path);
    pap_status status = pap_make_folders(pap_path_beside(&arena, full, ""), 0777, err);
    if (status == PAP_OK)
        status = pap_file_write(full, bytes->data, bytes->size, flags, err);
    pap_arena_free(&arena);
    return status;
}

static pap_status copy_files(const copying *job, const pap_statement *statement, pap_arena *arena,
                             pap_error *err)
{
    pap_status status = PAP_OK;
    for (size_t i = 0; i < statement->file_count && status == PAP_OK; i++) {
        const pap_file_ref *file = &statement->files[i];
        if (!pap_statement_shows(statement, file))
            continue;
        pap_files files = {0};
        status = pap_registry_file(job->registry, &file->hash, &files, err);
        if (status == PAP_OK)
            status = put(
                job, pap_arena_printf(arena, PAP_PATH_FILES "%s", pap_digest_hex(&file->hash).text),
                &files.items->bytes, PAP_FILE_UNSYNCED, err);
        pap_files_free(&files);
    }
    return status;
}

static pap_status copy_new_files(const copying *job, const pap_tile *tile, const pap_buffer *leaves,
                                 pap_error *err)
{
    pap_status status = PAP_OK;
    const char *leaf;
    uint64_t index = tile->index * PAP_TILE_WIDTH;
    for (size_t at = 0, size; status == PAP_OK && pap_tile_take_leaf(leaves, &at, &leaf, &size);
         index++) {
        if (index < job->old.size)
            continue;
        pap_arena arena = {0};
        pap_entry entry;
        if (pap_entry_parse(&arena, leaf, size, index, &entry, err) == PAP_OK)
            status = copy_files(job, &entry.statement, &arena, err);
        else
            status = pap_fail_in(err, PAP_REFUTED, "entry %" PRIu64 " cannot be read: ", index);
        pap_arena_free(&arena);
    }
    return status;
}

static pap_status copy_level(const copying *job, unsigned level, bool entries, pap_error *err)
{
    const unsigned height = PAP_TILE_HEIGHT * level;
    const uint64_t had = job->old.size >> height, count = pap_tile_count(job->tree.size, level);
    if (had == job->tree.size >> height)
        return PAP_OK;
    pap_status status = PAP_OK;
    pap_buffer bytes = {0};
    for (uint64_t i = had / PAP_TILE_WIDTH; i < count && status == PAP_OK; i++) {
        pap_tile tile = pap_tile_of(job->tree.size, level, i);
        tile.entries = entries;
        status = pap_registry_tile(job->registry, &tile, &bytes, err);
        if (status == PAP_OK && entries)
            status = copy_new_files(job, &tile, &bytes, err);
        if (status == PAP_OK)
            status = put(job, pap_tile_path(&tile).text, &bytes, PAP_FILE_UNSYNCED, err);
    }
    pap_buffer_free(&bytes);
    return status;
}

static pap_status read_old(copying *job, pap_error *err)
{
    pap_buffer path = {0}, note = {0};
    pap_buffer_printf(&path, "%s/" PAP_PATH_CHECKPOINT, job->folder);
    const bool exists = pap_file_exists(path.data);
    pap_status status = exists ? pap_file_read(path.data, PAP_MAX_NOTE_BYTES, &note, err) : PAP_OK;
    if (exists && status == PAP_OK) {
        if (pap_checkpoint_open(pap_buffer_text(&note), &job->registry->key, &job->old))
            status = pap_registry_extends(job->registry, &job->tree, &job->old, err);
        else
            status =
                pap_fail(err, PAP_EINPUT, "%s is of another log. Name another folder", path.data);
        if (status == PAP_REFUTED)
            pap_error_prefix(err, "the registry does not agree with %s: ", path.data);
    }
    pap_buffer_free(&path);
    pap_buffer_free(&note);
    return status;
}

pap_status pap_mirror_write(pap_client *client, const char *folder, pap_mirrored *out,
                            pap_error *err)
{
    copying job = {.registry = pap_client_registry(client), .folder = folder};
    pap_buffer note = {0}, key = {0};
    pap_buffer_printf(&key, "%s\n", pap_verifier_key_text(&job.registry->key).text);
    pap_status status = pap_output_check_name(folder, err);
    if (status == PAP_OK)
        status = pap_client_checkpoint(client, &note, &job.tree, err);
    if (status == PAP_OK)
        status = read_old(&job, err);
    if (status == PAP_OK)
        status = put(&job, PAP_PATH_KEY, &key, PAP_FILE_UNSYNCED, err);
    if (status == PAP_OK)
        status = copy_level(&job, 0, true, err);
    for (unsigned level = 0; level < PAP_TILE_LEVELS && status == PAP_OK; level++)
        status = copy_level(&job, level, false, err);
    if (status == PAP_OK && !pap_file_is_lent(folder) && !pap_disk_sync_all(folder))
        status = pap_file_fail("write", folder, err);
    if (status == PAP_OK)
        status = put(&job, PAP_PATH_CHECKPOINT, &note, PAP_FILE_PLAIN, err);
    *out = (pap_mirrored){job.old.size, job.tree.size};
    pap_buffer_free(&note);
    pap_buffer_free(&key);
    return status;
}
