#include "base/digest.h"

#include <nettle/sha2.h>
#include <nettle/version.h>
#include <sodium.h>
#include <string.h>

/* Nettle uses the processor's SHA instructions, which libsodium does not. */
pap_digest pap_sha256_joined(const pap_bytes *parts, size_t count)
{
    pap_digest digest;
    struct sha256_ctx state;
    sha256_init(&state);
    for (size_t i = 0; i < count; i++)
        if (parts[i].size)
            sha256_update(&state, parts[i].size, parts[i].data);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&state, digest.bytes);
#else
    sha256_digest(&state, sizeof digest.bytes, digest.bytes);
#endif
    return digest;
}

pap_digest pap_sha256(const void *bytes, size_t size)
{
    return pap_sha256_joined(&(pap_bytes){bytes, size}, 1);
}

bool pap_digest_equal(const pap_digest *a, const pap_digest *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

pap_hex pap_digest_hex(const pap_digest *digest)
{
    pap_hex hex;
    sodium_bin2hex(hex.text, sizeof hex.text, digest->bytes, sizeof digest->bytes);
    return hex;
}

bool pap_digest_parse(const char *text, pap_digest *out)
{
    const size_t digits = 2 * sizeof out->bytes;
    return text && strspn(text, "0123456789abcdef") == digits && !text[digits] &&
           sodium_hex2bin(out->bytes, sizeof out->bytes, text, digits, NULL, NULL, NULL) == 0;
}

/* libsodium's base64 takes constant time, and is too slow for a bundle's files. */
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode_group(const unsigned char from[3], char to[4])
{
    const unsigned bits = (unsigned)from[0] << 16 | (unsigned)from[1] << 8 | from[2];
    to[0] = alphabet[bits >> 18];
    to[1] = alphabet[bits >> 12 & 63];
    to[2] = alphabet[bits >> 6 & 63];
    to[3] = alphabet[bits & 63];
}

void pap_base64_encode(const void *bytes, size_t size, pap_buffer *out)
{
    const unsigned char *from = bytes;
    char *to = pap_buffer_grow(out, (size + 2) / 3 * 4);
    for (; size >= 3; size -= 3, from += 3, to += 4)
        encode_group(from, to);
    if (size) {
        encode_group((const unsigned char[3]){from[0], size > 1 ? from[1] : 0}, to);
        memset(to + size + 1, '=', 3 - size);
    }
}

bool pap_base64_decode(const char *text, size_t length, pap_buffer *out)
{
    enum { FOREIGN = 64 };
    unsigned char values[256];
    memset(values, FOREIGN, sizeof values);
    for (int i = 0; i < FOREIGN; i++)
        values[(unsigned char)alphabet[i]] = (unsigned char)i;

    const size_t start = out->size, groups = length / 4;
    unsigned char *to = (unsigned char *)pap_buffer_grow(out, 3 * groups);
    const unsigned char *from = (const unsigned char *)text;
    unsigned seen = length % 4 ? FOREIGN : 0;
    for (size_t i = 1; i < groups; i++, from += 4, to += 3) {
        const unsigned a = values[from[0]], b = values[from[1]], c = values[from[2]],
                       d = values[from[3]];
        seen |= a | b | c | d;
        to[0] = (unsigned char)(a << 2 | b >> 4);
        to[1] = (unsigned char)(b << 4 | c >> 2);
        to[2] = (unsigned char)(c << 6 | d);
    }
    /* The last group has the padding. libsodium 1.0.18 would read a byte above 127 as '/'. */
    size_t last = 0;
    const bool valid = seen < FOREIGN &&
                       (!groups || ((from[0] | from[1] | from[2] | from[3]) < 128 &&
                                    sodium_base642bin(to, 3, (const char *)from, 4, NULL, &last,
                                                      NULL, sodium_base64_VARIANT_ORIGINAL) == 0));
    pap_buffer_truncate(out, start + (valid && groups ? 3 * (groups - 1) + last : 0));
    return valid;
}
