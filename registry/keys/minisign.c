/* Public keys and signatures. Secret keys' files are in secret.c. */
#include "registry/keys/minisign.h"

#include <sodium.h>
#include <string.h>

#include "base/file.h"
#include "registry/keys/text.h"

typedef struct {
    char algorithm[2];
    pap_public_key key;
} packed_key;

typedef struct {
    char algorithm[2];
    unsigned char number[8];
    unsigned char signature[crypto_sign_BYTES];
} packed_signature;

_Static_assert(sizeof(packed_key) == 42 && sizeof(packed_signature) == 74, "minisign's layouts");

pap_key_text pap_public_key_text(const pap_public_key *key)
{
    const packed_key packed = {{'E', 'd'}, *key};
    pap_key_text out;
    sodium_bin2base64(out.text, sizeof out.text, (const unsigned char *)&packed, sizeof packed,
                      sodium_base64_VARIANT_ORIGINAL);
    return out;
}

static bool take_key(const char **at, pap_public_key *out)
{
    packed_key packed;
    if (!pap_take_base64(at, &packed, sizeof packed) || memcmp(packed.algorithm, "Ed", 2) != 0)
        return false;
    *out = packed.key;
    return true;
}

bool pap_public_key_parse(const char *text, pap_public_key *out)
{
    return text && take_key(&text, out) && !*text;
}

bool pap_public_key_equal(const pap_public_key *a, const pap_public_key *b)
{
    return memcmp(a->point, b->point, sizeof a->point) == 0;
}

/* The key may be any word of the file, since mail and editors add marks and line ends. */
static bool find_key(const char *text, pap_public_key *out)
{
    for (const char *start = strstr(text, "RW"); start; start = strstr(start + 1, "RW")) {
        const char *at = start;
        if (take_key(&at, out) && strchr(" \t\r\n", *at) &&
            (start == text || start[-1] <= ' ' || (unsigned char)start[-1] > 127))
            return true;
    }
    return false;
}

pap_status pap_public_key_read(const char *given, pap_public_key *out, pap_error *err)
{
    if (pap_public_key_parse(given, out))
        return PAP_OK;
    pap_buffer file = {0};
    pap_status status = pap_file_exists(given) ? pap_file_read(given, 1 << 16, &file, err) : PAP_OK;
    if (status == PAP_OK && !find_key(pap_buffer_text(&file), out))
        status = pap_fail(err, PAP_EINPUT,
                          "%s is not a public key. Give the line of 56 characters that starts "
                          "with RW, or the .pub file that holds it",
                          given);
    pap_buffer_free(&file);
    return status;
}

/* What the second signature covers: the first, and the trusted comment. */
static pap_buffer commented(const packed_signature *packed, const char *comment, size_t length)
{
    pap_buffer bytes = {0};
    pap_buffer_add(&bytes, packed->signature, sizeof packed->signature);
    pap_buffer_add(&bytes, comment, length);
    return bytes;
}

void pap_sign(const pap_secret_key *key, const void *bytes, size_t size, const char *comment,
              pap_buffer *out)
{
    unsigned char hash[crypto_generichash_BYTES_MAX], global[crypto_sign_BYTES];
    packed_signature packed = {.algorithm = {'E', 'D'}};
    memcpy(packed.number, key->public_key.number, sizeof packed.number);
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    crypto_sign_detached(packed.signature, NULL, hash, sizeof hash, key->secret);
    pap_buffer covered = commented(&packed, comment, strlen(comment));
    crypto_sign_detached(global, NULL, (unsigned char *)covered.data, covered.size, key->secret);
    pap_buffer_free(&covered);

    pap_buffer_puts(out, "untrusted comment: pap\n");
    pap_base64_encode(&packed, sizeof packed, out);
    pap_buffer_printf(out, "\ntrusted comment: %s\n", comment);
    pap_base64_encode(global, sizeof global, out);
    pap_buffer_puts(out, "\n");
}

bool pap_signature_holds(const pap_public_key *key, const void *bytes, size_t size,
                         const char *signature)
{
    unsigned char hash[crypto_generichash_BYTES_MAX], global[crypto_sign_BYTES];
    packed_signature packed;
    const char *at = signature;
    if (!pap_take_word(&at, "untrusted comment: "))
        return false;
    at += strcspn(at, "\r\n");
    if (!pap_take_word(&at, "\n") || !pap_take_base64(&at, &packed, sizeof packed) ||
        !pap_take_word(&at, "\ntrusted comment: "))
        return false;
    const char *comment = at;
    const size_t length = strcspn(comment, "\r\n");
    at += length;
    if (!pap_take_word(&at, "\n") || !pap_take_base64(&at, global, sizeof global) ||
        strcmp(at, "\n") != 0 || memcmp(packed.algorithm, "ED", 2) != 0 ||
        memcmp(packed.number, key->number, sizeof packed.number) != 0)
        return false;

    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    pap_buffer covered = commented(&packed, comment, length);
    const bool holds =
        crypto_sign_verify_detached(packed.signature, hash, sizeof hash, key->point) == 0 &&
        crypto_sign_verify_detached(global, (unsigned char *)covered.data, covered.size,
                                    key->point) == 0;
    pap_buffer_free(&covered);
    return holds;
}
