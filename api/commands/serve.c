#include <string.h>

#include "api/session.h"
#include "base/platform/network.h"
#include "report/site/web.h"
#include "report/terminal/print.h"

enum { MEBIBYTE = 1 << 20, MOST_MEBIBYTES = 1024, MOST_CONNECTIONS = 100000, MOST = 1000000000 };

static pap_status read_limits(const pap_call *call, pap_server_limits *out, pap_error *err)
{
    *out = pap_server_defaults;
    size_t body = out->body_bytes / MEBIBYTE;
    const struct {
        const char *flag;
        size_t *value, most;
    } limits[] = {{"max-body", &body, MOST_MEBIBYTES},
                  {"max-connections", &out->connections, MOST_CONNECTIONS},
                  {"max-address-connections", &out->address_connections, MOST_CONNECTIONS},
                  {"max-seconds", &out->seconds, MOST},
                  {"max-key-entries", &out->key_entries, MOST},
                  {"max-address-entries", &out->address_entries, MOST}};
    pap_status status = PAP_OK;
    for (size_t i = 0; i < PAP_COUNT(limits) && status == PAP_OK; i++)
        status = pap_call_count(call, limits[i].flag, 1, limits[i].most, limits[i].value, err);
    out->body_bytes = body * MEBIBYTE;
    return status;
}

static void complain(const char *message)
{
    pap_warn("pap serve: %s\n", message);
}

static void announce(pap_call *call, const pap_server *server, const pap_server_options *options,
                     const pap_verifier_key *key)
{
    const pap_server_limits *limits = &options->limits;
    if (call->json) {
        pap_call_answer(call, json_pack("{sossss}", "url", pap_json_string(pap_server_url(server)),
                                        "origin", key->name, "verifier_key",
                                        pap_verifier_key_text(key).text));
    } else {
        pap_print("Serving  %s\nFrom     %s\nKey      %s\n", pap_server_url(server),
                  options->registry, pap_verifier_key_text(key).text);
        pap_print_folded("Limits   ",
                         "%zu MiB and %zu seconds a request; %zu connections, %zu from one "
                         "address; %zu entries an hour from one key, %zu from one address",
                         limits->body_bytes / MEBIBYTE, limits->seconds, limits->connections,
                         limits->address_connections, limits->key_entries, limits->address_entries);
        pap_print_next("pap commit plan.json --registry %s. Ctrl-C stops the server",
                       pap_server_url(server));
    }
    pap_call_ready(call);
}

static pap_status serve(pap_call *call, const pap_server_options *options,
                        const pap_verifier_key *key, pap_error *err)
{
    pap_serving_prepare();
    pap_server *server;
    const pap_status status = pap_server_start(options, &server, err);
    if (status != PAP_OK)
        return status;
    announce(call, server, options, key);
    pap_serving_await_stop();
    pap_server_stop(server);
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call, .creates = true};
    const char *listen = pap_call_text(call, "listen"),
               *named = pap_session_registry_named(&session);
    if (named && strstr(named, "://"))
        return pap_fail(err, PAP_EINPUT,
                        "it serves a registry's file, and %s is an address. Add --registry FILE",
                        named);

    pap_server_options options = {.listen = listen ? listen : "127.0.0.1:8417",
                                  .threads = pap_pool_threads(call->pool),
                                  .pages = pap_web_page,
                                  .complain = complain};
    pap_buffer note = {0};
    pap_status status = read_limits(call, &options.limits, err);
    if (status == PAP_OK)
        status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = pap_client_checkpoint(session.client, &note, &(pap_checkpoint){0}, err);
    if (status == PAP_OK) {
        options.registry = pap_client_location(session.client);
        status = serve(call, &options, pap_client_key(session.client), err);
    }
    pap_buffer_free(&note);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_serve = {
    .name = "serve",
    .summary = "Open a registry to others, over HTTP",
    .about = "Serves the API, the log's tiles, and pages for people. It speaks plain HTTP: for the "
             "public, put a proxy with TLS in front of it, on the same machine.",
    .example = "pap serve\npap serve --listen 127.0.0.1:9000 --registry /var/lib/pap/registry.db",
    .audience = PAP_FOR_REGISTRIES,
    .flags =
        (const pap_flag[]){
            {.name = "listen",
             .value = "HOST:PORT",
             .help = "where to listen (default: 127.0.0.1:8417)"},
            {.name = "max-body", .value = "MIB", .help = "the size of a request (default: 96)"},
            {.name = "max-seconds",
             .value = "N",
             .help = "the time to send one, plus 1 for each 64 KiB (default: 20)"},
            {.name = "max-connections", .value = "N", .help = "connections in all (default: 1000)"},
            {.name = "max-address-connections",
             .value = "N",
             .help = "from one address (default: 128)"},
            {.name = "max-key-entries",
             .value = "N",
             .help = "entries an hour from one key (default: 1000)"},
            {.name = "max-address-entries",
             .value = "N",
             .help = "from one address (default: 5000)"},
            {0}},
    .run = run};
