#include "registry/http/remote.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "registry/http/protocol.h"

enum { MAX_ANSWER_BYTES = 1 << 25, MAX_RECORD_BYTES = 1 << 28 };

typedef struct {
    pap_registry registry;
    pap_transport *transport;
} remote;

static pap_status ask(pap_registry *registry, const char *path, const pap_buffer *body,
                      size_t limit, pap_buffer *out, pap_error *err)
{
    pap_transport *transport = ((remote *)registry)->transport;
    return transport->ask(transport, path, body, limit, out, err);
}

static pap_status garbled(const pap_registry *registry, const char *what, pap_error *err)
{
    return pap_fail(err, PAP_ESYSTEM,
                    "%s answered with something other than %s. Check the address and your network, "
                    "and repeat the command",
                    registry->location, what);
}

static pap_status checkpoint(pap_registry *registry, pap_buffer *note, pap_error *err)
{
    return ask(registry, PAP_PATH_CHECKPOINT, NULL, PAP_MAX_NOTE_BYTES, note, err);
}

static pap_status tile(pap_registry *registry, const pap_tile *which, pap_buffer *out,
                       pap_error *err)
{
    return ask(registry, pap_tile_path(which).text, NULL, MAX_ANSWER_BYTES, out, err);
}

static pap_status file(pap_registry *registry, const pap_digest *hash, pap_buffer *out,
                       pap_error *err)
{
    pap_buffer path = {0};
    pap_buffer_printf(&path, PAP_PATH_FILES "%s", pap_digest_hex(hash).text);
    const pap_status status = ask(registry, path.data, NULL, PAP_MAX_FILE_BYTES, out, err);
    pap_buffer_free(&path);
    return status;
}

static pap_status study(pap_registry *registry, const char *name, pap_bundle *out, pap_error *err)
{
    pap_buffer path = {0}, text = {0};
    pap_buffer_printf(&path, PAP_PATH_STUDIES "/%s", name);
    pap_status status = ask(registry, path.data, NULL, MAX_RECORD_BYTES, &text, err);
    if (status == PAP_OK &&
        pap_bundle_parse(pap_buffer_text(&text), text.size, path.data, out, err) != PAP_OK)
        status = garbled(registry, "a study's record", err);
    pap_buffer_free(&path);
    pap_buffer_free(&text);
    return status;
}

static pap_status search(pap_registry *registry, const pap_search *wanted, json_t **out,
                         pap_error *err)
{
    pap_buffer path = {0}, text = {0};
    pap_buffer_printf(&path, PAP_PATH_STUDIES "?before=%" PRIu64 "&limit=%zu&q=", wanted->before,
                      wanted->limit);
    pap_url_encode(wanted->words, &path);
    pap_status status = ask(registry, path.data, NULL, MAX_ANSWER_BYTES, &text, err);
    json_t *object = json_loadb(pap_buffer_text(&text), text.size, 0, NULL),
           *studies = json_object_get(object, "studies");
    if (status == PAP_OK && json_is_array(studies) && json_array_size(studies) <= wanted->limit)
        *out = json_incref(studies);
    else if (status == PAP_OK)
        status = garbled(registry, "a list of studies", err);
    json_decref(object);
    pap_buffer_free(&path);
    pap_buffer_free(&text);
    return status;
}

static pap_status append(pap_registry *registry, const pap_submission *submission, pap_arena *arena,
                         pap_receipt *out, pap_error *err)
{
    pap_buffer body = {0}, text = {0};
    pap_submission_write(submission, &body);
    pap_status status = ask(registry, PAP_PATH_ENTRIES, &body, PAP_MAX_NOTE_BYTES, &text, err);
    if (status == PAP_OK && !pap_receipt_parse(arena, &text, out))
        status = garbled(registry, "a receipt", err);
    pap_buffer_free(&body);
    pap_buffer_free(&text);
    return status;
}

static void close_remote(pap_registry *registry)
{
    pap_transport *transport = ((remote *)registry)->transport;
    transport->close(transport);
    free(registry);
}

static const pap_registry_methods methods = {checkpoint, tile,   file, study,
                                             search,     append, NULL, close_remote};

pap_status pap_remote_open(pap_transport *transport, pap_registry **out, pap_error *err)
{
    remote *self = pap_alloc(1, sizeof *self);
    *self = (remote){{.methods = &methods, .location = transport->location}, transport};
    pap_buffer key = {0};
    pap_status status = ask(&self->registry, PAP_PATH_KEY, NULL, PAP_MAX_NOTE_BYTES, &key, err);
    pap_buffer_truncate(&key, strcspn(pap_buffer_text(&key), "\n"));
    if (status != PAP_ESYSTEM &&
        !pap_verifier_key_parse(pap_buffer_text(&key), &self->registry.key))
        status = pap_fail(err, PAP_EINPUT,
                          "%s is not a registry: it has no key at " PAP_PATH_KEY
                          ". Name a registry's file or address, or a mirror",
                          transport->location);
    pap_buffer_free(&key);
    if (status == PAP_OK)
        *out = &self->registry;
    else
        close_remote(&self->registry);
    return status;
}
