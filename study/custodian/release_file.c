#include "study/custodian/release_file.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "registry/study/files.h"

enum { HEAD_BYTES = 1 + sizeof(uint64_t) };

struct pap_release_file {
    crypto_generichash_state *digest; /* within `room`, aligned as libsodium asks */
    pap_encryptor *encryptor;
    pap_decryptor *decryptor;
    pap_release_file_label label;
    const char *path;
    char room[sizeof(crypto_generichash_state) + _Alignof(crypto_generichash_state)];
};

static pap_release_file *release_file_new(void)
{
    pap_release_file *release_file = pap_alloc(1, sizeof *release_file);
    const size_t gap = -(uintptr_t)release_file->room % _Alignof(crypto_generichash_state);
    release_file->digest = (void *)(release_file->room + gap);
    crypto_generichash_init(release_file->digest, NULL, 0, sizeof(pap_digest));
    return release_file;
}

void pap_release_file_free(pap_release_file *release_file)
{
    if (!release_file)
        return;
    pap_encryptor_finish(release_file->encryptor);
    pap_decryptor_free(release_file->decryptor);
    free(release_file);
}

static void absorb(pap_release_file *release_file, const void *head, const pap_buffer *content)
{
    crypto_generichash_update(release_file->digest, head, HEAD_BYTES);
    crypto_generichash_update(release_file->digest, (const void *)pap_buffer_text(content),
                              content->size);
}

/* What the sender signs. No statement reads like it. */
static pap_buffer attestation(pap_release_file *release_file)
{
    pap_digest digest;
    pap_buffer text = {0};
    crypto_generichash_final(release_file->digest, digest.bytes, sizeof digest.bytes);
    pap_buffer_printf(&text, "pap release %s\n", pap_digest_hex(&digest).text);
    return text;
}

static void write_part(pap_release_file *release_file, pap_part_kind kind,
                       const pap_buffer *content, char head[HEAD_BYTES])
{
    head[0] = (char)kind;
    for (size_t i = 1; i < HEAD_BYTES; i++) /* the size, lowest byte first */
        head[i] = (char)((uint64_t)content->size >> 8 * (i - 1));
    pap_encryptor_write(release_file->encryptor, head, HEAD_BYTES);
    pap_encryptor_write(release_file->encryptor, pap_buffer_text(content), content->size);
}

void pap_release_file_add(pap_release_file *release_file, pap_part_kind kind,
                          const pap_buffer *content)
{
    char head[HEAD_BYTES];
    write_part(release_file, kind, content, head);
    absorb(release_file, head, content);
}

pap_status pap_release_file_start(const pap_release_file_label *label,
                                  const pap_public_key *recipient, FILE *stream,
                                  pap_release_file **out, pap_error *err)
{
    pap_release_file *release_file = *out = release_file_new();
    const pap_status status = pap_encryptor_new(recipient, stream, &release_file->encryptor, err);
    if (status != PAP_OK)
        return status;
    pap_buffer text = {0};
    pap_buffer_printf(&text,
                      "{\"pap_release\":1,\"study\":\"%s\",\"release\":\"%s\",\"sender\":\"%s\"}",
                      pap_digest_hex(&label->study).text, pap_digest_hex(&label->release).text,
                      pap_public_key_text(&label->sender).text);
    pap_release_file_add(release_file, PAP_PART_LABEL, &text);
    pap_buffer_free(&text);
    return PAP_OK;
}

void pap_release_file_sign(pap_release_file *release_file, const pap_secret_key *sender)
{
    pap_buffer text = attestation(release_file), signature = {0};
    pap_sign(sender, text.data, text.size, "pap release", &signature);
    write_part(release_file, PAP_PART_END, &signature, (char[HEAD_BYTES]){0});
    pap_buffer_free(&text);
    pap_buffer_free(&signature);
}

static pap_status malformed(const pap_release_file *release_file, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT,
                    "%s is not a release as its sender signed it. Ask the custodian to repeat `pap "
                    "release`",
                    release_file->path);
}

static pap_status read_exactly(pap_release_file *release_file, uint64_t size, pap_buffer *out,
                               pap_error *err)
{
    pap_buffer_truncate(out, 0);
    if (size > PAP_MAX_FILE_BYTES)
        return malformed(release_file, err);
    const pap_status status = pap_decryptor_read(release_file->decryptor, (size_t)size, out, err);
    return status == PAP_OK && out->size != size ? malformed(release_file, err) : status;
}

static pap_status check_end(pap_release_file *release_file, pap_buffer *signature, pap_error *err)
{
    pap_buffer text = attestation(release_file), rest = {0};
    pap_status status = pap_decryptor_read(release_file->decryptor, 1, &rest, err);
    if (status == PAP_OK &&
        (rest.size || !pap_signature_holds(&release_file->label.sender, text.data, text.size,
                                           pap_buffer_text(signature))))
        status = malformed(release_file, err);
    pap_buffer_free(&text);
    pap_buffer_free(&rest);
    return status;
}

pap_status pap_release_file_next(pap_release_file *release_file, pap_part_kind *kind,
                                 pap_buffer *content, pap_error *err)
{
    pap_status status = read_exactly(release_file, HEAD_BYTES, content, err);
    if (status != PAP_OK)
        return status;
    unsigned char head[HEAD_BYTES];
    uint64_t size = 0;
    memcpy(head, content->data, sizeof head);
    for (size_t i = HEAD_BYTES - 1; i > 0; i--)
        size = size << 8 | head[i];
    *kind = (pap_part_kind)head[0];
    status = read_exactly(release_file, size, content, err);
    if (status != PAP_OK)
        return status;
    if (*kind == PAP_PART_END)
        return check_end(release_file, content, err);
    absorb(release_file, head, content);
    return PAP_OK;
}

pap_status pap_release_file_open(const pap_secret_key *key, const char *path,
                                 pap_release_file **out, pap_error *err)
{
    pap_release_file *release_file = *out = release_file_new();
    pap_release_file_label *label = &release_file->label;
    release_file->path = path;
    pap_part_kind kind = PAP_PART_END;
    pap_buffer text = {0};
    json_t *json = NULL;
    pap_status status = pap_decryptor_open(key, path, &release_file->decryptor, err);
    if (status == PAP_OK)
        status = pap_release_file_next(release_file, &kind, &text, err);
    if (status == PAP_OK &&
        (kind != PAP_PART_LABEL || text.size > PAP_MAX_STATEMENT_BYTES ||
         pap_json_parse(pap_buffer_text(&text), text.size, path, &json, err) != PAP_OK ||
         pap_json_count(json, "pap_release") != 1 ||
         !pap_digest_parse(pap_json_text(json, "study"), &label->study) ||
         !pap_digest_parse(pap_json_text(json, "release"), &label->release) ||
         !pap_public_key_parse(pap_json_text(json, "sender"), &label->sender)))
        status = malformed(release_file, err);
    json_decref(json);
    pap_buffer_free(&text);
    return status;
}

const pap_release_file_label *pap_release_file_labelled(const pap_release_file *release_file)
{
    return &release_file->label;
}
