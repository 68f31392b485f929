#include "base/platform/network.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"

enum { NETWORK_BYTES = 8, FOUR_AT = 12, LOOPBACK_NETWORK = 127 };

static pap_address of_four(const struct in_addr *four)
{
    pap_address address = {{[FOUR_AT - 2] = 0xFF, 0xFF}};
    memcpy(address.bytes + FOUR_AT, four, sizeof *four);
    return address;
}

static pap_address of_six(const struct in6_addr *six)
{
    if (IN6_IS_ADDR_LOOPBACK(six))
        return of_four(&(struct in_addr){htonl(INADDR_LOOPBACK)});
    pap_address address = {{0}};
    memcpy(address.bytes, six, IN6_IS_ADDR_V4MAPPED(six) ? sizeof *six : NETWORK_BYTES);
    return address;
}

pap_address pap_address_of(const struct sockaddr *peer)
{
    if (peer->sa_family == AF_INET6)
        return of_six(&((const struct sockaddr_in6 *)peer)->sin6_addr);
    return of_four(&((const struct sockaddr_in *)peer)->sin_addr);
}

bool pap_address_is_loopback(const pap_address *address)
{
    return address->bytes[FOUR_AT] == LOOPBACK_NETWORK;
}

bool pap_address_forwarded(const char *header, pap_address *out)
{
    const char *comma = strrchr(header, ','), *last = comma ? comma + 1 : header;
    last += strspn(last, " \t");
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, last, &four) == 1)
        *out = of_four(&four);
    else if (inet_pton(AF_INET6, last, &six) == 1)
        *out = of_six(&six);
    else
        return false;
    return true;
}

static pap_status resolve(const char *where, struct addrinfo **out, pap_error *err)
{
    const char *colon = strrchr(where, ':'), *port = colon ? colon + 1 : "";
    const size_t digits = strspn(port, "0123456789");
    if (!digits || digits > 5 || port[digits] || strtol(port, NULL, 10) > UINT16_MAX ||
        colon == where)
        return pap_fail(err, PAP_EINPUT, "--listen takes HOST:PORT, such as 127.0.0.1:8417, not %s",
                        where);
    const int brackets = *where == '[' && colon[-1] == ']';
    pap_buffer host = {0};
    pap_buffer_add(&host, where + brackets, (size_t)(colon - where - 2 * brackets));
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const int code = getaddrinfo(host.data, port, &hints, out);
    pap_buffer_free(&host);
    return code ? pap_fail(err, PAP_EINPUT, "cannot listen at %s: %s", where, gai_strerror(code))
                : PAP_OK;
}

pap_status pap_listen(const char *where, int *descriptor, pap_buffer *url, pap_error *err)
{
    struct addrinfo *found;
    pap_status status = resolve(where, &found, err);
    if (status != PAP_OK)
        return status;
    const int yes = 1, listener = socket(found->ai_family, SOCK_STREAM, 0);
    fcntl(listener, F_SETFD, FD_CLOEXEC);
    char port[NI_MAXSERV];
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, found->ai_addr, &found->ai_addrlen) != 0 ||
        getnameinfo(found->ai_addr, found->ai_addrlen, NULL, 0, port, sizeof port,
                    NI_NUMERICSERV)) {
        status = pap_fail(err, PAP_ESYSTEM, "cannot listen at %s: %s. Give another with --listen",
                          where, strerror(errno));
        if (listener >= 0)
            close(listener);
    } else {
        pap_buffer_printf(url, "http://%.*s:%s", (int)(strrchr(where, ':') - where), where, port);
        *descriptor = listener;
    }
    freeaddrinfo(found);
    return status;
}

void pap_hang_up(int socket, const char *last_words)
{
    if (last_words)
        send(socket, last_words, strlen(last_words), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(socket, SHUT_RDWR);
}

static sigset_t stop_signals(void)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    return stops;
}

void pap_serving_prepare(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    const sigset_t stops = stop_signals();
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
}

void pap_serving_await_stop(void)
{
    const sigset_t stops = stop_signals();
    sigwait(&stops, &(int){0});
}
