#include "estimators/design/keys.h"

#include <string.h>

#include "base/random.h"

enum { LANES = PAP_VECTOR_BYTES / 4, BLOCK_BYTES = 64, MOST_BLOCKS = 2, LENGTH_BYTES = 8 };

typedef uint32_t words __attribute__((vector_size(PAP_VECTOR_BYTES)));

/* The fractions of the square roots of the first 8 primes, and of the cube roots of the first 64.
 */
static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static inline words rotate(words x, int by)
{
    return x >> by | x << (32 - by);
}

static void compress(words w[16], words state[8])
{
    words a = state[0], b = state[1], c = state[2], d = state[3];
    words e = state[4], f = state[5], g = state[6], h = state[7];
#pragma GCC unroll 64
    for (int t = 0; t < 64; t++) {
        if (t >= 16) {
            const words x = w[(t + 1) % 16], y = w[(t + 14) % 16];
            w[t % 16] += (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[(t + 9) % 16] +
                         (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
        }
        const words first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                            (g ^ (e & (f ^ g))) + constants[t] + w[t % 16];
        const words second =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    const words last[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] += last[i];
}

typedef struct {
    unsigned char bytes[MOST_BLOCKS * BLOCK_BYTES];
    size_t blocks; /* 0 if the label does not fit */
} message;

/* Pads the label after the `start` bytes that all messages share. */
static void pad(const char *label, size_t start, message *out)
{
    const size_t length = strlen(label), end = start + length;
    out->blocks = (end + LENGTH_BYTES) / BLOCK_BYTES + 1;
    if (out->blocks > MOST_BLOCKS) {
        out->blocks = 0;
        return;
    }
    memcpy(out->bytes + start, label, length + 1);
    out->bytes[end] = 0x80;
    const uint64_t bits = __builtin_bswap64(8 * (uint64_t)end);
    memcpy(out->bytes + out->blocks * BLOCK_BYTES - LENGTH_BYTES, &bits, sizeof bits);
}

static void hash_lanes(const message messages[LANES], size_t count, uint64_t *keys)
{
    words state[8], w[16];
    for (int i = 0; i < 8; i++)
        state[i] = (words){0} + initial[i];
    bool more = true;
    for (size_t block = 0; more; block++) {
        uint32_t across[16][LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            for (size_t i = 0; i < 16; i++)
                memcpy(&across[i][lane], messages[lane].bytes + block * BLOCK_BYTES + 4 * i, 4);
        memcpy(w, across, sizeof w);
        for (size_t i = 0; i < 16; i++)
            w[i] = (rotate(w[i], 8) & 0xff00ff00) | (rotate(w[i], 24) & 0x00ff00ff);
        compress(w, state);
        more = false;
        for (size_t lane = 0; lane < count; lane++) {
            more |= messages[lane].blocks > block + 1;
            if (messages[lane].blocks == block + 1)
                keys[lane] = (uint64_t)state[0][lane] << 32 | state[1][lane];
        }
    }
}

static uint64_t long_key(const pap_labelling *labelling, const char *label)
{
    const pap_digest key = pap_seed_key(labelling->seed, labelling->tag, label);
    uint64_t start;
    memcpy(&start, key.bytes, sizeof start);
    return __builtin_bswap64(start);
}

void PAP_KERNEL(pap_keys_fill)(const pap_labelling *labelling, size_t from, size_t to,
                               uint64_t *keys)
{
    message blank = {0}, messages[LANES];
    const size_t tag_bytes = strlen(labelling->tag) + 1, start = sizeof(pap_digest) + tag_bytes;
    memcpy(blank.bytes, labelling->seed, sizeof(pap_digest));
    memcpy(blank.bytes + sizeof(pap_digest), labelling->tag, tag_bytes);
    for (size_t at = from; at < to; at += LANES) {
        const size_t count = to - at < LANES ? to - at : LANES;
        for (size_t lane = 0; lane < LANES; lane++)
            messages[lane] = blank;
        for (size_t lane = 0; lane < count; lane++) {
            pad(labelling->labels[at + lane], start, &messages[lane]);
            if (!messages[lane].blocks)
                keys[at + lane] = long_key(labelling, labelling->labels[at + lane]);
        }
        hash_lanes(messages, count, keys + at);
    }
}
