/* The transport over HTTP, on libcurl. Every request may be repeated: a statement that is sent
 * twice gives its first receipt. */
#define CURL_DISABLE_TYPECHECK /* its macros cannot call through a table */
#include <curl/curl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/notice.h"
#include "base/platform/library.h"
#include "base/platform/system.h"
#include "registry/http/remote.h"
#include "registry/keys/text.h"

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
                              .names = (const char *const[]){FUNCTIONS(PAP_LIBRARY_NAME) NULL},
                              .functions = &lib};

enum {
    TRIES = 6,
    FIRST_WAIT_MILLISECONDS = 50,
    LONGEST_WAIT_SECONDS = 5,
    SILENT_SECONDS = 3,
    PATIENCE_SECONDS = 90
};

typedef struct {
    pap_transport transport;
    CURL *curl;
    char failure[CURL_ERROR_SIZE];
    curl_off_t moved;   /* the bytes sent and received in this try */
    double quiet_since; /* when that last changed */
    bool said_waiting;
} web;

typedef struct {
    pap_buffer *out;
    size_t start, limit;
    CURLcode result;
    long code;
    curl_off_t retry_after;
} answer;

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    const answer *into = context;
    if (into->out->size - into->start + size > into->limit)
        return 0;
    pap_buffer_add(into->out, bytes, size);
    return size;
}

/* libcurl calls this about once a second, even when nothing moves. */
static int watch_silence(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                         curl_off_t sent)
{
    (void)to_get, (void)to_send;
    web *self = context;
    const double now = pap_steady_seconds();
    if (got + sent != self->moved) {
        self->moved = got + sent;
        self->quiet_since = now;
    } else if (now > self->quiet_since + SILENT_SECONDS && !self->said_waiting) {
        self->said_waiting = true;
        pap_notice("Waiting for %s, for up to %d seconds.", self->transport.location,
                   PATIENCE_SECONDS);
    }
    return 0;
}

static bool may_pass(const answer *got)
{
    switch (got->result) {
    case CURLE_OK:
        return (got->code == 408 || got->code == 429 || got->code >= 500) &&
               got->retry_after <= LONGEST_WAIT_SECONDS;
    case CURLE_COULDNT_CONNECT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

/* Waits differ at random, so that clients that failed together do not return together. */
static void wait_before(int attempt, const answer *got)
{
    const uint32_t base = (uint32_t)FIRST_WAIT_MILLISECONDS << attempt;
    const long wait = 1000 * (long)got->retry_after + (long)(base + randombytes_uniform(base));
    pap_sleep((double)wait / 1000);
}

static void exchange(web *self, answer *got)
{
    for (int attempt = 0;; attempt++) {
        pap_buffer_truncate(got->out, got->start);
        *self->failure = '\0';
        self->moved = -1;
        got->result = lib.curl_easy_perform(self->curl);
        lib.curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &got->code);
        lib.curl_easy_getinfo(self->curl, CURLINFO_RETRY_AFTER, &got->retry_after);
        if (got->retry_after < 0) /* a date in the past */
            got->retry_after = 0;
        if (attempt + 1 == TRIES || !may_pass(got))
            return;
        wait_before(attempt, got);
    }
}

static pap_status unreached(const web *self, const answer *got, bool posted, pap_error *err)
{
    const char *location = self->transport.location;
    const char *why = got->result == CURLE_WRITE_ERROR ? "its answer is too long"
                      : *self->failure                 ? self->failure
                                                       : lib.curl_easy_strerror(got->result);
    if (got->result == CURLE_URL_MALFORMAT || got->result == CURLE_UNSUPPORTED_PROTOCOL)
        return pap_fail(err, PAP_EINPUT, "%s is not a registry's address: %s", location, why);
    return pap_fail(err, PAP_ESYSTEM, "cannot reach %s: %s. %s", location, why,
                    posted ? "Repeat the command: if the entry arrived, it is not logged twice"
                           : "Check the address and your network, and repeat the command");
}

static pap_status refused(const web *self, const answer *got, const char *path, pap_error *err)
{
    const char *location = self->transport.location, *moved = NULL;
    const bool input = got->code == 400 || got->code == 404 || got->code == 405 ||
                       got->code == 413 || got->code == 414 || got->code == 422;
    json_t *object =
        json_loadb(pap_buffer_text(got->out) + got->start, got->out->size - got->start, 0, NULL);
    const char *why = pap_json_text(object, "error");
    lib.curl_easy_getinfo(self->curl, CURLINFO_REDIRECT_URL, &moved);
    if (moved)
        pap_error_set(err, "%s has moved to %s. Use the new address if you trust it", location,
                      moved);
    else if (why && input)
        pap_error_set(err, "%s", why);
    else if (why)
        pap_error_set(err, "%s says: %s", location, why);
    else
        pap_error_set(err, "%s answered %.*s with HTTP status %ld. %s", location,
                      (int)strcspn(path, "?"), path, got->code,
                      got->code == 413 ? "The public files are too large for it"
                      : got->code == 401 || got->code == 403
                          ? "It does not allow this from your address. Ask its registrar"
                      : got->code == 414 ? "Search for fewer words"
                      : input ? "If it is a mirror, it serves only `pap audit` and `pap log`"
                              : "Repeat the command later");
    json_decref(object);
    return input ? PAP_EINPUT : PAP_ESYSTEM;
}

static pap_status ask(pap_transport *transport, const char *path, const pap_buffer *body,
                      size_t limit, pap_buffer *out, pap_error *err)
{
    web *self = (web *)transport;
    static char json[] = "Content-Type: application/json";
    struct curl_slist headers = {json, NULL};
    answer got = {.out = out, .start = out->size, .limit = limit};
    pap_buffer url = {0};
    pap_buffer_printf(&url, "%s/%s", transport->location, path);
    lib.curl_easy_setopt(self->curl, CURLOPT_URL, url.data);
    lib.curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, &got);
    lib.curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, body ? &headers : NULL);
    if (body) {
        lib.curl_easy_setopt(self->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->size);
        lib.curl_easy_setopt(self->curl, CURLOPT_POSTFIELDS, body->data);
    } else {
        lib.curl_easy_setopt(self->curl, CURLOPT_HTTPGET, 1L);
    }
    exchange(self, &got);
    pap_buffer_free(&url);
    const pap_status status = got.result != CURLE_OK ? unreached(self, &got, body != NULL, err)
                              : got.code == 200 || got.code == 201 ? PAP_OK
                                                                   : refused(self, &got, path, err);
    if (status != PAP_OK)
        pap_buffer_truncate(out, got.start);
    return status;
}

static void close_web(pap_transport *transport)
{
    lib.curl_easy_cleanup(((web *)transport)->curl);
    free(transport->location);
    free(transport);
}

static bool is_here(const char *host)
{
    const bool named = pap_take_word(&host, "127.0.0.1") || pap_take_word(&host, "localhost") ||
                       pap_take_word(&host, "[::1]");
    return named && strchr(":/", *host);
}

static void configure(web *self, const char *host)
{
    const char *certificates = pap_setting("CURL_CA_BUNDLE");
    lib.curl_easy_setopt(self->curl, CURLOPT_ERRORBUFFER, self->failure);
    lib.curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, receive);
    lib.curl_easy_setopt(self->curl, CURLOPT_USERAGENT, "pap");
    lib.curl_easy_setopt(self->curl, CURLOPT_ACCEPT_ENCODING, "");
    lib.curl_easy_setopt(self->curl, CURLOPT_CONNECTTIMEOUT, 20L);
    lib.curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    lib.curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    lib.curl_easy_setopt(self->curl, CURLOPT_XFERINFOFUNCTION, watch_silence);
    lib.curl_easy_setopt(self->curl, CURLOPT_XFERINFODATA, self);
    lib.curl_easy_setopt(self->curl, CURLOPT_NOPROGRESS, 0L);
    if (certificates)
        lib.curl_easy_setopt(self->curl, CURLOPT_CAINFO, certificates);
    if (is_here(host))
        lib.curl_easy_setopt(self->curl, CURLOPT_PROXY, "");
}

pap_status pap_http_open(const char *url, pap_registry **out, pap_error *err)
{
    const size_t scheme = !strncasecmp(url, "https://", 8)  ? 8
                          : !strncasecmp(url, "http://", 7) ? 7
                                                            : 0;
    if (!scheme || !url[scheme] || strpbrk(url, " \t\r\n?#@") || url[scheme] == '/')
        return pap_fail(err, PAP_EINPUT,
                        "a registry's address is like https://registry.example.org, with no space, "
                        "query or password");
    const pap_status status = pap_library_load(&library, err);
    if (status != PAP_OK)
        return status;
    web *self = pap_alloc(1, sizeof *self);
    self->transport = (pap_transport){ask, close_web, pap_strdup(url)};
    for (char *end = strchr(self->transport.location, '\0'); end[-1] == '/';)
        *--end = '\0';
    self->curl = lib.curl_easy_init();
    if (!self->curl)
        pap_memory_exhausted();
    configure(self, url + scheme);
    return pap_remote_open(&self->transport, out, err);
}
