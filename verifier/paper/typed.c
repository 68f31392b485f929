#include "verifier/paper/typed.h"

#include <math.h>
#include <string.h>

#include "verifier/paper/fit.h"

/* Whether two roundings may be of one size, either being times 1 or 100. */
static bool agree(const pap_printed *typed, const pap_printed *printed)
{
    const double size = fabs(typed->value) / typed->scale, slack = pap_printed_slack(typed);
    const double own_slack = pap_printed_slack(printed) * printed->scale;
    return fabs(size - fabs(printed->value)) <= fmax(slack, own_slack) * (1 + 1e-9) ||
           fabs(size - fabs(printed->value) / 100) <= fmax(slack, own_slack / 100) * (1 + 1e-9);
}

/* "table 3" and "Table 3." are one place. */
static bool is_same_place(pap_arena *arena, const char *a, const char *b)
{
    return strcmp(pap_wording(arena, a), pap_wording(arena, b)) == 0;
}

/* A row with an id accounts only for the result whose estimate it gives. */
static bool has_own_row(const pap_claims *typed, const pap_match *match)
{
    const pap_printed *estimate = &match->claim->numbers[PAP_CLAIM_ESTIMATE];
    for (const pap_claim *row = typed->rows; estimate->text && row < typed->rows + typed->count;
         row++)
        if (row->exploratory && row->numbers[PAP_CLAIM_ESTIMATE].text &&
            agree(&row->numbers[PAP_CLAIM_ESTIMATE], estimate))
            return true;
    return false;
}

static void excuse(pap_arena *arena, const pap_claims *typed, pap_matching *matching)
{
    const char *place = NULL;
    bool whole = false;
    for (pap_match *m = matching->matches; m < matching->matches + matching->results.count; m++) {
        if (m->status != PAP_UNPLANNED || m->excused)
            continue;
        if (m->printed->location != place) {
            pap_arena scratch = {0};
            place = m->printed->location;
            whole = false;
            for (size_t i = 0; !whole && i < typed->excused.count; i++)
                whole = is_same_place(&scratch, typed->excused.items[i], place);
            pap_arena_free(&scratch);
        }
        m->excused = whole || has_own_row(typed, m);
        if (m->excused)
            pap_names_add(arena, &matching->excused_by_claims, place);
    }
}

static void take_marks(const pap_claims *typed, pap_claim *claim)
{
    for (const pap_claim *row = typed->rows; row < typed->rows + typed->count; row++)
        if (strcmp(row->id, claim->id) == 0) {
            claim->exploratory |= row->exploratory;
            claim->follow_up |= row->follow_up;
        }
}

const pap_claims *pap_claims_with_paper(pap_arena *arena, const pap_claims *typed,
                                        pap_matching *matching)
{
    pap_claims *all = PAP_NEW(arena, pap_claims, 1);
    if (typed) {
        *all = (pap_claims){.source = typed->source, .count = typed->count};
        excuse(arena, typed, matching);
    }
    all->rows = PAP_NEW(arena, pap_claim, all->count + matching->results.count);
    for (size_t i = 0; typed && i < typed->count; i++)
        all->rows[i] = typed->rows[i];
    for (pap_match *m = matching->matches; m < matching->matches + matching->results.count; m++) {
        if (!m->claim || (m->status != PAP_FOUND && !m->refutes))
            continue;
        all->rows[all->count] = *m->claim;
        m->claim = &all->rows[all->count++];
        if (typed)
            take_marks(typed, m->claim);
    }
    return all;
}

static void search_text(const char *text, const pap_claims *typed, pap_typography typography,
                        pap_presence *out)
{
    enum { TELLING_DIGITS = 3 };
    pap_arena scratch = {0};
    for (const pap_lexeme *at = pap_lexemes_of(&scratch, text, typography); at->kind != PAP_LEX_END;
         at++) {
        const pap_printed printed = {.value = at->value, .scale = 1, .decimals = at->decimals};
        const unsigned digits = at->kind == PAP_LEX_NUMBER ? pap_significant_digits(&printed) : 0;
        for (size_t i = 0; at->kind == PAP_LEX_NUMBER && i < typed->count; i++) {
            const pap_printed *estimate = &typed->rows[i].numbers[PAP_CLAIM_ESTIMATE];
            if (out[i] >= PAP_PRINTED_SOMEWHERE || !agree(estimate, &printed))
                continue;
            const bool same =
                fabs(estimate->value) == fabs(at->value) && estimate->decimals == at->decimals;
            if (same ||
                (digits >= TELLING_DIGITS && pap_significant_digits(estimate) >= TELLING_DIGITS))
                out[i] = PAP_PRINTED_SOMEWHERE;
            else if (digits > 1 && at->decimals > 0)
                out[i] = PAP_PRINTED_PERHAPS;
        }
    }
    pap_arena_free(&scratch);
}

pap_presence *pap_typed_presence(pap_arena *arena, const pap_claims *typed,
                                 const pap_matching *matching)
{
    const pap_paper *paper = matching->paper;
    pap_presence *out = PAP_NEW(arena, pap_presence, typed->count);
    pap_names reported = {0};
    bool sought = false;
    for (const pap_match *m = matching->matches; m < matching->matches + matching->results.count;
         m++)
        if (m->status == PAP_FOUND && m->claim)
            pap_names_add(arena, &reported, m->id);
    for (size_t i = 0; i < typed->count; i++) {
        const pap_claim *row = &typed->rows[i];
        if (!row->numbers[PAP_CLAIM_ESTIMATE].text || row->elsewhere ||
            pap_names_has(&reported, row->id))
            out[i] = PAP_PRINTED_AS_RESULT;
        sought |= !out[i];
    }
    for (size_t i = 0; sought && i < paper->passage_count; i++)
        search_text(paper->passages[i].text, typed, matching->results.typography, out);
    for (const pap_paper_table *t = paper->tables; sought && t < paper->tables + paper->table_count;
         t++)
        for (size_t i = 0; i < t->rows * t->columns; i++)
            search_text(t->cells[i].text, typed, matching->results.typography, out);
    return out;
}
