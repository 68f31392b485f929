/* Blind review. The verifier's own sentences leave out what people wrote; this takes out the names
 * that reach a sentence from below, as in a message about a file or a key. */
#include "verifier/verification.h"

#include <ctype.h>
#include <string.h>

typedef struct secret {
    const char *text, *stand_in;
    struct secret *next; /* no longer than this one, so that a path goes before its file's name */
} secret;

typedef struct {
    pap_arena *arena;
    secret *first;
} secrets;

static void hide(secrets *all, const char *text, const char *stand_in)
{
    if (!text || !*text)
        return;
    secret **at = &all->first;
    while (*at && strlen((*at)->text) > strlen(text))
        at = &(*at)->next;
    if (*at && strcmp((*at)->text, text) == 0)
        return;
    secret *added = PAP_NEW(all->arena, secret, 1);
    *added = (secret){pap_arena_printf(all->arena, "%s", text), stand_in, *at};
    *at = added;
}

static void hide_key(secrets *all, const pap_public_key *key)
{
    hide(all, pap_public_key_text(key).text, "(withheld)");
}

static void hide_entries(secrets *all, const pap_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        const pap_statement *statement = &entries->items[i]->statement;
        hide(all, pap_arena_printf(all->arena, "%.10s", entries->items[i]->time.text), "(a date)");
        hide_key(all, &statement->key);
        if (statement->kind == PAP_KIND_ROTATE)
            hide_key(all, &statement->recipient);
        for (size_t k = 0; k < statement->authors.count; k++)
            hide_key(all, &statement->authors.items[k]);
        if (statement->kind == PAP_KIND_REVOKE && statement->reason) {
            char *reason = pap_arena_printf(all->arena, ": %s.", statement->reason);
            hide(all, pap_one_line(reason), ".");
        }
    }
}

static secrets gather(const pap_verification *verification, pap_arena *arena)
{
    const pap_verify_request *request = verification->request;
    const pap_history *history = verification->verdict->history;
    secrets all = {.arena = arena};
    hide(&all, request->record->head.key.name, "(withheld)");
    hide(&all, pap_arena_printf(arena, "%.10s", request->record->head.time.text), "(a date)");
    hide(&all, request->registry ? pap_client_location(request->registry) : NULL, "(withheld)");
    hide(&all, request->claims ? request->claims->source : NULL, "the claims");
    for (size_t i = 0; i < request->record->head.sibling_count; i++)
        hide(&all,
             pap_arena_printf(arena, "%.12s",
                              pap_digest_hex(&request->record->head.siblings[i]).text),
             "(withheld)");
    hide_entries(&all, &request->record->study.entries);
    hide_entries(&all, &request->record->study.key_entries);
    for (size_t i = 0; history && i < history->version_count; i++)
        for (size_t k = 0; k < history->versions[i].plan->file_count; k++)
            hide(&all, history->versions[i].plan->files[k].name, "(a file of the plan)");
    return all;
}

static bool is_joined(char a, char b)
{
    return (isalnum((unsigned char)a) || a == '_') && (isalnum((unsigned char)b) || b == '_');
}

static const char *blinded(pap_arena *arena, const secrets *all, const char *text, size_t size)
{
    pap_buffer out = {0};
    for (size_t at = 0; at < size;) {
        const secret *s = all->first;
        for (; s; s = s->next) {
            const size_t end = text[at] == *s->text ? at + strlen(s->text) : size + 1;
            if (end <= size && memcmp(text + at, s->text, end - at) == 0 &&
                !(at && is_joined(text[at - 1], text[at])) && !is_joined(text[end - 1], text[end]))
                break;
        }
        pap_buffer_add(&out, s ? s->stand_in : text + at, s ? strlen(s->stand_in) : 1);
        at += s ? strlen(s->text) : 1;
    }
    const char *copy = pap_arena_printf(arena, "%s", pap_buffer_text(&out));
    pap_buffer_free(&out);
    return copy;
}

static void blind_check(pap_arena *arena, const secrets *all, pap_check *check)
{
    pap_check blind = {.id = check->id};
    pap_grade grade = PAP_CHECK_FAIL;
    for (size_t at = 0, size; at < check->detail.size; at += size + 1) {
        while (at >= check->ends[grade])
            grade--;
        size = strcspn(check->detail.data + at, "\n");
        pap_check_say(&blind, grade, "%s", blinded(arena, all, check->detail.data + at, size));
    }
    pap_buffer_free(&check->detail);
    *check = blind;
}

void pap_verdict_blind(const pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    pap_arena scratch = {0};
    const secrets all = gather(verification, &scratch);
    for (size_t i = 0; i < verdict->check_count; i++)
        blind_check(&scratch, &all, &verdict->checks[i]);
    for (pap_reason *r = verdict->reasons; r < verdict->reasons + verdict->reason_count; r++)
        r->sentence = blinded(&verdict->arena, &all, r->sentence, strlen(r->sentence));
    pap_arena_free(&scratch);
}
