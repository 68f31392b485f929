/* The transport over HTTP. Every request may be repeated: a statement that is sent twice gives its
 * first receipt. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/notice.h"
#include "base/platform/http.h"
#include "base/platform/system.h"
#include "registry/http/protocol.h"
#include "registry/http/remote.h"

enum { TRIES = 6, FIRST_WAIT_MILLISECONDS = 50, LONGEST_WAIT_SECONDS = 5, SILENT_SECONDS = 3 };

typedef struct {
    pap_transport transport;
    pap_connection *connection;
    bool said_waiting;
} web;

static void watch_silence(void *context, double seconds)
{
    web *self = context;
    if (seconds > SILENT_SECONDS && !self->said_waiting) {
        self->said_waiting = true;
        pap_notice("Waiting for %s, for up to %d seconds.", self->transport.location,
                   PAP_HTTP_PATIENCE_SECONDS);
    }
}

static bool may_pass(const pap_http_answer *got)
{
    if (got->how != PAP_HTTP_ANSWERED)
        return got->how == PAP_HTTP_BROKEN;
    return (got->code == 408 || got->code == 429 || got->code >= 500) &&
           got->retry_after <= LONGEST_WAIT_SECONDS;
}

/* Waits differ at random, so that clients that failed together do not return together. */
static void wait_before(int attempt, const pap_http_answer *got)
{
    const uint32_t base = (uint32_t)FIRST_WAIT_MILLISECONDS << attempt;
    pap_sleep(got->retry_after + (base + randombytes_uniform(base)) / 1000.0);
}

static pap_http_answer exchange(web *self, const pap_http_request *request, pap_buffer *out)
{
    const size_t start = out->size;
    for (int attempt = 0;; attempt++) {
        pap_buffer_truncate(out, start);
        const pap_http_answer got = pap_http_exchange(self->connection, request, out);
        if (attempt + 1 == TRIES || !may_pass(&got))
            return got;
        wait_before(attempt, &got);
    }
}

static pap_status unreached(const web *self, const pap_http_answer *got, bool posted,
                            pap_error *err)
{
    const char *location = self->transport.location;
    const char *why = got->how == PAP_HTTP_TOO_LONG ? "its answer is too long" : got->failure;
    if (got->how == PAP_HTTP_BAD_ADDRESS)
        return pap_fail(err, PAP_EINPUT, "%s is not a registry's address: %s", location, why);
    return pap_fail(err, PAP_ESYSTEM, "cannot reach %s: %s. %s", location, why,
                    posted ? "Repeat the command: if the entry arrived, it is not logged twice"
                           : "Check the address and your network, and repeat the command");
}

static pap_status refused(const web *self, const pap_http_answer *got, const char *body,
                          const char *path, pap_error *err)
{
    const char *location = self->transport.location;
    const bool input = got->code == 400 || got->code == 404 || got->code == 405 ||
                       got->code == 413 || got->code == 414 || got->code == 422;
    json_t *object = json_loads(body, 0, NULL);
    const char *why = pap_json_text(object, "error");
    if (*got->moved)
        pap_error_set(err, "%s has moved to %s. Use the new address if you trust it", location,
                      got->moved);
    else if (why && input)
        pap_error_set(err, "%s", why);
    else if (why)
        pap_error_set(err, "%s says: %s", location, why);
    else
        pap_error_set(err, "%s answered %.*s with HTTP status %d. %s", location,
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
    const size_t start = out->size;
    pap_buffer url = {0};
    pap_buffer_printf(&url, "%s/%s", transport->location, path);
    const pap_http_answer got =
        exchange(self, &(pap_http_request){url.data, body, limit, watch_silence, self}, out);
    pap_buffer_free(&url);
    pap_status status = PAP_OK;
    if (got.how != PAP_HTTP_ANSWERED)
        status = unreached(self, &got, body != NULL, err);
    else if (got.code != 200 && got.code != 201)
        status = refused(self, &got, pap_buffer_text(out) + start, path, err);
    if (status != PAP_OK)
        pap_buffer_truncate(out, start);
    return status;
}

static void close_web(pap_transport *transport)
{
    pap_connection_close(((web *)transport)->connection);
    free(transport->location);
    free(transport);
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
    pap_connection *connection;
    const pap_status status =
        pap_connection_open(pap_is_loopback_name(url + scheme), &connection, err);
    if (status != PAP_OK)
        return status;
    web *self = pap_alloc(1, sizeof *self);
    self->transport = (pap_transport){ask, close_web, pap_strdup(url)};
    for (char *end = strchr(self->transport.location, '\0'); end[-1] == '/';)
        *--end = '\0';
    self->connection = connection;
    return pap_remote_open(&self->transport, out, err);
}
