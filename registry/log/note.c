#include "registry/log/note.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "registry/keys/text.h"

#define DASH "\xE2\x80\x94 "

enum { ED25519 = 1, MAX_SIGNATURES = 100 };

typedef struct {
    unsigned char type, point[32];
} typed_key;

typedef struct {
    unsigned char id[4], signature[crypto_sign_BYTES];
} note_signature;

bool pap_origin_is_valid(const char *name)
{
    size_t length = 0;
    while (name[length] > ' ' && name[length] <= '~' && name[length] != '+')
        length++;
    return length > 0 && length <= PAP_MAX_ORIGIN_BYTES && !name[length];
}

/* A key's id is the first four bytes of this. */
static pap_digest key_hash(const pap_verifier_key *key)
{
    pap_buffer bytes = {0};
    pap_buffer_printf(&bytes, "%s\n%c", key->name, ED25519);
    pap_buffer_add(&bytes, key->point, sizeof key->point);
    const pap_digest hash = pap_sha256(bytes.data, bytes.size);
    pap_buffer_free(&bytes);
    return hash;
}

pap_verifier_text pap_verifier_key_text(const pap_verifier_key *key)
{
    typed_key typed = {.type = ED25519};
    memcpy(typed.point, key->point, sizeof typed.point);
    char encoded[45];
    sodium_bin2base64(encoded, sizeof encoded, (unsigned char *)&typed, sizeof typed,
                      sodium_base64_VARIANT_ORIGINAL);
    const pap_digest hash = key_hash(key);
    pap_verifier_text out;
    snprintf(out.text, sizeof out.text, "%s+%.8s+%s", key->name, pap_digest_hex(&hash).text,
             encoded);
    return out;
}

bool pap_verifier_key_parse(const char *text, pap_verifier_key *out)
{
    const size_t length = text ? strcspn(text, "+") : 0, id_length = sizeof "+12345678+" - 1;
    if (!length || length > PAP_MAX_ORIGIN_BYTES || strlen(text) < length + id_length)
        return false;
    pap_verifier_key key = {0};
    typed_key typed;
    const char *at = text + length + id_length;
    memcpy(key.name, text, length);
    if (!pap_origin_is_valid(key.name) || !pap_take_base64(&at, &typed, sizeof typed))
        return false;
    memcpy(key.point, typed.point, sizeof key.point);
    if (strcmp(pap_verifier_key_text(&key).text, text) != 0)
        return false;
    *out = key;
    return true;
}

bool pap_verifier_key_equal(const pap_verifier_key *a, const pap_verifier_key *b)
{
    return strcmp(a->name, b->name) == 0 && memcmp(a->point, b->point, sizeof a->point) == 0;
}

void pap_signer_from_seed(const char *origin, const unsigned char seed[32], pap_signer *out)
{
    snprintf(out->key.name, sizeof out->key.name, "%s", origin);
    crypto_sign_seed_keypair(out->key.point, out->secret, seed);
}

void pap_note_sign(const pap_signer *signer, pap_buffer *text)
{
    note_signature line;
    memcpy(line.id, key_hash(&signer->key).bytes, sizeof line.id);
    crypto_sign_detached(line.signature, NULL, (unsigned char *)text->data, text->size,
                         signer->secret);
    pap_buffer_printf(text, "\n" DASH "%s ", signer->key.name);
    pap_base64_encode(&line, sizeof line, text);
    pap_buffer_puts(text, "\n");
}

size_t pap_note_text_size(const char *note)
{
    size_t size = 0, text_size = 0;
    for (; note[size]; size++) {
        if (size == PAP_MAX_NOTE_BYTES || ((unsigned char)note[size] < ' ' && note[size] != '\n'))
            return 0;
        if (size && note[size] == '\n' && note[size - 1] == '\n')
            text_size = size;
    }
    json_t *utf8 = json_string(note);
    json_decref(utf8);
    return utf8 && text_size && text_size + 1 < size && note[size - 1] == '\n' ? text_size : 0;
}

typedef enum { LINE_BAD, LINE_OF_ANOTHER, LINE_GOOD } line_verdict;

static line_verdict judge_line(const char *note, size_t text_size, const char *line,
                               const pap_verifier_key *key)
{
    if (!pap_take_word(&line, DASH))
        return LINE_BAD;
    const size_t length = strcspn(line, " +\n");
    if (!length || line[length] != ' ')
        return LINE_BAD;
    const char *encoded = line + length + 1;
    pap_buffer bytes = {0};
    note_signature found;
    line_verdict verdict = LINE_BAD;
    if (pap_base64_decode(encoded, strcspn(encoded, "\n"), &bytes) &&
        bytes.size > sizeof found.id) {
        if (length != strlen(key->name) || memcmp(line, key->name, length) != 0 ||
            memcmp(bytes.data, key_hash(key).bytes, sizeof found.id) != 0) {
            verdict = LINE_OF_ANOTHER;
        } else if (bytes.size == sizeof found) {
            memcpy(&found, bytes.data, sizeof found);
            if (crypto_sign_verify_detached(found.signature, (const unsigned char *)note, text_size,
                                            key->point) == 0)
                verdict = LINE_GOOD;
        }
    }
    pap_buffer_free(&bytes);
    return verdict;
}

bool pap_note_holds(const char *note, const pap_verifier_key *key)
{
    const size_t text_size = pap_note_text_size(note);
    if (!text_size)
        return false;
    bool signed_by_key = false;
    size_t count = 0;
    for (const char *line = note + text_size + 1; *line; line += strcspn(line, "\n") + 1) {
        const line_verdict verdict = judge_line(note, text_size, line, key);
        if (verdict == LINE_BAD || ++count > MAX_SIGNATURES)
            return false;
        signed_by_key |= verdict == LINE_GOOD;
    }
    return signed_by_key;
}

bool pap_note_take_number(const char **at, char end, uint64_t *out)
{
    const size_t digits = strspn(*at, "0123456789");
    if (!digits || digits > 18 || (digits > 1 && **at == '0') || (*at)[digits] != end)
        return false;
    *out = strtoumax(*at, NULL, 10);
    *at += digits + 1;
    return true;
}

bool pap_note_take_hash(const char **at, char end, pap_digest *out)
{
    return pap_take_base64(at, out->bytes, sizeof out->bytes) && *(*at)++ == end;
}

void pap_checkpoint_sign(const pap_signer *signer, const pap_checkpoint *checkpoint,
                         pap_buffer *out)
{
    pap_buffer_truncate(out, 0);
    pap_buffer_printf(out, "%s\n%" PRIu64 "\n", signer->key.name, checkpoint->size);
    pap_base64_encode(checkpoint->root.bytes, sizeof checkpoint->root.bytes, out);
    pap_buffer_puts(out, "\n");
    pap_note_sign(signer, out);
}

bool pap_checkpoint_peek(const char *note, pap_checkpoint *out)
{
    const char *at = note + strcspn(note, "\n");
    return pap_take_word(&at, "\n") && pap_note_take_number(&at, '\n', &out->size) &&
           pap_note_take_hash(&at, '\n', &out->root);
}

bool pap_checkpoint_open(const char *note, const pap_verifier_key *key, pap_checkpoint *out)
{
    const char *at = note;
    return pap_take_word(&at, key->name) && *at == '\n' && pap_checkpoint_peek(note, out) &&
           pap_note_holds(note, key);
}

bool pap_checkpoint_equal(const pap_checkpoint *a, const pap_checkpoint *b)
{
    return a->size == b->size && pap_digest_equal(&a->root, &b->root);
}
