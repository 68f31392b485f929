/* What the server answers, apart from sockets and HTTP's framing. Thread-safe. */
#ifndef PAP_SERVICE_H
#define PAP_SERVICE_H

#include "base/platform/network.h"
#include "registry/http/server.h"

typedef struct {
    const char *method, *path;
    const json_t *query; /* from each parameter's name to its text */
    const pap_buffer *body;
    pap_address who;
    const char *host;   /* X-Forwarded-Host, or else Host; may be NULL */
    const char *scheme; /* X-Forwarded-Proto, or NULL */
    bool proxied;
} pap_request;

typedef struct {
    unsigned code;
    const char *type;
    const char *allow;      /* the methods, with 405 */
    unsigned retry_after;   /* seconds, with 429 */
    bool lasting;           /* it never changes, so anyone may keep it */
    bool scripted;          /* as in pap_page */
    pap_buffer disposition; /* the value of Content-Disposition, or empty */
    pap_buffer body;
} pap_reply;

void pap_reply_free(pap_reply *reply);

/* Makes the reply an error of the API. */
void pap_reply_error(pap_reply *reply, unsigned code, const char *format, ...) PAP_FORMAT(3, 4);

typedef struct pap_service pap_service;

PAP_MUST_USE pap_status pap_service_new(const pap_server_options *options, pap_service **out,
                                        pap_error *err);
void pap_service_free(pap_service *service);

/* Fills a reply of {0}. */
void pap_service_answer(pap_service *service, const pap_request *request, pap_reply *reply);

#endif
