/* Secret keys and their files, which minisign reads and writes too. */
#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "base/file.h"
#include "base/platform/disk.h"
#include "registry/keys/minisign.h"
#include "registry/keys/text.h"

/* minisign's own cost, 1 GiB of scrypt, is also the most that a file may ask for. */
#define OPERATIONS crypto_pwhash_scryptsalsa208sha256_OPSLIMIT_SENSITIVE
#define MEMORY crypto_pwhash_scryptsalsa208sha256_MEMLIMIT_SENSITIVE

#define BASE64 sodium_base64_VARIANT_ORIGINAL

typedef struct {
    unsigned char number[8], secret[64], checksum[32];
} guarded_part;

typedef struct {
    char algorithm[2], cipher[2], hash[2];
    unsigned char salt[32], operations[8], memory[8];
    guarded_part guarded;
} key_file;

_Static_assert(sizeof(key_file) == 158, "minisign's layout");

static uint64_t little_endian(const unsigned char bytes[8])
{
    uint64_t value = 0;
    for (int i = 7; i >= 0; i--)
        value = value << 8 | bytes[i];
    return value;
}

static void put_little_endian(uint64_t value, unsigned char bytes[8])
{
    for (int i = 0; i < 8; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

static pap_secret_key *key_from_seed(const unsigned char number[8], const unsigned char seed[32])
{
    pap_secret_key *key = sodium_malloc(sizeof *key);
    if (!key)
        pap_memory_exhausted();
    key->locked = false;
    memcpy(key->public_key.number, number, sizeof key->public_key.number);
    crypto_sign_seed_keypair(key->public_key.point, key->secret, seed);
    return key;
}

pap_secret_key *pap_secret_key_new(void)
{
    unsigned char random[8 + 32];
    randombytes_buf(random, sizeof random);
    pap_secret_key *key = key_from_seed(random, random + 8);
    sodium_memzero(random, sizeof random);
    return key;
}

void pap_secret_key_free(pap_secret_key *key)
{
    sodium_free(key);
}

static pap_digest checksum(const key_file *file)
{
    pap_digest sum;
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof sum.bytes);
    crypto_generichash_update(&state, (const unsigned char *)file->algorithm, 2);
    crypto_generichash_update(&state, file->guarded.number, sizeof file->guarded.number);
    crypto_generichash_update(&state, file->guarded.secret, sizeof file->guarded.secret);
    crypto_generichash_final(&state, sum.bytes, sizeof sum.bytes);
    return sum;
}

/* Encrypts, or decrypts. */
static pap_status apply_password(key_file *file, const char *password, pap_error *err)
{
    unsigned char stream[sizeof file->guarded], *bytes = (unsigned char *)&file->guarded;
    if (crypto_pwhash_scryptsalsa208sha256(stream, sizeof stream, password, strlen(password),
                                           file->salt, little_endian(file->operations),
                                           (size_t)little_endian(file->memory)) != 0)
        return pap_fail(err, PAP_ESYSTEM, "a key's password needs 1 GiB of free memory");
    for (size_t i = 0; i < sizeof stream; i++)
        bytes[i] ^= stream[i];
    sodium_memzero(stream, sizeof stream);
    return PAP_OK;
}

void pap_secret_wipe(pap_buffer *secret)
{
    if (secret->data)
        sodium_memzero(secret->data, secret->size);
    pap_buffer_free(secret);
}

static pap_status unlock(key_file *file, const char *source, pap_password_source ask,
                         pap_error *err)
{
    if (little_endian(file->operations) > OPERATIONS || little_endian(file->memory) > MEMORY)
        return pap_fail(err, PAP_EINPUT,
                        "%s asks for more work than minisign's keys do, so it is damaged", source);
    pap_buffer password = {0};
    pap_status status = ask(source, &password, err);
    if (status == PAP_OK)
        status = apply_password(file, pap_buffer_text(&password), err);
    pap_secret_wipe(&password);
    if (status == PAP_OK && sodium_memcmp(checksum(file).bytes, file->guarded.checksum, 32) != 0)
        status = pap_fail(err, PAP_EINPUT, "that is not the password of %s", source);
    return status;
}

static bool unpack(const char *text, key_file *file)
{
    const char *at = text + strcspn(text, "\n");
    size_t size = 0;
    return pap_take_word(&at, "\n") &&
           sodium_base642bin((unsigned char *)file, sizeof *file, at, strcspn(at, " \r\n"), NULL,
                             &size, NULL, BASE64) == 0 &&
           size == sizeof *file && memcmp(file->algorithm, "Ed", 2) == 0 &&
           memcmp(file->hash, "B2", 2) == 0 &&
           (memcmp(file->cipher, "Sc", 2) == 0 || memcmp(file->cipher, "\0", 2) == 0);
}

pap_status pap_secret_key_parse(const char *text, const char *source, pap_password_source ask,
                                pap_secret_key **out, pap_error *err)
{
    key_file file;
    if (!unpack(text, &file))
        return pap_fail(err, PAP_EINPUT,
                        "%s is not a secret key. Give the file that `pap keygen` or minisign "
                        "made, not the .pub beside it",
                        source);
    pap_status status = file.cipher[0] ? unlock(&file, source, ask, err) : PAP_OK;
    if (status == PAP_OK) {
        pap_secret_key *key = key_from_seed(file.guarded.number, file.guarded.secret);
        if (sodium_memcmp(key->secret, file.guarded.secret, sizeof key->secret) == 0) {
            key->locked = file.cipher[0] != 0;
            *out = key;
        } else {
            pap_secret_key_free(key);
            status = pap_fail(err, PAP_EINPUT, "%s is damaged. Restore it from a copy", source);
        }
    }
    sodium_memzero(&file, sizeof file);
    return status;
}

pap_status pap_secret_key_read(const char *path, pap_password_source ask, pap_secret_key **out,
                               pap_error *err)
{
    pap_buffer text = {0};
    pap_status status = pap_file_read(path, 1 << 16, &text, err);
    if (status == PAP_OK)
        status = pap_secret_key_parse(pap_buffer_text(&text), path, ask, out, err);
    pap_secret_wipe(&text);
    return status;
}

static pap_status write_secret(const pap_secret_key *key, const char *password, const char *path,
                               pap_error *err)
{
    key_file file = {.algorithm = {'E', 'd'}, .hash = {'B', '2'}};
    memcpy(file.guarded.number, key->public_key.number, sizeof file.guarded.number);
    memcpy(file.guarded.secret, key->secret, sizeof file.guarded.secret);
    memcpy(file.guarded.checksum, checksum(&file).bytes, sizeof file.guarded.checksum);
    pap_status status = PAP_OK;
    if (password) {
        memcpy(file.cipher, "Sc", sizeof file.cipher);
        randombytes_buf(file.salt, sizeof file.salt);
        put_little_endian(OPERATIONS, file.operations);
        put_little_endian(MEMORY, file.memory);
        status = apply_password(&file, password, err);
    }
    pap_buffer text = {0};
    pap_buffer_printf(&text, "untrusted comment: minisign %ssecret key\n",
                      password ? "encrypted " : "");
    const size_t room = sodium_base64_encoded_len(sizeof file, BASE64);
    sodium_bin2base64(pap_buffer_grow(&text, room - 1), room, (unsigned char *)&file, sizeof file,
                      BASE64);
    pap_buffer_puts(&text, "\n");
    if (status == PAP_OK)
        status = pap_file_write(path, text.data, text.size, PAP_FILE_PRIVATE | PAP_FILE_NEW, err);
    sodium_memzero(&file, sizeof file);
    pap_secret_wipe(&text);
    return status;
}

pap_status pap_secret_key_write(const pap_secret_key *key, const char *password, const char *path,
                                pap_error *err)
{
    pap_status status = write_secret(key, password, path, err);
    if (status != PAP_OK)
        return status;
    pap_arena arena = {0};
    const char *text = pap_arena_printf(
        &arena, "untrusted comment: minisign public key %016" PRIX64 "\n%s\n",
        little_endian(key->public_key.number), pap_public_key_text(&key->public_key).text);
    status = pap_file_write(pap_arena_printf(&arena, "%s.pub", path), text, strlen(text),
                            PAP_FILE_NEW, err);
    if (status != PAP_OK)
        pap_disk_remove(path);
    pap_arena_free(&arena);
    return status;
}
