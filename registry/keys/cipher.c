/* A line that names the recipient; a random key in a sealed box for them; then libsodium's secret
 * stream in chunks, of which only the last is short and is tagged as final. */
#include "registry/keys/cipher.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#define STREAM(name) crypto_secretstream_xchacha20poly1305_##name

enum { CHUNK_BYTES = 1 << 16 };
#define MAGIC "pap encrypted 1 "

typedef struct {
    char magic[sizeof MAGIC - 1];
    pap_key_text recipient; /* with a line feed for its NUL */
    unsigned char box[crypto_box_SEALBYTES + STREAM(KEYBYTES)];
    unsigned char header[STREAM(HEADERBYTES)];
} preamble;

typedef struct {
    STREAM(state) state;
    FILE *file;
    size_t size; /* of `plain` */
    unsigned char plain[CHUNK_BYTES], secret[CHUNK_BYTES + STREAM(ABYTES)];
} chunker;

struct pap_encryptor {
    chunker chunk;
};

struct pap_decryptor {
    chunker chunk;
    size_t taken;
    bool ended;
    char *path;
};

pap_status pap_encryptor_new(const pap_public_key *recipient, FILE *stream, pap_encryptor **out,
                             pap_error *err)
{
    unsigned char curve[crypto_box_PUBLICKEYBYTES], key[STREAM(KEYBYTES)];
    preamble start = {.recipient = pap_public_key_text(recipient)};
    STREAM(keygen)(key);
    if (crypto_sign_ed25519_pk_to_curve25519(curve, recipient->point) != 0 ||
        crypto_box_seal(start.box, key, sizeof key, curve) != 0)
        return pap_fail(err, PAP_EINPUT, "%s is not a usable key. Check it for a typo",
                        start.recipient.text);
    memcpy(start.magic, MAGIC, sizeof start.magic);
    start.recipient.text[sizeof start.recipient.text - 1] = '\n';

    *out = pap_alloc(1, sizeof **out);
    (*out)->chunk.file = stream;
    STREAM(init_push)(&(*out)->chunk.state, start.header, key);
    sodium_memzero(key, sizeof key);
    fwrite(&start, sizeof start, 1, stream);
    return PAP_OK;
}

static void push(chunker *chunk, unsigned char tag)
{
    STREAM(push)(&chunk->state, chunk->secret, NULL, chunk->plain, chunk->size, NULL, 0, tag);
    fwrite(chunk->secret, 1, chunk->size + STREAM(ABYTES), chunk->file);
    chunk->size = 0;
}

void pap_encryptor_write(pap_encryptor *encryptor, const void *bytes, size_t size)
{
    chunker *chunk = &encryptor->chunk;
    for (size_t done = 0, step; done < size; done += step) {
        step = size - done < CHUNK_BYTES - chunk->size ? size - done : CHUNK_BYTES - chunk->size;
        memcpy(chunk->plain + chunk->size, (const char *)bytes + done, step);
        chunk->size += step;
        if (chunk->size == CHUNK_BYTES)
            push(chunk, STREAM(TAG_MESSAGE));
    }
}

void pap_encryptor_finish(pap_encryptor *encryptor)
{
    if (!encryptor)
        return;
    push(&encryptor->chunk, STREAM(TAG_FINAL));
    sodium_memzero(encryptor, sizeof *encryptor);
    free(encryptor);
}

static pap_status damaged(const pap_decryptor *decryptor, pap_error *err)
{
    if (ferror(decryptor->chunk.file))
        return pap_file_fail("read", decryptor->path, err);
    return pap_fail(err, PAP_EINPUT, "%s was changed or cut short. Ask for it again",
                    decryptor->path);
}

static pap_status open_preamble(const pap_secret_key *key, pap_decryptor *decryptor, pap_error *err)
{
    preamble start = {0};
    const bool whole = fread(&start, 1, sizeof start, decryptor->chunk.file) == sizeof start;
    if (!ferror(decryptor->chunk.file) && memcmp(start.magic, MAGIC, sizeof start.magic) != 0)
        return pap_fail(err, PAP_EINPUT, "%s is not a file that `pap release` wrote",
                        decryptor->path);
    char *end = &start.recipient.text[sizeof start.recipient.text - 1];
    if (!whole || *end != '\n')
        return damaged(decryptor, err);
    *end = '\0';
    pap_public_key recipient;
    if (!pap_public_key_parse(start.recipient.text, &recipient))
        return damaged(decryptor, err);
    if (!pap_public_key_equal(&recipient, &key->public_key))
        return pap_fail(err, PAP_EINPUT, "%s is for the key %s, and yours is %s", decryptor->path,
                        start.recipient.text, pap_public_key_text(&key->public_key).text);

    unsigned char curve[crypto_box_PUBLICKEYBYTES];
    struct {
        unsigned char own[crypto_box_SECRETKEYBYTES], stream[STREAM(KEYBYTES)];
    } keys;
    const bool opened =
        crypto_sign_ed25519_pk_to_curve25519(curve, recipient.point) == 0 &&
        crypto_sign_ed25519_sk_to_curve25519(keys.own, key->secret) == 0 &&
        crypto_box_seal_open(keys.stream, start.box, sizeof start.box, curve, keys.own) == 0 &&
        STREAM(init_pull)(&decryptor->chunk.state, start.header, keys.stream) == 0;
    sodium_memzero(&keys, sizeof keys);
    return opened ? PAP_OK : damaged(decryptor, err);
}

pap_status pap_decryptor_open(const pap_secret_key *key, const char *path, pap_decryptor **out,
                              pap_error *err)
{
    FILE *file = pap_file_open(path);
    if (!file)
        return pap_file_fail("open", path, err);
    pap_decryptor *decryptor = pap_alloc(1, sizeof *decryptor);
    decryptor->chunk.file = file;
    decryptor->path = pap_strdup(path);
    const pap_status status = open_preamble(key, decryptor, err);
    if (status == PAP_OK)
        *out = decryptor;
    else
        pap_decryptor_free(decryptor);
    return status;
}

static bool pull(pap_decryptor *decryptor)
{
    chunker *chunk = &decryptor->chunk;
    unsigned char tag;
    const size_t got = fread(chunk->secret, 1, sizeof chunk->secret, chunk->file);
    if (STREAM(pull)(&chunk->state, chunk->plain, NULL, &tag, chunk->secret, got, NULL, 0) != 0)
        return false;
    chunk->size = got - STREAM(ABYTES);
    decryptor->taken = 0;
    decryptor->ended = tag == STREAM(TAG_FINAL);
    return decryptor->ended == (chunk->size < CHUNK_BYTES);
}

pap_status pap_decryptor_read(pap_decryptor *decryptor, size_t size, pap_buffer *out,
                              pap_error *err)
{
    const chunker *chunk = &decryptor->chunk;
    while (size > 0 && !(decryptor->ended && decryptor->taken == chunk->size)) {
        if (decryptor->taken == chunk->size && !pull(decryptor))
            return damaged(decryptor, err);
        const size_t left = chunk->size - decryptor->taken, step = size < left ? size : left;
        pap_buffer_add(out, chunk->plain + decryptor->taken, step);
        decryptor->taken += step;
        size -= step;
    }
    return PAP_OK;
}

void pap_decryptor_free(pap_decryptor *decryptor)
{
    if (!decryptor)
        return;
    fclose(decryptor->chunk.file);
    free(decryptor->path);
    sodium_memzero(decryptor, sizeof *decryptor);
    free(decryptor);
}
