#include "registry/study/entry.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

#include "base/platform/system.h"
#include "registry/log/merkle.h"
#include "registry/study/wire.h"

/* Escaping at most doubles a statement, since JSON holds no raw control character but spaces. */
_Static_assert(2 * PAP_MAX_STATEMENT_BYTES + 2 * PAP_MAX_SIGNATURE_BYTES + 200 < PAP_MAX_LEAF_BYTES,
               "a leaf must fit a tile of entries");

pap_time pap_time_now(void)
{
    pap_time out = {"9999-12-31T23:59:59Z"};
    struct tm parts;
    if (pap_calendar_date(pap_calendar_seconds(), &parts) && parts.tm_year < 9999 - 1900)
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

pap_time pap_time_after(pap_time last)
{
    const pap_time now = pap_time_now();
    return strcmp(now.text, last.text) < 0 ? last : now;
}

bool pap_time_parse(const char *text, size_t length, pap_time *out)
{
    static const char latest[] = "9999-19-39T29:59:59Z";
    if (!text || length != sizeof latest - 1)
        return false;
    for (size_t i = 0; i < length; i++) {
        const bool digit = latest[i] >= '0' && latest[i] <= '9';
        if (digit ? text[i] < '0' || text[i] > latest[i] : text[i] != latest[i])
            return false;
    }
    memcpy(out->text, text, length);
    out->text[length] = '\0';
    return true;
}

static const char *copy(pap_arena *arena, const char *text, size_t size)
{
    return memcpy(pap_arena_alloc(arena, size + 1, 1), text, size);
}

static bool is_plain(const char *text)
{
    for (; *text; text++)
        if ((*text < ' ' || *text > '~') && *text != '\n' && *text != '\t')
            return false;
    return true;
}

/* The statement goes to `arena`, and the copies of texts to `texts`. */
static pap_status read_statement(pap_arena *arena, pap_arena *texts, const char *text,
                                 const char *signature, pap_entry *out, pap_error *err)
{
    *out = (pap_entry){0};
    const size_t size = strlen(text), signature_size = strlen(signature);
    if (signature_size > PAP_MAX_SIGNATURE_BYTES || !is_plain(signature))
        return pap_fail(err, PAP_EINPUT, "a signature must be ASCII text of at most %d bytes",
                        PAP_MAX_SIGNATURE_BYTES);
    const pap_status status = pap_statement_parse(arena, text, &out->statement, err);
    if (status != PAP_OK)
        return status;
    out->text = copy(texts, text, size);
    out->signature = copy(texts, signature, signature_size);
    out->id = pap_sha256(text, size);
    return PAP_OK;
}

pap_status pap_entry_from_statement(pap_arena *arena, const char *text, const char *signature,
                                    pap_entry *out, pap_error *err)
{
    return read_statement(arena, arena, text, signature, out, err);
}

static void set_leaf(pap_arena *arena, const char *leaf, size_t size, uint64_t index,
                     pap_entry *entry)
{
    entry->leaf = copy(arena, leaf, size);
    entry->hash = pap_merkle_leaf(leaf, size);
    entry->index = index;
}

void pap_entry_stamp(pap_arena *arena, uint64_t index, pap_time time, pap_entry *entry)
{
    pap_digest nonce;
    randombytes_buf(nonce.bytes, sizeof nonce.bytes);
    pap_buffer leaf = {0};
    pap_write_quoted("{\"time\":", time.text, &leaf);
    pap_write_quoted(",\"nonce\":", pap_digest_hex(&nonce).text, &leaf);
    pap_write_quoted(",\"statement\":", entry->text, &leaf);
    pap_write_quoted(",\"signature\":", entry->signature, &leaf);
    pap_buffer_puts(&leaf, "}");
    set_leaf(arena, leaf.data, leaf.size, index, entry);
    entry->time = time;
    pap_buffer_free(&leaf);
}

static pap_status read_leaf(pap_arena *arena, pap_arena *texts, const char *leaf, size_t size,
                            uint64_t index, pap_entry *out, pap_error *err)
{
    json_t *object =
        size <= PAP_MAX_LEAF_BYTES ? json_loadb(leaf, size, JSON_REJECT_DUPLICATES, NULL) : NULL;
    const char *time_text = pap_json_text(object, "time"),
               *text = pap_json_text(object, "statement"),
               *signature = pap_json_text(object, "signature");
    pap_digest nonce;
    pap_time time;
    pap_status status;
    if (json_object_size(object) == 4 && time_text && text && signature &&
        pap_time_parse(time_text, strlen(time_text), &time) &&
        pap_digest_parse(pap_json_text(object, "nonce"), &nonce))
        status = read_statement(arena, texts, text, signature, out, err);
    else
        status = pap_fail(err, PAP_EINPUT,
                          "the leaf is not a time, a nonce, a statement and a signature");
    if (status == PAP_OK) {
        set_leaf(texts, leaf, size, index, out);
        out->time = time;
    }
    json_decref(object);
    return status;
}

pap_status pap_entry_parse(pap_arena *arena, const char *leaf, size_t size, uint64_t index,
                           pap_entry *out, pap_error *err)
{
    return read_leaf(arena, arena, leaf, size, index, out, err);
}

pap_status pap_entry_parse_signed(pap_arena *arena, const char *leaf, size_t size, uint64_t index,
                                  pap_entry *out, pap_error *err)
{
    pap_arena texts = {0};
    pap_status status = read_leaf(arena, &texts, leaf, size, index, out, err);
    if (status == PAP_OK && !pap_entry_is_signed(out))
        status = pap_fail(err, PAP_EINPUT, "it is not signed by the key that it names");
    out->leaf = out->text = out->signature = NULL;
    pap_arena_free(&texts);
    return status;
}

static const char *consent_text(pap_arena *arena, const char *origin, const pap_public_key *old)
{
    return pap_arena_printf(arena, "pap successor 1\n%s\n%s\n", origin,
                            pap_public_key_text(old).text);
}

const char *pap_consent(pap_arena *arena, const char *origin, const pap_public_key *old,
                        const pap_secret_key *successor)
{
    const char *text = consent_text(arena, origin, old);
    pap_buffer signature = {0};
    pap_sign(successor, text, strlen(text), "successor", &signature);
    const char *consent = copy(arena, signature.data, signature.size);
    pap_buffer_free(&signature);
    return consent;
}

bool pap_entry_is_signed(const pap_entry *entry)
{
    const pap_statement *statement = &entry->statement;
    bool holds =
        pap_signature_holds(&statement->key, entry->text, strlen(entry->text), entry->signature);
    if (holds && statement->kind == PAP_KIND_ROTATE) {
        pap_arena arena = {0};
        const char *text = consent_text(&arena, statement->origin, &statement->key);
        holds = pap_signature_holds(&statement->recipient, text, strlen(text), statement->consent);
        pap_arena_free(&arena);
    }
    return holds;
}

const pap_digest *pap_entry_study(const pap_entry *entry)
{
    return entry->statement.kind == PAP_KIND_PLAN ? &entry->id : &entry->statement.study;
}
