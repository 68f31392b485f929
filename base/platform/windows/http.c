/* By WinHTTP, so TLS, certificates and proxies are the system's own. */
#include "base/platform/http.h"

#include <stdlib.h>

#include "base/platform/windows/calls.h"

#include <winhttp.h>

struct pap_connection {
    HINTERNET session;
};

pap_status pap_connection_open(bool direct, pap_connection **out, pap_error *err)
{
    enum { CONNECT = 1000 * PAP_HTTP_CONNECT_SECONDS, PATIENCE = 1000 * PAP_HTTP_PATIENCE_SECONDS };
    HINTERNET session = WinHttpOpen(
        L"pap", direct ? WINHTTP_ACCESS_TYPE_NO_PROXY : WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY, NULL,
        NULL, 0);
    if (!session)
        return pap_fail(err, PAP_ESYSTEM, "Windows cannot start HTTP (error %lu)", GetLastError());
    DWORD never = WINHTTP_OPTION_REDIRECT_POLICY_NEVER;
    WinHttpSetOption(session, WINHTTP_OPTION_REDIRECT_POLICY, &never, sizeof never);
    WinHttpSetTimeouts(session, CONNECT, CONNECT, PATIENCE, PATIENCE);
    *out = pap_alloc(1, sizeof **out);
    (*out)->session = session;
    return PAP_OK;
}

void pap_connection_close(pap_connection *connection)
{
    if (connection)
        WinHttpCloseHandle(connection->session);
    free(connection);
}

static pap_http_answer last_failure(void)
{
    static const struct {
        DWORD error;
        int how;
        const char *words;
    } known[] = {
        {ERROR_WINHTTP_CANNOT_CONNECT, PAP_HTTP_BROKEN, "the connection was refused"},
        {ERROR_WINHTTP_CONNECTION_ERROR, PAP_HTTP_BROKEN, "the connection was lost"},
        {ERROR_WINHTTP_INVALID_SERVER_RESPONSE, PAP_HTTP_BROKEN, "its answer was cut short"},
        {ERROR_WINHTTP_TIMEOUT, PAP_HTTP_FAILED, "it did not answer in time"},
        {ERROR_WINHTTP_NAME_NOT_RESOLVED, PAP_HTTP_FAILED, "no server has that name"},
        {ERROR_WINHTTP_SECURE_FAILURE, PAP_HTTP_FAILED, "Windows does not trust its certificate"},
        {ERROR_WINHTTP_SECURE_CHANNEL_ERROR, PAP_HTTP_FAILED, "no secure connection could be made"},
        {ERROR_WINHTTP_INVALID_URL, PAP_HTTP_BAD_ADDRESS, "it is malformed"},
        {ERROR_WINHTTP_UNRECOGNIZED_SCHEME, PAP_HTTP_BAD_ADDRESS, "it is not HTTP"}};
    const DWORD error = GetLastError();
    pap_http_answer answer = {.how = PAP_HTTP_FAILED};
    snprintf(answer.failure, sizeof answer.failure, "error %lu of Windows", error);
    for (size_t i = 0; i < PAP_COUNT(known); i++)
        if (known[i].error == error) {
            answer.how = known[i].how;
            snprintf(answer.failure, sizeof answer.failure, "%s", known[i].words);
        }
    return answer;
}

/* "" if the answer has no such header. */
static const char *header_of(pap_arena *arena, HINTERNET exchange, DWORD which)
{
    wchar_t text[1024] = {0};
    DWORD size = sizeof text - sizeof *text;
    return WinHttpQueryHeaders(exchange, which, NULL, text, &size, NULL) ? pap_narrow(arena, text)
                                                                         : "";
}

static pap_http_answer read_answer(pap_arena *arena, HINTERNET exchange, size_t limit,
                                   pap_buffer *out)
{
    enum { CHUNK_BYTES = 1 << 16 };
    pap_http_answer answer = {
        .code = (int)strtol(header_of(arena, exchange, WINHTTP_QUERY_STATUS_CODE), NULL, 10),
        .retry_after = strtol(header_of(arena, exchange, WINHTTP_QUERY_RETRY_AFTER), NULL, 10)};
    snprintf(answer.moved, sizeof answer.moved, "%s",
             header_of(arena, exchange, WINHTTP_QUERY_LOCATION));
    const size_t start = out->size;
    for (DWORD got = 1; got;) {
        const size_t before = out->size;
        if (!WinHttpReadData(exchange, pap_buffer_grow(out, CHUNK_BYTES), CHUNK_BYTES, &got))
            return last_failure();
        pap_buffer_truncate(out, before + got);
        if (out->size - start > limit)
            return (pap_http_answer){.how = PAP_HTTP_TOO_LONG};
    }
    if (out->size - start <
        strtoull(header_of(arena, exchange, WINHTTP_QUERY_CONTENT_LENGTH), NULL, 10))
        return (pap_http_answer){.how = PAP_HTTP_BROKEN, .failure = "its answer was cut short"};
    return answer;
}

static bool send_request(HINTERNET exchange, const pap_buffer *body)
{
    const DWORD size = body ? (DWORD)body->size : 0;
    return WinHttpSendRequest(exchange, body ? L"Content-Type: application/json" : NULL,
                              body ? (DWORD)-1 : 0, body ? body->data : NULL, size, size, 0) &&
           WinHttpReceiveResponse(exchange, NULL);
}

pap_http_answer pap_http_exchange(pap_connection *connection, const pap_http_request *request,
                                  pap_buffer *out)
{
    pap_arena arena = {0};
    wchar_t host[256];
    URL_COMPONENTS url = {.dwStructSize = sizeof url,
                          .lpszHostName = host,
                          .dwHostNameLength = PAP_COUNT(host),
                          .dwUrlPathLength = (DWORD)-1};
    HINTERNET server = WinHttpCrackUrl(pap_wide(&arena, request->url), 0, 0, &url)
                           ? WinHttpConnect(connection->session, host, url.nPort, 0)
                           : NULL;
    const DWORD flags = WINHTTP_FLAG_ESCAPE_DISABLE | WINHTTP_FLAG_ESCAPE_DISABLE_QUERY |
                        (url.nScheme == INTERNET_SCHEME_HTTPS ? WINHTTP_FLAG_SECURE : 0);
    HINTERNET exchange = server ? WinHttpOpenRequest(server, request->body ? L"POST" : L"GET",
                                                     url.lpszUrlPath, NULL, NULL, NULL, flags)
                                : NULL;
    const pap_http_answer answer = exchange && send_request(exchange, request->body)
                                       ? read_answer(&arena, exchange, request->limit, out)
                                       : last_failure();
    if (exchange)
        WinHttpCloseHandle(exchange);
    if (server)
        WinHttpCloseHandle(server);
    pap_arena_free(&arena);
    return answer;
}
