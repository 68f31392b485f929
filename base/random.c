#include "base/random.h"

#include <sodium.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "streams are read as little-endian");

pap_digest pap_seed_key(const pap_digest *seed, const char *tag, const char *label)
{
    const pap_bytes parts[] = {
        {seed, sizeof *seed}, {tag, strlen(tag) + 1}, {label, strlen(label)}};
    return pap_sha256_joined(parts, sizeof parts / sizeof *parts);
}

void pap_random_start(pap_random *random, const pap_digest *key, uint64_t index)
{
    random->key = *key;
    random->index = index;
    random->block = 0;
    random->used = PAP_RANDOM_WORDS;
}

void pap_random_refill(pap_random *random)
{
    enum { BLOCK_BYTES = 64 };
    static const unsigned char zeros[sizeof random->words];
    crypto_stream_chacha20_xor_ic((unsigned char *)random->words, zeros, sizeof zeros,
                                  (const unsigned char *)&random->index, random->block,
                                  random->key.bytes);
    random->block += sizeof zeros / BLOCK_BYTES;
    random->used = 0;
}

double pap_random_uniform(pap_random *random)
{
    const uint64_t high = pap_random_word(random);
    const uint64_t low = pap_random_word(random);
    return (double)(((high << 32 | low) >> 11) | 1) * 0x1p-53;
}
