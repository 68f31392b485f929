/* HTTP's framing, on libmicrohttpd. Each connection has a thread, so none can hold up another. */
#include "registry/http/server.h"

#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/library.h"
#include "registry/http/gate.h"
#include "registry/http/service.h"

// clang-format off
#define FUNCTIONS(X) \
    X(MHD_start_daemon) X(MHD_stop_daemon) X(MHD_get_connection_info) \
    X(MHD_lookup_connection_value) X(MHD_get_connection_values) \
    X(MHD_create_response_from_buffer) X(MHD_add_response_header) X(MHD_queue_response) \
    X(MHD_destroy_response)
// clang-format on
static struct {
    FUNCTIONS(PAP_LIBRARY_MEMBER)
} lib;
static pap_library library = {.file = "libmicrohttpd.so.12",
                              .package = "libmicrohttpd12",
                              .names = PAP_LIBRARY_ENTRIES(FUNCTIONS),
                              .functions = &lib};

const pap_server_limits pap_server_defaults = {.body_bytes = (size_t)96 << 20,
                                               .connections = 1000,
                                               .address_connections = 128,
                                               .seconds = 20,
                                               .key_entries = 1000,
                                               .address_entries = 5000};

/* Connections past the limit that are taken only to be told so. A stack must hold JSON nested as
 * deep as Jansson allows. */
enum { SPARE_CONNECTIONS = 64, STACK_BYTES = 2 << 20 };

struct pap_server {
    struct MHD_Daemon *daemon;
    pap_service *service;
    pap_gate *gate;
    size_t body_bytes;
    pap_buffer url;
};

typedef struct {
    pap_visit *visit;
    pap_address who;
    pap_buffer body;
    pap_reply reply; /* with a code, the request is refused, and the rest of it is dropped */
} exchange;

static const char strict_policy[] = "default-src 'none'; style-src 'unsafe-inline'; "
                                    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

static void refuse_for_load(exchange *now, const char *what)
{
    pap_reply_error(&now->reply, 429, "the registry has too many %s. Repeat the command", what);
    now->reply.retry_after = 1;
}

static void refuse_for_size(const pap_server *server, exchange *now)
{
    pap_reply_error(&now->reply, 413,
                    "the request is past this registry's limit of %.4g MiB, of which files take a "
                    "third more than their size. Make the plan's documents smaller",
                    (double)server->body_bytes / (1 << 20));
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, exchange *now)
{
    pap_reply *reply = &now->reply;
    pap_buffer_free(&now->body);
    pap_visit_answer(now->visit);
    if (!pap_visit_hold(now->visit, reply->body.size))
        refuse_for_load(now, "large answers to send");
    struct MHD_Response *response = lib.MHD_create_response_from_buffer(
        reply->body.size, reply->body.data, MHD_RESPMEM_MUST_FREE);
    if (!response)
        return MHD_NO;
    reply->body = (pap_buffer){0};
    char wait[16];
    snprintf(wait, sizeof wait, "%u", reply->retry_after);
    const char *const headers[][2] = {
        {"Content-Security-Policy", reply->scripted ? "frame-ancestors 'none'" : strict_policy},
        /* These two let a page share memory with its worker. */
        {"Cross-Origin-Opener-Policy", reply->scripted ? "same-origin" : NULL},
        {"Cross-Origin-Embedder-Policy", reply->scripted ? "require-corp" : NULL},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Content-Type", reply->type},
        {"Cache-Control", reply->lasting ? "public, max-age=31536000, immutable" : "no-store"},
        {"Content-Disposition", reply->disposition.data},
        {"Allow", reply->allow},
        {"Retry-After", reply->retry_after ? wait : NULL},
        {"Connection", reply->code == 429 ? "close" : NULL}};
    bool whole = true;
    for (size_t i = 0; i < PAP_COUNT(headers); i++)
        whole &=
            !headers[i][1] || lib.MHD_add_response_header(response, headers[i][0], headers[i][1]);
    const enum MHD_Result result =
        whole ? lib.MHD_queue_response(connection, reply->code, response) : MHD_NO;
    lib.MHD_destroy_response(response);
    return result;
}

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return lib.MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static void begin(const pap_server *server, struct MHD_Connection *connection, exchange *now)
{
    const char *length = header_of(connection, "Content-Length"),
               *forwarded = header_of(connection, "X-Forwarded-For");
    now->visit =
        lib.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!pap_visit_begin(now->visit, forwarded, &now->who))
        refuse_for_load(now, "connections, in all or from your address");
    else if (length && strtoull(length, NULL, 10) > server->body_bytes)
        refuse_for_size(server, now);
}

static void take_body(const pap_server *server, exchange *now, const char *bytes, size_t size)
{
    if (now->reply.code)
        return;
    if (now->body.size + size > server->body_bytes)
        refuse_for_size(server, now);
    else if (!pap_visit_hold(now->visit, now->body.size + size))
        refuse_for_load(now, "large requests to read");
    if (now->reply.code)
        pap_buffer_free(&now->body);
    else
        pap_buffer_add(&now->body, bytes, size);
}

static enum MHD_Result add_parameter(void *query, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    json_object_set_new(query, name, pap_json_string(value ? value : ""));
    return MHD_YES;
}

/* Called with the headers, then with each part of the body, and then once more. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    const pap_server *server = context;
    exchange *now = *state;
    if (!now) {
        *state = now = pap_alloc(1, sizeof *now);
        begin(server, connection, now);
        return now->reply.code ? send_reply(connection, now) : MHD_YES;
    }
    if (*size) {
        take_body(server, now, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    if (!pap_visit_work(now->visit))
        return MHD_NO;
    if (!now->reply.code) {
        json_t *query = json_object();
        lib.MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, query);
        const char *host = header_of(connection, "X-Forwarded-Host");
        const pap_request request = {method,
                                     path,
                                     query,
                                     &now->body,
                                     now->who,
                                     .host = host ? host : header_of(connection, "Host"),
                                     .scheme = header_of(connection, "X-Forwarded-Proto"),
                                     .proxied = header_of(connection, "X-Forwarded-For") != NULL};
        pap_service_answer(server->service, &request, &now->reply);
        json_decref(query);
    }
    return send_reply(connection, now);
}

static void on_completion(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode how)
{
    (void)context, (void)connection, (void)how;
    exchange *now = *state;
    if (!now)
        return;
    pap_visit_end(now->visit);
    pap_buffer_free(&now->body);
    pap_reply_free(&now->reply);
    free(now);
    *state = NULL;
}

static enum MHD_Result on_accept(void *gate, const struct sockaddr *peer, socklen_t size)
{
    (void)size;
    const pap_address address = pap_address_of(peer);
    return pap_gate_accepts(gate, &address) ? MHD_YES : MHD_NO;
}

static void on_connection(void *gate, struct MHD_Connection *connection, void **visit,
                          enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        pap_visit_leave(*visit);
        return;
    }
    const pap_address peer = pap_address_of(
        lib.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    *visit = pap_gate_enter(
        gate,
        lib.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        &peer);
}

static pap_status start_daemon(pap_server *server, const pap_server_options *options,
                               pap_error *err)
{
    int listener;
    const pap_status status = pap_listen(options->listen, &listener, &server->url, err);
    if (status != PAP_OK)
        return status;
    server->gate = pap_gate_new(&options->limits);
    server->daemon = lib.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, on_accept,
        server->gate, on_request, server, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)options->limits.connections + SPARE_CONNECTIONS,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
        on_completion, NULL, MHD_OPTION_NOTIFY_CONNECTION, on_connection, server->gate,
        MHD_OPTION_END);
    return server->daemon
               ? PAP_OK
               : pap_fail(err, PAP_ESYSTEM, "cannot start the server at %s", options->listen);
}

pap_status pap_server_start(const pap_server_options *options, pap_server **out, pap_error *err)
{
    pap_server *server = pap_alloc(1, sizeof *server);
    server->body_bytes = options->limits.body_bytes;
    pap_status status = pap_library_load(&library, err);
    if (status == PAP_OK)
        status = pap_service_new(options, &server->service, err);
    if (status == PAP_OK)
        status = start_daemon(server, options, err);
    if (status == PAP_OK)
        *out = server;
    else
        pap_server_stop(server);
    return status;
}

const char *pap_server_url(const pap_server *server)
{
    return server->url.data;
}

void pap_server_stop(pap_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        lib.MHD_stop_daemon(server->daemon);
    pap_gate_free(server->gate);
    pap_service_free(server->service);
    pap_buffer_free(&server->url);
    free(server);
}
