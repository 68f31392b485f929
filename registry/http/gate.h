/* The server's open connections, and their limits of number, time and memory. Thread-safe. */
#ifndef PAP_GATE_H
#define PAP_GATE_H

#include "base/platform/network.h"
#include "registry/http/server.h"

/* A body or an answer up to this size is not counted against the memory for large ones. */
enum { PAP_SMALL_BYTES = 1 << 18 };

typedef struct pap_gate pap_gate;
typedef struct pap_visit pap_visit;

/* Starts the thread that hangs up on those who are too slow. Freeing accepts NULL. */
pap_gate *pap_gate_new(const pap_server_limits *limits);
void pap_gate_free(pap_gate *gate);

/* False for an address so far past its limit that it is not even told so. */
bool pap_gate_accepts(pap_gate *gate, const pap_address *peer);

/* A connection's life. Leave before closing the socket. */
pap_visit *pap_gate_enter(pap_gate *gate, int socket, const pap_address *peer);
void pap_visit_leave(pap_visit *visit);

/* A request's life. It begins only if there is room. A proxy on this machine may say in
 * `forwarded`, which is otherwise NULL, who is behind it; `who` is then that address. */
bool pap_visit_begin(pap_visit *visit, const char *forwarded, pap_address *who);

/* Whether the request may hold this many bytes in all. Each earns it time. */
bool pap_visit_hold(pap_visit *visit, size_t bytes);

/* The clock stops while the server works, and starts anew for the answer and the next request.
 * Work may not start on a request that was hung up on. */
bool pap_visit_work(pap_visit *visit);
void pap_visit_answer(pap_visit *visit);
void pap_visit_end(pap_visit *visit);

#endif
