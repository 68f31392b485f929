#include "registry/study/head.h"

#include <inttypes.h>
#include <string.h>

#include "registry/keys/text.h"

/* An origin has no spaces, so a head can never pass for a checkpoint. */
#define TITLE "pap study head 1\n"

void pap_head_sign(const pap_signer *signer, const pap_head *head, pap_buffer *out)
{
    pap_buffer_truncate(out, 0);
    pap_buffer_printf(out, TITLE "key %s\ntree %" PRIu64 " ",
                      pap_verifier_key_text(&signer->key).text, head->checkpoint.size);
    pap_base64_encode(head->checkpoint.root.bytes, sizeof(pap_digest), out);
    pap_buffer_printf(out, "\ntime %s\nstudy %s\n", head->time.text,
                      pap_digest_hex(&head->study).text);
    for (size_t i = 0; i < head->index_count; i++)
        pap_buffer_printf(out, "entry %" PRIu64 "\n", head->indexes[i]);
    for (size_t i = 0; i < head->sibling_count; i++)
        pap_buffer_printf(out, "sibling %s\n", pap_digest_hex(&head->siblings[i]).text);
    if (head->more_siblings)
        pap_buffer_puts(out, "more siblings\n");
    for (size_t i = 0; i < head->described_count; i++) {
        pap_buffer_puts(out, "about ");
        pap_sibling_write(&head->described[i], out);
        pap_buffer_puts(out, "\n");
    }
    pap_note_sign(signer, out);
}

/* Copies the rest of the line, if it fits. */
static bool take_line(const char **at, char *out, size_t room)
{
    const size_t length = strcspn(*at, "\n");
    if (length >= room)
        return false;
    memcpy(out, *at, length);
    out[length] = '\0';
    *at += length;
    return pap_take_word(at, "\n");
}

static bool take_id(const char **at, pap_digest *out)
{
    pap_hex hex;
    return take_line(at, hex.text, sizeof hex.text) && pap_digest_parse(hex.text, out);
}

static bool take_opening(const char **at, pap_head *out)
{
    pap_verifier_text key;
    pap_time time;
    return pap_take_word(at, TITLE "key ") && take_line(at, key.text, sizeof key.text) &&
           pap_verifier_key_parse(key.text, &out->key) && pap_take_word(at, "tree ") &&
           pap_note_take_number(at, ' ', &out->checkpoint.size) &&
           pap_note_take_hash(at, '\n', &out->checkpoint.root) && pap_take_word(at, "time ") &&
           take_line(at, time.text, sizeof time.text) &&
           pap_time_parse(time.text, strlen(time.text), &out->time) &&
           pap_take_word(at, "study ") && take_id(at, &out->study);
}

bool pap_head_open(pap_arena *arena, const char *note, pap_head *out)
{
    const size_t size = pap_note_text_size(note);
    const char *at = note;
    *out = (pap_head){0};
    if (!size || !take_opening(&at, out) || !pap_note_holds(note, &out->key))
        return false;
    out->indexes = PAP_NEW(arena, uint64_t, size / strlen("entry 0\n") + 1);
    out->siblings = PAP_NEW(arena, pap_digest, size / sizeof(pap_hex) + 1);
    for (size_t i = 0; pap_take_word(&at, "entry "); out->index_count = ++i)
        if (!pap_note_take_number(&at, '\n', &out->indexes[i]) ||
            (i && out->indexes[i] <= out->indexes[i - 1]))
            return false;
    while (pap_take_word(&at, "sibling "))
        if (!take_id(&at, &out->siblings[out->sibling_count++]))
            return false;
    out->more_siblings = pap_take_word(&at, "more siblings\n");
    out->described = PAP_NEW(arena, pap_sibling, out->sibling_count);
    while (out->described_count < out->sibling_count && pap_take_word(&at, "about ")) {
        const size_t length = strcspn(at, "\n");
        if (!pap_sibling_parse(arena, at, length, &out->described[out->described_count++]))
            return false;
        at += length + 1;
    }
    return at == note + size;
}
