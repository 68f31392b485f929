/* What labels say against the numbers: swaps, results that differ, and those never planned. */
#include "verifier/paper/matcher.h"

/* Of one table's results that are found, how many its labels name rightly, and how many not. */
typedef struct {
    size_t right, wrong;
} record;

static bool is_found(const pap_matcher *matcher, size_t i)
{
    return matcher->matches[i].status == PAP_FOUND;
}

/* The one hypothesis that a found result's labels name in place of its own, if there is one. */
static size_t named_instead(const pap_matcher *matcher, size_t i)
{
    const pap_candidate *c = &matcher->candidates[i];
    return is_found(matcher, i) && c->named.count == 1 &&
                   pap_naming_denies(&c->named, c->hypothesis)
               ? *c->named.hypotheses
               : PAP_NO_HYPOTHESIS;
}

static void differ(pap_matcher *matcher, size_t i, size_t hypothesis, pap_difference difference,
                   bool certain)
{
    pap_candidate *c = &matcher->candidates[i];
    pap_match *match = &matcher->matches[i];
    if (difference == PAP_DIFFERS_BY_SWAP)
        match->numbers_of = matcher->plan->hypotheses[c->hypothesis].id;
    pap_matcher_give(matcher, i, PAP_NO_HYPOTHESIS);
    c->hypothesis = hypothesis;
    c->fit = pap_fit_values(&matcher->planned, hypothesis, &c->printed);
    match->status = PAP_DIFFERS;
    match->difference = difference;
    match->refutes = certain && !c->printed.recognised &&
                     matcher->planned.report.result->findings[hypothesis].status == PAP_REPORTED;
}

/* Results that have each other's labels, two or more in a ring. */
static void find_swaps(pap_matcher *matcher)
{
    const size_t hypotheses = matcher->plan->hypothesis_count;
    size_t *next = PAP_NEW(&matcher->scratch, size_t, hypotheses);
    for (size_t h = 0; h < hypotheses; h++)
        next[h] = PAP_NO_HYPOTHESIS;
    for (size_t i = 0; i < matcher->count; i++)
        if (named_instead(matcher, i) != PAP_NO_HYPOTHESIS)
            next[matcher->candidates[i].hypothesis] = named_instead(matcher, i);
    for (size_t i = 0; i < matcher->count; i++) {
        const size_t named = named_instead(matcher, i), own = matcher->candidates[i].hypothesis;
        size_t at = named;
        for (size_t step = 0; at != PAP_NO_HYPOTHESIS && at != own && step < hypotheses; step++)
            at = next[at];
        if (named != PAP_NO_HYPOTHESIS && at == own)
            differ(matcher, i, named, PAP_DIFFERS_BY_SWAP, true);
    }
}

static record record_of(const pap_matcher *matcher, size_t first, size_t end)
{
    record labels = {0};
    for (size_t i = first; i < end; i++) {
        const pap_candidate *c = &matcher->candidates[i];
        if (is_found(matcher, i) && c->printed.table)
            *(pap_naming_has(&c->named, c->hypothesis) ? &labels.right : &labels.wrong) += 1;
    }
    return labels;
}

/* Labels that two results of a table share are not certain, since one of them is right. */
static bool table_gives(const pap_matcher *matcher, const pap_candidate *c, size_t hypothesis)
{
    for (size_t i = c->first; i < c->end; i++)
        if (is_found(matcher, i) && matcher->candidates[i].hypothesis == hypothesis)
            return true;
    return false;
}

/* A result with another hypothesis's numbers, in a table whose other labels are all right. */
static void find_mislabelled(pap_matcher *matcher, size_t first, size_t end)
{
    const record labels = record_of(matcher, first, end);
    for (size_t i = first; labels.right && labels.wrong == 1 && i < end; i++) {
        const pap_candidate *c = &matcher->candidates[i];
        const size_t named = named_instead(matcher, i);
        if (named == PAP_NO_HYPOTHESIS || !c->named.firm || table_gives(matcher, c, named))
            continue;
        const bool slip =
            pap_fit_values(&matcher->planned, named, &c->printed).closeness == PAP_FITS_BUT_A_UNIT;
        differ(matcher, i, named, slip ? PAP_DIFFERS_BY_DIGIT : PAP_DIFFERS_BY_SWAP, true);
    }
}

/* A sentence that speaks of one hypothesis, and has another's numbers. */
static void find_misattributed(pap_matcher *matcher, size_t i)
{
    const pap_candidate *c = &matcher->candidates[i];
    const size_t named = named_instead(matcher, i);
    if (named != PAP_NO_HYPOTHESIS && c->named.close &&
        pap_result_prints(&c->printed, PAP_CLAIM_ESTIMATE) &&
        !isnan(matcher->planned.numbers[named][PAP_CLAIM_ESTIMATE]) &&
        !pap_label_favours(&matcher->lexicon, c->printed.row, c->hypothesis, named))
        differ(matcher, i, named, PAP_DIFFERS_BY_SWAP, false);
}

static void find_opposed(pap_matcher *matcher, size_t i)
{
    const pap_candidate *c = &matcher->candidates[i];
    const char *label = pap_result_label(&matcher->scratch, &c->printed);
    if (pap_label_opposes(&matcher->lexicon, label, c->hypothesis))
        differ(matcher, i, c->hypothesis, PAP_DIFFERS_BY_OPPOSITE, false);
}

/* The named hypothesis that has all of a result's numbers but its estimate. */
static size_t owner_of_the_rest(const pap_matcher *matcher, const pap_candidate *c)
{
    pap_printed_result rest = c->printed;
    rest.own.numbers[PAP_CLAIM_ESTIMATE] = (pap_printed){0};
    for (size_t h = 0; h < matcher->plan->hypothesis_count; h++) {
        if (!pap_naming_has(&c->named, h))
            continue;
        const pap_value_fit fit = pap_fit_values(&matcher->planned, h, &rest);
        if (fit.closeness == PAP_FITS && !fit.failing && fit.digits >= PAP_DIGITS_BEYOND_CHANCE)
            return h;
    }
    return PAP_NO_HYPOTHESIS;
}

/* An effect that is no hypothesis's by its estimate or by its labels alone. */
static void judge_stray_effect(pap_matcher *matcher, size_t i)
{
    const pap_candidate *c = &matcher->candidates[i];
    const size_t owner = c->printed.caveat ? PAP_NO_HYPOTHESIS : owner_of_the_rest(matcher, c);
    if (owner != PAP_NO_HYPOTHESIS)
        differ(matcher, i, owner, PAP_DIFFERS_BY_LABELS, false);
    else
        matcher->matches[i].status = PAP_UNPLANNED;
}

/* A p alone in a sentence, which claims more than the hypothesis that it names has. */
static bool overstates(const pap_matcher *matcher, const pap_candidate *c)
{
    const pap_printed *p = &c->printed.own.numbers[PAP_CLAIM_P];
    return p->text && p->relation != PAP_PRINTED_ABOVE && p->value <= 0.05 && c->named.close &&
           !pap_fit_values(&matcher->planned, *c->named.hypotheses, &c->printed).closeness;
}

static bool is_given(const pap_matcher *matcher, const pap_candidate *c, size_t hypothesis)
{
    return matcher->in_tables[hypothesis] || (!c->printed.table && matcher->in_text[hypothesis]);
}

/* The hypothesis that the result would be, but for a last digit. The fewer its digits, the more
 * else must speak for it. */
static size_t near_miss(const pap_matcher *matcher, const pap_candidate *c, const record *labels)
{
    for (size_t h = 0; h < matcher->plan->hypothesis_count; h++) {
        if (is_given(matcher, c, h))
            continue;
        const pap_value_fit fit = pap_fit_values(&matcher->planned, h, &c->printed);
        const bool unit = fit.closeness == PAP_FITS_BUT_A_UNIT;
        const bool supported = pap_naming_has(&c->named, h) ||
                               (labels->right + labels->wrong && !pap_naming_denies(&c->named, h));
        const unsigned needed = !unit       ? PAP_DIGITS_BEYOND_DOUBT + 1
                                : supported ? PAP_DIGITS_BEYOND_CHANCE
                                            : PAP_DIGITS_BEYOND_DOUBT;
        if (fit.closeness && fit.digits >= needed)
            return h;
    }
    return PAP_NO_HYPOTHESIS;
}

static void judge_unmatched(pap_matcher *matcher, size_t i, const record *labels)
{
    const pap_candidate *c = &matcher->candidates[i];
    const bool effect = c->printed.kind == PAP_PRINTS_EFFECT;
    const size_t near = c->printed.caveat ? PAP_NO_HYPOTHESIS : near_miss(matcher, c, labels);
    const bool named =
        !c->printed.caveat && c->named.count == 1 && !is_given(matcher, c, *c->named.hypotheses);
    /* A p alone may be of some other test of the same outcome. */
    const bool lone_p = pap_result_is_lone_p(&c->printed);
    const bool certain = c->named.firm && labels->right && !labels->wrong && !lone_p;
    if (near != PAP_NO_HYPOTHESIS)
        differ(matcher, i, near, PAP_DIFFERS_BY_DIGIT, c->printed.table);
    else if (named && (effect || (lone_p && (c->printed.table || overstates(matcher, c)))))
        differ(matcher, i, *c->named.hypotheses, PAP_DIFFERS_BY_LABELS, certain);
    else if (effect)
        judge_stray_effect(matcher, i);
}

/* A bare number in the abstract must be the size of an effect on the outcome that it names. */
static void judge_bare(pap_matcher *matcher, size_t i)
{
    pap_candidate *c = &matcher->candidates[i];
    const pap_printed *number = &c->printed.own.numbers[PAP_CLAIM_ESTIMATE];
    if (!pap_label_names_outcome(&matcher->lexicon, c->printed.context))
        return;
    const pap_naming in_sentence =
        pap_lexicon_name(&matcher->lexicon, &matcher->scratch, c->printed.context, "");
    const pap_naming *const tried[] = {&c->named, &in_sentence};
    matcher->matches[i].status = PAP_UNPLANNED;
    for (size_t k = 0; k < PAP_COUNT(tried); k++)
        for (size_t n = 0; n < (tried[k]->count ? tried[k]->count : tried[k]->allowed); n++)
            if (pap_fits_in_size(&matcher->planned, tried[k]->hypotheses[n], number)) {
                matcher->matches[i].status = PAP_FOUND;
                c->hypothesis = tried[k]->hypotheses[n];
                return;
            }
}

void pap_match_labels(pap_matcher *matcher)
{
    const pap_candidate *all = matcher->candidates;
    find_swaps(matcher);
    for (size_t first = 0; first < matcher->count; first = all[first].end)
        find_mislabelled(matcher, first, all[first].end);
    for (size_t first = 0; first < matcher->count; first = all[first].end) {
        const record labels = record_of(matcher, first, all[first].end);
        for (size_t i = first; i < all[first].end; i++)
            if (all[i].printed.kind == PAP_PRINTS_BARE_EFFECT)
                judge_bare(matcher, i);
            else if (is_found(matcher, i) && all[i].printed.table)
                find_opposed(matcher, i);
            else if (is_found(matcher, i))
                find_misattributed(matcher, i);
            else if (!matcher->matches[i].status && !all[i].aside)
                judge_unmatched(matcher, i, &labels);
    }
}
