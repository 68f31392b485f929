#include "registry/http/protocol.h"

#include <ctype.h>
#include <string.h>

#include "registry/keys/text.h"
#include "registry/study/wire.h"

void pap_url_encode(const char *text, pap_buffer *out)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        pap_buffer_printf(
            out, (*at < 0x80 && isalnum(*at)) || strchr("-._~", *at) ? "%c" : "%%%02X", *at);
}

bool pap_is_loopback_name(const char *host)
{
    const bool named = pap_take_word(&host, "127.0.0.1") || pap_take_word(&host, "localhost") ||
                       pap_take_word(&host, "[::1]");
    return named && strchr(":/", *host);
}

void pap_submission_write(const pap_submission *submission, pap_buffer *out)
{
    pap_write_quoted("{\"statement\":", submission->text, out);
    pap_write_quoted(",\"signature\":", submission->signature, out);
    pap_write_files_last(&submission->files, out);
}

pap_status pap_submission_parse(pap_arena *arena, const pap_buffer *body, pap_submission *out,
                                pap_error *err)
{
    *out = (pap_submission){0};
    json_t *object = NULL;
    if (pap_json_is_within(body->data, body->size, PAP_MAX_LEAF_BYTES) &&
        pap_parse_with_files(pap_buffer_text(body), body->size, "the request", &out->files, &object,
                             err) != PAP_OK)
        return PAP_EINPUT;
    const char *text = pap_json_text(object, "statement"),
               *signature = pap_json_text(object, "signature");
    const json_t *files = json_object_get(object, "files");
    pap_names misnamed = {0};
    const bool valid = text && signature && json_object_size(object) == 3 &&
                       json_object_size(files) <= PAP_MAX_STATEMENT_FILES &&
                       pap_files_from_json(arena, files, &out->files, &misnamed) && !misnamed.count;
    if (valid) {
        out->text = pap_arena_printf(arena, "%s", text);
        out->signature = pap_arena_printf(arena, "%s", signature);
    }
    json_decref(object);
    return valid ? PAP_OK
                 : pap_fail(err, PAP_EINPUT,
                            "the request must have just `statement`, `signature`, and `files` from "
                            "the SHA-256 of each to its base64");
}

void pap_receipt_write(const pap_receipt *receipt, pap_buffer *out)
{
    pap_write_quoted("{\"checkpoint\":", receipt->checkpoint, out);
    pap_buffer_puts(out, ",\"entry\":");
    pap_proven_leaf_write(&receipt->leaf, out);
    pap_buffer_puts(out, "}\n");
}

bool pap_receipt_parse(pap_arena *arena, const pap_buffer *body, pap_receipt *out)
{
    json_t *object = json_loadb(pap_buffer_text(body), body->size, JSON_REJECT_DUPLICATES, NULL);
    const char *checkpoint = pap_json_text(object, "checkpoint");
    const bool valid = checkpoint && pap_proven_leaf_from_json(
                                         arena, json_object_get(object, "entry"), &out->leaf);
    if (valid)
        out->checkpoint = pap_arena_printf(arena, "%s", checkpoint);
    json_decref(object);
    return valid;
}
