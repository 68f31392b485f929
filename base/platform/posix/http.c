#include "base/platform/http.h"

#define CURL_DISABLE_TYPECHECK /* its macros cannot call through a table */
#include <curl/curl.h>
#include <stdlib.h>

#include "base/platform/disk.h"
#include "base/platform/library.h"
#include "base/platform/system.h"

// clang-format off
#define FUNCTIONS(X) \
    X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_perform) X(curl_easy_getinfo) \
    X(curl_easy_strerror) X(curl_easy_cleanup)
// clang-format on
static struct {
    FUNCTIONS(PAP_LIBRARY_MEMBER)
} lib;
static pap_library library = {.file = "libcurl.so.4",
                              .package = "libcurl4",
                              .names = PAP_LIBRARY_ENTRIES(FUNCTIONS),
                              .functions = &lib};

struct pap_connection {
    CURL *curl;
    char failure[CURL_ERROR_SIZE];

    /* Of the request under way. */
    const pap_http_request *request;
    pap_buffer *out;
    size_t received;
    curl_off_t moved;   /* the bytes sent and received */
    double quiet_since; /* when that last changed */
};

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    pap_connection *self = context;
    self->received += size;
    if (self->received > self->request->limit)
        return 0;
    pap_buffer_add(self->out, bytes, size);
    return size;
}

/* libcurl calls this about once a second, even when nothing moves. */
static int watch_silence(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                         curl_off_t sent)
{
    (void)to_get, (void)to_send;
    pap_connection *self = context;
    const double now = pap_steady_seconds();
    if (got + sent != self->moved) {
        self->moved = got + sent;
        self->quiet_since = now;
    }
    self->request->waiting(self->request->context, now - self->quiet_since);
    return 0;
}

/* A static binary runs on distributions that keep their certificates in different places. */
static const char *certificates(void)
{
    const char *named = pap_setting("CURL_CA_BUNDLE");
#ifdef PAP_STATIC
    static const char *const usual[] = {"/etc/ssl/certs/ca-certificates.crt",
                                        "/etc/pki/tls/certs/ca-bundle.crt",
                                        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};
    for (size_t i = 0; !named && i < PAP_COUNT(usual); i++)
        if (pap_disk_look(usual[i]).kind == PAP_PATH_FILE)
            named = usual[i];
#endif
    return named;
}

pap_status pap_connection_open(bool direct, pap_connection **out, pap_error *err)
{
    const pap_status status = pap_library_load(&library, err);
    if (status != PAP_OK)
        return status;
    pap_connection *self = *out = pap_alloc(1, sizeof *self);
    self->curl = lib.curl_easy_init();
    if (!self->curl)
        pap_memory_exhausted();
    lib.curl_easy_setopt(self->curl, CURLOPT_ERRORBUFFER, self->failure);
    lib.curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, receive);
    lib.curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, self);
    lib.curl_easy_setopt(self->curl, CURLOPT_USERAGENT, "pap");
    lib.curl_easy_setopt(self->curl, CURLOPT_ACCEPT_ENCODING, "");
    lib.curl_easy_setopt(self->curl, CURLOPT_CONNECTTIMEOUT, (long)PAP_HTTP_CONNECT_SECONDS);
    lib.curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    lib.curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_TIME, (long)PAP_HTTP_PATIENCE_SECONDS);
    lib.curl_easy_setopt(self->curl, CURLOPT_XFERINFOFUNCTION, watch_silence);
    lib.curl_easy_setopt(self->curl, CURLOPT_XFERINFODATA, self);
    lib.curl_easy_setopt(self->curl, CURLOPT_NOPROGRESS, 0L);
    const char *trusted = certificates();
    if (trusted)
        lib.curl_easy_setopt(self->curl, CURLOPT_CAINFO, trusted);
    if (direct)
        lib.curl_easy_setopt(self->curl, CURLOPT_PROXY, "");
    return PAP_OK;
}

void pap_connection_close(pap_connection *connection)
{
    if (connection)
        lib.curl_easy_cleanup(connection->curl);
    free(connection);
}

static pap_http_answer answer_of(const pap_connection *self, CURLcode result)
{
    pap_http_answer answer = {.how = PAP_HTTP_FAILED};
    snprintf(answer.failure, sizeof answer.failure, "%s",
             *self->failure ? self->failure : lib.curl_easy_strerror(result));
    switch (result) {
    case CURLE_OK:
        answer.how = PAP_HTTP_ANSWERED;
        break;
    case CURLE_COULDNT_CONNECT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2_STREAM:
        answer.how = PAP_HTTP_BROKEN;
        break;
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
        answer.how = PAP_HTTP_BAD_ADDRESS;
        break;
    case CURLE_WRITE_ERROR:
        answer.how = PAP_HTTP_TOO_LONG;
        break;
    default:
        break;
    }
    long code = 0;
    curl_off_t retry_after = 0;
    const char *moved = NULL;
    lib.curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &code);
    lib.curl_easy_getinfo(self->curl, CURLINFO_RETRY_AFTER, &retry_after);
    lib.curl_easy_getinfo(self->curl, CURLINFO_REDIRECT_URL, &moved);
    answer.code = (int)code;
    answer.retry_after = retry_after < 0 ? 0 : (double)retry_after; /* a date in the past */
    snprintf(answer.moved, sizeof answer.moved, "%s", moved ? moved : "");
    return answer;
}

pap_http_answer pap_http_exchange(pap_connection *connection, const pap_http_request *request,
                                  pap_buffer *out)
{
    static char json[] = "Content-Type: application/json";
    static struct curl_slist headers = {json, NULL};
    const pap_buffer *body = request->body;
    connection->request = request;
    connection->out = out;
    connection->received = 0;
    connection->moved = -1;
    *connection->failure = '\0';
    lib.curl_easy_setopt(connection->curl, CURLOPT_URL, request->url);
    lib.curl_easy_setopt(connection->curl, CURLOPT_HTTPHEADER, body ? &headers : NULL);
    if (body) {
        lib.curl_easy_setopt(connection->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->size);
        lib.curl_easy_setopt(connection->curl, CURLOPT_POSTFIELDS, body->data);
    } else {
        lib.curl_easy_setopt(connection->curl, CURLOPT_HTTPGET, 1L);
    }
    return answer_of(connection, lib.curl_easy_perform(connection->curl));
}
