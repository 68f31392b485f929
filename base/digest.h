/* 32-byte digests and seeds, and their spellings. Thread-safe. */
#ifndef PAP_DIGEST_H
#define PAP_DIGEST_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"

typedef struct {
    unsigned char bytes[32];
} pap_digest;

typedef struct {
    char text[65];
} pap_hex;

typedef struct {
    const void *data;
    size_t size;
} pap_bytes;

/* Of some bytes, and of several runs of bytes one after another. */
pap_digest pap_sha256(const void *bytes, size_t size);
pap_digest pap_sha256_joined(const pap_bytes *parts, size_t count);

bool pap_digest_equal(const pap_digest *a, const pap_digest *b);

/* Lower-case hex. Parsing accepts no other spelling, and fails on NULL. */
pap_hex pap_digest_hex(const pap_digest *digest);
bool pap_digest_parse(const char *text, pap_digest *out);

/* Standard padded base64, appended to `out`. Decoding accepts no other spelling. Not for
 * secrets: its time depends on the bytes. */
void pap_base64_encode(const void *bytes, size_t size, pap_buffer *out);
bool pap_base64_decode(const char *text, size_t length, pap_buffer *out);

#endif
