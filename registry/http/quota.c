#include "registry/http/quota.h"

#include <math.h>
#include <pthread.h>
#include <sodium.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

enum { SETS = 1 << 13, WAYS = 8, HOUR = 3600 };

typedef struct {
    uint64_t who;
    double full_at; /* when the allowance will be whole again */
} account;

struct pap_quota {
    pthread_mutex_t lock;
    double interval; /* the seconds in which one entry comes back */
    unsigned char secret[crypto_shorthash_KEYBYTES];
    account accounts[SETS][WAYS];
};

pap_quota *pap_quota_new(size_t per_hour)
{
    pap_quota *quota = pap_alloc(1, sizeof *quota);
    pthread_mutex_init(&quota->lock, NULL);
    quota->interval = HOUR / (double)per_hour;
    crypto_shorthash_keygen(quota->secret);
    return quota;
}

void pap_quota_free(pap_quota *quota)
{
    free(quota);
}

/* A newcomer to a full set replaces the account that owes least. */
static account *account_of(pap_quota *quota, uint64_t who)
{
    account *set = quota->accounts[who % SETS], *least = set;
    for (size_t i = 0; i < WAYS; i++) {
        if (set[i].who == who)
            return &set[i];
        if (set[i].full_at < least->full_at)
            least = &set[i];
    }
    *least = (account){who, 0};
    return least;
}

double pap_quota_take(pap_quota *quota, const void *who, size_t size, double entries, double now)
{
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, who, size, quota->secret);
    pthread_mutex_lock(&quota->lock);
    account *own = account_of(quota, hash);
    const double owed = fmax(own->full_at - now, 0), wait = owed + quota->interval - HOUR;
    const bool allowed = entries < 0 || wait < quota->interval / 1000;
    if (allowed)
        own->full_at = now + owed + entries * quota->interval;
    pthread_mutex_unlock(&quota->lock);
    return allowed ? 0 : wait;
}
