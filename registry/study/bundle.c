#include "registry/study/bundle.h"

#include <string.h>

#include "base/file.h"
#include "registry/study/wire.h"

enum { FORMAT = 1 };

static pap_status malformed(const char *source, const char *part, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT, "%s is damaged: %s. Ask for a new one from `pap export`",
                    source, part);
}

static pap_status read_members(const json_t *object, const char *source, pap_bundle *out,
                               pap_error *err)
{
    const char *checkpoint = pap_json_text(object, "checkpoint"),
               *head = pap_json_text(object, "head");
    const json_t *entries = json_object_get(object, "entries");
    if (!checkpoint || !head || !json_is_array(entries) || json_object_size(object) != 5)
        return malformed(source,
                         "it must have `checkpoint`, `head`, `entries`, `files` and no more", err);
    if (json_array_size(entries) > PAP_MAX_BUNDLE_ENTRIES)
        return pap_fail(err, PAP_EINPUT, "%s is past the limit of %d entries", source,
                        PAP_MAX_BUNDLE_ENTRIES);
    out->checkpoint = pap_arena_printf(&out->arena, "%s", checkpoint);
    out->head = pap_arena_printf(&out->arena, "%s", head);
    out->leaves = PAP_NEW(&out->arena, pap_proven_leaf, json_array_size(entries));
    for (size_t i = 0; i < json_array_size(entries); i++, out->leaf_count++)
        if (!pap_proven_leaf_from_json(&out->arena, json_array_get(entries, i), &out->leaves[i]))
            return malformed(source,
                             pap_arena_printf(&out->arena,
                                              "`entries[%zu]` is not an index, a leaf and a proof",
                                              i),
                             err);
    if (!pap_files_from_json(&out->arena, json_object_get(object, "files"), &out->files,
                             &out->misnamed))
        return malformed(source, "`files` must go from SHA-256, in hex, to padded base64", err);
    return PAP_OK;
}

pap_status pap_bundle_parse(const char *text, size_t size, const char *source, pap_bundle *out,
                            pap_error *err)
{
    *out = (pap_bundle){0};
    const size_t mark = pap_mark_size(text, size);
    json_t *object;
    pap_status status =
        pap_parse_with_files(text + mark, size - mark, source, &out->files, &object, err);
    if (status != PAP_OK)
        return status;
    const size_t format = pap_json_count(object, "pap_bundle");
    if (format == FORMAT)
        status = read_members(object, source, out, err);
    else if (format > FORMAT)
        status = pap_fail(err, PAP_EINPUT, "%s is a bundle of format %zu, which needs a newer pap",
                          source, format);
    else
        status = pap_fail(err, PAP_EINPUT, "%s is not a bundle. `pap export` writes one", source);
    json_decref(object);
    return status;
}

pap_status pap_bundle_read(const char *path, pap_bundle *out, pap_error *err)
{
    *out = (pap_bundle){0};
    pap_buffer text = {0};
    pap_status status = pap_file_read(path, PAP_MAX_BUNDLE_BYTES, &text, err);
    if (status == PAP_OK)
        status = pap_bundle_parse(pap_buffer_text(&text), text.size, path, out, err);
    pap_buffer_free(&text);
    return status;
}

void pap_bundle_write(const pap_bundle *bundle, pap_buffer *out)
{
    pap_buffer_printf(out, "{\"pap_bundle\":%d", FORMAT);
    pap_write_quoted(",\"checkpoint\":", bundle->checkpoint, out);
    pap_write_quoted(",\"head\":", bundle->head, out);
    pap_buffer_puts(out, ",\"entries\":[");
    for (size_t i = 0; i < bundle->leaf_count; i++) {
        pap_buffer_puts(out, i ? "," : "");
        pap_proven_leaf_write(&bundle->leaves[i], out);
    }
    pap_buffer_puts(out, "]");
    pap_write_files_last(&bundle->files, out);
}

void pap_bundle_free(pap_bundle *bundle)
{
    pap_files_free(&bundle->files);
    pap_arena_free(&bundle->arena);
    *bundle = (pap_bundle){0};
}
