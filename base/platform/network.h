/* What a server needs of the system: where to listen, who is calling, and when to stop. */
#ifndef PAP_NETWORK_H
#define PAP_NETWORK_H

#include <stdbool.h>

#include "base/buffer.h"

/* Who is charged for a request: an IPv4 address, or an IPv6 network of 64 bits. */
typedef struct {
    unsigned char bytes[16];
} pap_address;

struct sockaddr;
pap_address pap_address_of(const struct sockaddr *peer);
bool pap_address_is_loopback(const pap_address *address);

/* The last address of an X-Forwarded-For header, which is the one that the proxy itself saw. */
bool pap_address_forwarded(const char *header, pap_address *out);

/* Opens a socket that listens at HOST:PORT, and appends its URL. */
PAP_MUST_USE pap_status pap_listen(const char *where, int *descriptor, pap_buffer *url,
                                   pap_error *err);

/* Sends what fits of `last_words`, unless NULL, and ends the connection. The socket stays open. */
void pap_hang_up(int socket, const char *last_words);

/* Call the first before any thread starts. It allows as many connections as the system does, and
 * holds back the user's request to stop, such as Ctrl-C, which the second waits for. */
void pap_serving_prepare(void);
void pap_serving_await_stop(void);

#endif
