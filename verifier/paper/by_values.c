/* Finding planned results by their numbers. Labels only choose among equals. */
#include "verifier/paper/matcher.h"

#include <math.h>

void pap_matcher_give(pap_matcher *matcher, size_t result, size_t hypothesis)
{
    pap_candidate *c = &matcher->candidates[result];
    size_t *counts = c->printed.table ? matcher->in_tables : matcher->in_text;
    if (matcher->matches[result].status == PAP_FOUND)
        counts[c->hypothesis]--;
    c->hypothesis = hypothesis;
    matcher->matches[result].status = hypothesis == PAP_NO_HYPOTHESIS ? PAP_NO_RESULT : PAP_FOUND;
    if (hypothesis != PAP_NO_HYPOTHESIS)
        counts[hypothesis]++;
}

static pap_printed_result with_error_as(pap_printed_result printed, pap_claim_field field)
{
    if (!printed.error_unsaid || field == PAP_CLAIM_SE || pap_result_prints(&printed, field))
        return printed;
    printed.own.numbers[field] = printed.own.numbers[PAP_CLAIM_SE];
    printed.own.cells[field] = printed.own.cells[PAP_CLAIM_SE];
    printed.own.numbers[PAP_CLAIM_SE] = (pap_printed){0};
    printed.test = field == PAP_CLAIM_STATISTIC ? PAP_Q_T : printed.test;
    return printed;
}

static size_t count_matches(const pap_matcher *matcher, size_t first, size_t end,
                            pap_claim_field error_as)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (!matcher->candidates[i].printed.error_unsaid)
            continue;
        const pap_printed_result printed = with_error_as(matcher->candidates[i].printed, error_as);
        bool found = false;
        for (size_t h = 0; !found && h < matcher->plan->hypothesis_count; h++) {
            const pap_value_fit fit = pap_fit_values(&matcher->planned, h, &printed);
            found = fit.closeness == PAP_FITS && fit.digits >= PAP_DIGITS_BEYOND_CHANCE;
        }
        count += found;
    }
    return count;
}

/* Brackets that no note explains hold errors, unless none does and several hold t or p. */
static void settle_brackets(pap_matcher *matcher, size_t first, size_t end)
{
    static const pap_claim_field others[] = {PAP_CLAIM_STATISTIC, PAP_CLAIM_P};
    if (count_matches(matcher, first, end, PAP_CLAIM_SE))
        return;
    for (size_t k = 0; k < PAP_COUNT(others); k++)
        if (count_matches(matcher, first, end, others[k]) > 1) {
            for (pap_candidate *c = matcher->candidates + first; c < matcher->candidates + end; c++)
                c->printed = with_error_as(c->printed, others[k]);
            return;
        }
}

/* A lone estimate is a result only where the plan gives no more, as for a median. A lone bound on p
 * in a sentence is too common to report anything that has an estimate. */
static bool may_report(const pap_matcher *matcher, const pap_printed_result *printed, size_t h)
{
    const pap_printed *numbers = printed->own.numbers;
    const double *planned = matcher->planned.numbers[h];
    if (printed->kind != PAP_PRINTS_PERHAPS)
        return true;
    if (numbers[PAP_CLAIM_ESTIMATE].text)
        return !printed->table || isnan(planned[PAP_CLAIM_SE]);
    return printed->table || numbers[PAP_CLAIM_P].relation == PAP_PRINTED_EQUAL ||
           isnan(planned[PAP_CLAIM_ESTIMATE]);
}

typedef struct {
    size_t hypothesis;
    pap_value_fit fit;
    unsigned merit; /* 0 for none */
} choice;

/* `short_ones` takes those that may be chance, if nothing speaks against them. */
static choice choose(const pap_matcher *matcher, const pap_candidate *c,
                     const pap_printed_result *printed, bool short_ones)
{
    enum { NAMED = 16, HOLDS = 8, NAMED_BEST = 4, NEW = 2 };
    choice best = {.hypothesis = PAP_NO_HYPOTHESIS};
    for (size_t h = 0; h < matcher->plan->hypothesis_count; h++) {
        const pap_value_fit fit = pap_fit_values(&matcher->planned, h, printed);
        if (fit.closeness != PAP_FITS || !may_report(matcher, printed, h))
            continue;
        const bool named = pap_naming_has(&c->named, h), given = matcher->in_tables[h];
        /* A sentence restates a table's result in fewer digits. */
        const bool restates =
            given && !printed->table && fit.digits + 1 >= PAP_DIGITS_BEYOND_CHANCE &&
            printed->kind == PAP_PRINTS_EFFECT && !fit.failing && !pap_naming_denies(&c->named, h);
        if (!named && !restates && fit.digits < PAP_DIGITS_BEYOND_CHANCE &&
            (!short_ones || given || pap_naming_denies(&c->named, h)))
            continue;
        const unsigned merit = 1 + named * NAMED + !fit.failing * HOLDS +
                               (c->named.count == 1 && *c->named.hypotheses == h) * NAMED_BEST +
                               !given * NEW;
        if (merit > best.merit)
            best = (choice){h, fit, merit};
    }
    return best;
}

static void find(pap_matcher *matcher, size_t i, bool short_ones)
{
    pap_candidate *c = &matcher->candidates[i];
    choice best = {.hypothesis = PAP_NO_HYPOTHESIS};
    pap_printed_result printed = c->printed;
    /* The likeliest estimate comes last, and wins a tie; a test with none wins nothing. */
    for (size_t k = 0; k <= PAP_OTHER_ESTIMATES; k++) {
        const bool own = k == PAP_OTHER_ESTIMATES;
        pap_printed_result tried = c->printed;
        if (!own && !tried.other_estimates[k].text)
            continue;
        if (!own)
            tried.own.numbers[PAP_CLAIM_ESTIMATE] = tried.other_estimates[k];
        const choice next = choose(matcher, c, &tried, short_ones);
        if (next.merit >= best.merit + !pap_result_prints(&tried, PAP_CLAIM_ESTIMATE) &&
            next.merit) {
            best = next;
            printed = tried;
        }
    }
    if (!best.merit)
        return;
    c->printed = printed;
    c->fit = best.fit;
    pap_matcher_give(matcher, i, best.hypothesis);
}

static bool has_long_match(const pap_matcher *matcher, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (matcher->matches[i].status == PAP_FOUND &&
            matcher->candidates[i].fit.digits >= PAP_DIGITS_BEYOND_CHANCE)
            return true;
    return false;
}

void pap_match_values(pap_matcher *matcher)
{
    const pap_candidate *all = matcher->candidates;
    for (size_t first = 0; first < matcher->count; first = all[first].end)
        settle_brackets(matcher, first, all[first].end);
    for (size_t i = 0; i < matcher->count; i++)
        if (all[i].printed.kind != PAP_PRINTS_BARE_EFFECT)
            find(matcher, i, false);
    for (size_t first = 0; first < matcher->count; first = all[first].end) {
        const bool trusted =
            all[first].printed.table && has_long_match(matcher, first, all[first].end);
        for (size_t i = first; trusted && i < all[first].end; i++)
            if (matcher->matches[i].status != PAP_FOUND && all[i].printed.kind == PAP_PRINTS_EFFECT)
                find(matcher, i, true);
    }
    for (size_t i = 0; i < matcher->count; i++)
        if (!all[i].printed.table && all[i].printed.kind == PAP_PRINTS_EFFECT &&
            matcher->matches[i].status != PAP_FOUND)
            find(matcher, i, false);
}
