/* Random streams keyed by (seed, purpose, index): ChaCha20, the same on every machine. */
#ifndef PAP_RANDOM_H
#define PAP_RANDOM_H

#include <stdint.h>

#include "base/digest.h"

enum { PAP_RANDOM_WORDS = 128 };

typedef struct {
    pap_digest key;
    uint64_t index, block;
    size_t used;
    uint32_t words[PAP_RANDOM_WORDS];
} pap_random;

/* SHA-256(seed || tag || 0x00 || label): a seed for one purpose, or a label's place in a draw. */
pap_digest pap_seed_key(const pap_digest *seed, const char *tag, const char *label);

/* Starts stream number `index` of `key`, which comes from pap_seed_key. Costs no hashing. */
void pap_random_start(pap_random *random, const pap_digest *key, uint64_t index);
void pap_random_refill(pap_random *random);

static inline uint32_t pap_random_word(pap_random *random)
{
    if (random->used == PAP_RANDOM_WORDS)
        pap_random_refill(random);
    return random->words[random->used++];
}

/* Exactly uniform below `bound`, which is positive (Lemire 2019). */
static inline uint32_t pap_random_below(pap_random *random, uint32_t bound)
{
    uint64_t product = (uint64_t)pap_random_word(random) * bound;
    if ((uint32_t)product < bound)
        while ((uint32_t)product < (0U - bound) % bound)
            product = (uint64_t)pap_random_word(random) * bound;
    return (uint32_t)(product >> 32);
}

/* Uniform on the odd multiples of 2^-53 in (0, 1). */
double pap_random_uniform(pap_random *random);

#endif
