#include "base/platform/http.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/platform/web/page.h"

/* The browser keeps the connections, and chooses the proxy. */
pap_status pap_connection_open(bool direct, pap_connection **out, pap_error *err)
{
    (void)direct, (void)err;
    *out = NULL;
    return PAP_OK;
}

void pap_connection_close(pap_connection *connection)
{
    (void)connection;
}

pap_http_answer pap_http_exchange(pap_connection *connection, const pap_http_request *request,
                                  pap_buffer *out)
{
    (void)connection;
    const pap_buffer *body = request->body;
    char *bytes = NULL;
    size_t size = 0;
    int retry_after = 0;
    pap_http_answer answer = {
        .code = pap_page_request(request->url, body ? pap_buffer_text(body) : NULL,
                                 body ? body->size : 0, &bytes, &size, &retry_after)};
    answer.retry_after = retry_after;
    answer.how = !answer.code            ? PAP_HTTP_BROKEN
                 : size > request->limit ? PAP_HTTP_TOO_LONG
                                         : PAP_HTTP_ANSWERED;
    if (answer.how == PAP_HTTP_ANSWERED)
        pap_buffer_add(out, bytes, size);
    else if (answer.how == PAP_HTTP_BROKEN)
        snprintf(answer.failure, sizeof answer.failure, "%s", bytes);
    free(bytes);
    return answer;
}
