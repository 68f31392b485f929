#include "registry/http/gate.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/system.h"
#include "registry/http/quota.h"

/* Large bodies and answers share the memory of six of the largest; one address may have half. */
enum { BYTES_A_SECOND = 1 << 16, LARGE_IN_ALL = 6, LARGE_FOR_ONE = 3, LEAST_LARGE_BYTES = 1 << 26 };

typedef enum { READING, WORKING, ANSWERING, HUNG_UP } phase;

struct pap_visit {
    pap_visit *next, **link; /* `link` points to the pointer to this one */
    pap_gate *gate;
    int socket;
    bool local;   /* it may be a proxy's, and so counts against an address only in a request */
    bool counted; /* against `address` */
    pap_address peer, address;
    phase phase;
    double since;
    size_t held;
};

struct pap_gate {
    pap_server_limits limits;
    pthread_t thread;
    pthread_mutex_t lock; /* over the rest, and every visit */
    pthread_cond_t stop;
    bool stopping;
    pap_visit *visits;
};

static void hang_up_if_late(pap_visit *visit, double now)
{
    static const char late[] =
        "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    const double allowed =
        (double)visit->gate->limits.seconds + (double)visit->held / BYTES_A_SECOND;
    if (visit->phase == WORKING || visit->phase == HUNG_UP || now < visit->since + allowed)
        return;
    pap_hang_up(visit->socket, visit->phase == READING ? late : NULL);
    visit->phase = HUNG_UP;
}

static void *keep_time(void *context)
{
    pap_gate *gate = context;
    pthread_mutex_lock(&gate->lock);
    while (!gate->stopping) {
        const double now = pap_steady_seconds();
        for (pap_visit *visit = gate->visits; visit; visit = visit->next)
            hang_up_if_late(visit, now);
        pap_wait_until(&gate->stop, &gate->lock, now + 1);
    }
    pthread_mutex_unlock(&gate->lock);
    return NULL;
}

pap_gate *pap_gate_new(const pap_server_limits *limits)
{
    pap_gate *gate = pap_alloc(1, sizeof *gate);
    *gate = (pap_gate){.limits = *limits, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_cond_init(&gate->stop, NULL);
    if (pthread_create(&gate->thread, NULL, keep_time, gate) != 0)
        pap_memory_exhausted();
    return gate;
}

void pap_gate_free(pap_gate *gate)
{
    if (!gate)
        return;
    pthread_mutex_lock(&gate->lock);
    gate->stopping = true;
    pthread_cond_signal(&gate->stop);
    pthread_mutex_unlock(&gate->lock);
    pthread_join(gate->thread, NULL);
    free(gate);
}

typedef struct {
    size_t connections, own_connections, bytes, own_bytes;
} usage;

static usage usage_of(const pap_gate *gate, const pap_address *address)
{
    usage used = {0};
    for (const pap_visit *visit = gate->visits; visit; visit = visit->next) {
        const bool own = visit->counted && !memcmp(&visit->address, address, sizeof *address);
        const size_t bytes = visit->held > PAP_SMALL_BYTES ? visit->held : 0;
        used.connections++;
        used.own_connections += own;
        used.bytes += bytes;
        used.own_bytes += own ? bytes : 0;
    }
    return used;
}

bool pap_gate_accepts(pap_gate *gate, const pap_address *peer)
{
    pthread_mutex_lock(&gate->lock);
    const bool room = pap_address_is_loopback(peer) ||
                      usage_of(gate, peer).own_connections < 2 * gate->limits.address_connections;
    pthread_mutex_unlock(&gate->lock);
    return room;
}

pap_visit *pap_gate_enter(pap_gate *gate, int socket, const pap_address *peer)
{
    pap_visit *visit = pap_alloc(1, sizeof *visit);
    const bool local = pap_address_is_loopback(peer);
    *visit = (pap_visit){.gate = gate,
                         .socket = socket,
                         .local = local,
                         .counted = !local,
                         .peer = *peer,
                         .address = *peer,
                         .since = pap_steady_seconds()};
    pthread_mutex_lock(&gate->lock);
    visit->next = gate->visits;
    visit->link = &gate->visits;
    if (visit->next)
        visit->next->link = &visit->next;
    gate->visits = visit;
    pthread_mutex_unlock(&gate->lock);
    return visit;
}

void pap_visit_leave(pap_visit *visit)
{
    pthread_mutex_lock(&visit->gate->lock);
    *visit->link = visit->next;
    if (visit->next)
        visit->next->link = visit->link;
    pthread_mutex_unlock(&visit->gate->lock);
    free(visit);
}

bool pap_visit_begin(pap_visit *visit, const char *forwarded, pap_address *who)
{
    pap_gate *gate = visit->gate;
    if (!visit->local || !forwarded || !pap_address_forwarded(forwarded, who))
        *who = visit->peer;
    pthread_mutex_lock(&gate->lock);
    visit->address = *who;
    visit->counted = true;
    const usage used = usage_of(gate, who);
    pthread_mutex_unlock(&gate->lock);
    return used.connections <= gate->limits.connections &&
           used.own_connections <= gate->limits.address_connections;
}

bool pap_visit_hold(pap_visit *visit, size_t bytes)
{
    if (bytes <= PAP_SMALL_BYTES)
        return true;
    pap_gate *gate = visit->gate;
    const size_t large =
        gate->limits.body_bytes > LEAST_LARGE_BYTES ? gate->limits.body_bytes : LEAST_LARGE_BYTES;
    pthread_mutex_lock(&gate->lock);
    visit->held = 0;
    const usage used = usage_of(gate, &visit->address);
    const bool room = !used.bytes || (used.bytes + bytes <= LARGE_IN_ALL * large &&
                                      used.own_bytes + bytes <= LARGE_FOR_ONE * large);
    visit->held = room ? bytes : 0;
    pthread_mutex_unlock(&gate->lock);
    return room;
}

static bool move_to(pap_visit *visit, phase next)
{
    pthread_mutex_lock(&visit->gate->lock);
    const bool open = visit->phase != HUNG_UP;
    if (open)
        visit->phase = next;
    if (next != WORKING)
        visit->held = 0;
    if (next == READING)
        visit->counted = !visit->local;
    visit->since = pap_steady_seconds();
    pthread_mutex_unlock(&visit->gate->lock);
    return open;
}

bool pap_visit_work(pap_visit *visit)
{
    return move_to(visit, WORKING);
}

void pap_visit_answer(pap_visit *visit)
{
    move_to(visit, ANSWERING);
}

void pap_visit_end(pap_visit *visit)
{
    move_to(visit, READING);
}
