/* One HTTP request and its answer, by the system's own means: libcurl, WinHTTP or a page's
 * requests. It follows no redirection, and tries once. */
#ifndef PAP_HTTP_H
#define PAP_HTTP_H

#include <stdbool.h>

#include "base/buffer.h"

enum { PAP_HTTP_CONNECT_SECONDS = 20, PAP_HTTP_PATIENCE_SECONDS = 90 };

/* Keeps a connection open between requests. A `direct` one uses no proxy. */
typedef struct pap_connection pap_connection;
PAP_MUST_USE pap_status pap_connection_open(bool direct, pap_connection **out, pap_error *err);
void pap_connection_close(pap_connection *connection);

typedef struct {
    const char *url;
    const pap_buffer *body; /* JSON to post; NULL to get */
    size_t limit;           /* of the answer's bytes */

    /* Told now and then, where the system allows, for how long no byte has moved. */
    void (*waiting)(void *context, double seconds);
    void *context;
} pap_http_request;

typedef struct {
    enum {
        PAP_HTTP_ANSWERED,
        PAP_HTTP_BROKEN, /* the connection was refused or lost, so another try may pass */
        PAP_HTTP_FAILED,
        PAP_HTTP_BAD_ADDRESS,
        PAP_HTTP_TOO_LONG
    } how;
    int code;
    double retry_after; /* in seconds */
    char moved[1024];   /* where a redirection points, or empty */
    char failure[256];  /* why there is no answer */
} pap_http_answer;

/* Appends to `out` what came of the answer's body. */
pap_http_answer pap_http_exchange(pap_connection *connection, const pap_http_request *request,
                                  pap_buffer *out);

#endif
