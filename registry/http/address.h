/* Network addresses: where to listen, and who is calling. */
#ifndef PAP_ADDRESS_H
#define PAP_ADDRESS_H

#include <stdbool.h>
#include <sys/socket.h>

#include "base/buffer.h"

/* Who is charged for a request: an IPv4 address, or an IPv6 network of 64 bits. */
typedef struct {
    unsigned char bytes[16];
} pap_address;

pap_address pap_address_of(const struct sockaddr *peer);
bool pap_address_is_loopback(const pap_address *address);

/* The last address of an X-Forwarded-For header, which is the one that the proxy itself saw. */
bool pap_address_forwarded(const char *header, pap_address *out);

/* Opens a socket that listens at HOST:PORT, and appends its URL. */
PAP_MUST_USE pap_status pap_listen(const char *where, int *descriptor, pap_buffer *url,
                                   pap_error *err);

#endif
