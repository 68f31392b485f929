#include "registry/http/reading.h"

#include <string.h>

#include "registry/http/protocol.h"
#include "registry/keys/text.h"

#define TEXT "text/plain; charset=utf-8"
#define BYTES "application/octet-stream"

enum { LISTED = 100 };

static bool read_number(const json_t *query, const char *name, uint64_t *out)
{
    const char *text = pap_json_text(query, name);
    return !text || pap_note_take_number(&text, '\0', out);
}

static pap_status list_studies(pap_client *client, const json_t *query, pap_reply *reply,
                               pap_error *err)
{
    uint64_t before = 0, limit = LISTED;
    json_t *studies = NULL;
    const pap_status status =
        read_number(query, "before", &before) && read_number(query, "limit", &limit) &&
                limit <= PAP_MAX_LISTED
            ? pap_client_search(client, pap_json_text(query, "q"), before, (size_t)limit, &studies,
                                err)
            : pap_fail(err, PAP_EINPUT,
                       "`before` and `limit` are whole numbers, the second up to %d",
                       PAP_MAX_LISTED);
    if (status == PAP_EINPUT)
        reply->code = 400;
    if (status != PAP_OK)
        return status;
    json_t *object = json_pack("{so}", "studies", studies);
    pap_json_write(object, PAP_JSON_COMPACT, &reply->body);
    pap_buffer_puts(&reply->body, "\n");
    json_decref(object);
    return PAP_OK;
}

static pap_status give_study(pap_registry *registry, const char *name, pap_buffer *out,
                             pap_error *err)
{
    pap_bundle bundle = {0};
    const pap_status status = registry->methods->study(registry, name, &bundle, err);
    if (status == PAP_OK)
        pap_bundle_write(&bundle, out);
    pap_bundle_free(&bundle);
    return status;
}

static pap_status answer_api(pap_client *client, const char *path, const json_t *query,
                             pap_reply *reply, pap_error *err)
{
    pap_registry *registry = pap_client_registry(client);
    pap_tile tile;
    pap_digest hash;
    const char *name = path, *file = path;
    reply->type = TEXT;
    if (strcmp(path, PAP_PATH_CHECKPOINT) == 0)
        return registry->methods->checkpoint(registry, &reply->body, err);
    if (strcmp(path, PAP_PATH_KEY) == 0) {
        pap_buffer_printf(&reply->body, "%s\n", pap_verifier_key_text(&registry->key).text);
        return PAP_OK;
    }
    reply->type = PAP_TYPE_JSON;
    if (strcmp(path, PAP_PATH_STUDIES) == 0)
        return list_studies(client, query, reply, err);
    if (pap_take_word(&name, PAP_PATH_STUDIES "/") && pap_is_study_name(name))
        return give_study(registry, name, &reply->body, err);
    reply->type = BYTES;
    reply->lasting = true;
    if (pap_tile_parse(path, &tile))
        return registry->methods->tile(registry, &tile, &reply->body, err);
    if (pap_take_word(&file, PAP_PATH_FILES) && pap_digest_parse(file, &hash))
        return registry->methods->file(registry, &hash, &reply->body, err);
    return pap_fail(err, PAP_EINPUT, "the registry has no such path");
}

static bool is_host(const char *host)
{
    return host && *host &&
           !host[strspn(host,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-:[]")];
}

/* A proxy that does not pass its reader's host on asks for the loopback's. The registry's name is
 * then its address, as docs/registrar.md asks. */
static void add_site(const pap_request *request, const char *origin, pap_buffer *out)
{
    const bool named =
        is_host(request->host) && !(request->proxied && pap_is_loopback_name(request->host));
    const bool secure =
        request->scheme ? strcmp(request->scheme, "http") != 0 : request->proxied || !named;
    pap_buffer_printf(out, "%s://%s", secure ? "https" : "http", named ? request->host : origin);
}

static pap_status answer_page(pap_client *client, pap_page_writer pages, const pap_request *request,
                              pap_reply *reply, pap_error *err)
{
    pap_buffer site = {0};
    pap_page page = {0};
    add_site(request, pap_client_key(client)->name, &site);
    const pap_status status =
        pages(&(pap_page_request){request->path, request->query, client, site.data}, &page, err);
    reply->type = page.type ? page.type : "text/html; charset=utf-8";
    reply->body = page.body;
    reply->scripted = page.scripted;
    if (page.filename.size) {
        pap_buffer_puts(&reply->disposition, "attachment; filename*=UTF-8''");
        pap_url_encode(page.filename.data, &reply->disposition);
    }
    pap_buffer_free(&page.filename);
    pap_buffer_free(&site);
    return status;
}

pap_status pap_answer_get(pap_client *client, pap_page_writer pages, const pap_request *request,
                          pap_reply *reply, pap_error *err)
{
    const char *path = request->path + 1;
    if (!pages || !strcmp(path, PAP_PATH_CHECKPOINT) || !strncmp(path, "tile/", strlen("tile/")) ||
        !strncmp(path, "v1/", strlen("v1/"))) {
        const pap_status status = answer_api(client, path, request->query, reply, err);
        if (status != PAP_OK)
            pap_buffer_free(&reply->body);
        return status;
    }
    return answer_page(client, pages, request, reply, err);
}
