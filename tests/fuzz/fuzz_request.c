/* A request to a scratch registry: the method, path, query's words, forwarded address and body,
 * a line each. None may give a 500. The body is also read as the answer to a POST. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "registry/http/protocol.h"
#include "registry/http/service.h"
#include "registry/store/store.h"

static char folder[] = "/tmp/pap-fuzz-XXXXXX", path[sizeof folder + 16];
static pap_service *service;

static void stop(void)
{
    pap_service_free(service);
    unlink(path);
    rmdir(folder);
}

static void start(void)
{
    pap_error err;
    if (sodium_init() < 0 || !mkdtemp(folder))
        abort();
    snprintf(path, sizeof path, "%s/registry.db", folder);
    const pap_server_options options = {.registry = path, .limits = pap_server_defaults};
    if (pap_store_create(path, "example.org/pap", &err) != PAP_OK ||
        pap_service_new(&options, &service, &err) != PAP_OK)
        abort();
    atexit(stop);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!service)
        start();
    pap_buffer text = {0}, body = {0};
    pap_buffer_add(&text, bytes, size);
    char *rest = text.data;
    const char *lines[4];
    for (size_t i = 0; i < PAP_COUNT(lines); i++)
        lines[i] = rest ? strsep(&rest, "\n") : "";
    if (rest)
        pap_buffer_add(&body, rest, size - (size_t)(rest - text.data));
    const char *name = *lines[2] >= '0' && *lines[2] <= '9' ? "before" : "q";
    json_t *query = json_pack("{so}", name, pap_json_string(lines[2]));
    pap_request request = {.method = lines[0], .path = lines[1], .query = query, .body = &body};
    pap_address_forwarded(lines[3], &request.who);
    pap_reply reply = {0};
    pap_service_answer(service, &request, &reply);
    if (reply.code < 200 || reply.code >= 500)
        abort();
    pap_arena arena = {0};
    pap_receipt_parse(&arena, &body, &(pap_receipt){0});
    pap_arena_free(&arena);
    json_decref(query);
    pap_reply_free(&reply);
    pap_buffer_free(&body);
    pap_buffer_free(&text);
    return 0;
}
