/* What a reader makes of the printed numbers, beside what the plan gives. */
#include "verifier/claims/paper.h"

#include <math.h>

#include "estimators/inference.h"

const char *pap_claim_place(const pap_verification *verification, const pap_claim *claim)
{
    if (verification->request->anonymous)
        return claim->location ? claim->location : "The paper";
    return claim->location
               ? pap_arena_printf(verification->arena, "%s (%s)", claim->cell, claim->location)
               : claim->cell;
}

/* The scales on which each hypothesis's estimate is printed, and a row that prints it alone. */
typedef struct {
    pap_names scales;
    const pap_claim *alone;
} estimates;

static const char *scale_name(pap_arena *arena, const pap_printed *printed)
{
    return pap_arena_printf(arena, "%g", printed->scale);
}

static bool speaks_for_itself(const pap_claim *claim)
{
    return claim->exploratory || claim->reject == PAP_CLAIM_NO ||
           claim->numbers[PAP_CLAIM_P].text || claim->numbers[PAP_CLAIM_ADJUSTED_P].text;
}

static void judge_error(pap_verification *verification, const pap_claim *claim, size_t index,
                        const estimates *printed, pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    const pap_hypothesis *h = &result->plan->hypotheses[index];
    const pap_finding *finding = &result->findings[index];
    const pap_printed *se = &claim->numbers[PAP_CLAIM_SE];
    const pap_claim *beside = claim->numbers[PAP_CLAIM_ESTIMATE].text ? claim : printed->alone;
    if (printed->scales.count &&
        !pap_names_has(&printed->scales, scale_name(verification->arena, se))) {
        pap_reason_say(verification, check, PAP_CHECK_FAIL,
                       "Ask the authors to print the estimate and its error in one unit.",
                       "%s: the error of \"%s\" is on the scale %g, and its estimate only on %s.",
                       pap_claim_place(verification, claim), claim->id, se->scale,
                       pap_names_join(verification->arena, &printed->scales));
        return;
    }
    if (!beside || speaks_for_itself(claim) || speaks_for_itself(beside))
        return;
    const pap_printed *estimate = &beside->numbers[PAP_CLAIM_ESTIMATE];
    if (pap_printed_holds(estimate, finding->estimate) && pap_printed_holds(se, finding->se) &&
        pap_ratio_looks_significant(h, estimate, se) &&
        pap_errors_from_null(h, finding->estimate, finding->se) < 2 &&
        !(finding->p < PAP_CUSTOMARY_LEVEL))
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors to print another digit, or the p-value.",
                       "%s: rounded to %s and %s, \"%s\" looks significant; another digit would "
                       "show that it is not: %s.",
                       pap_claim_place(verification, claim), estimate->text, se->text, claim->id,
                       pap_finding_words(verification->arena, finding));
}

/* For a finding that is not significant: whether its standard error may say that it is. */
static bool error_misleads(const pap_hypothesis *h, const pap_finding *finding)
{
    const bool contrary = h->alternative != PAP_TWO_SIDED && finding->p > 0.5;
    return finding->usual.replaced ? finding->usual.p < PAP_CUSTOMARY_LEVEL
                                   : pap_hypothesis_is_randomized(h) && !contrary;
}

/* A row with no p, stars or decision leaves the reader to judge by its error or its interval. */
static void judge_bare_row(pap_verification *verification, const pap_claim *claim, size_t index,
                           const estimates *printed, pap_check *check)
{
    const pap_hypothesis *h = &verification->verdict->plan->hypotheses[index];
    const pap_finding *finding = &verification->verdict->result->findings[index];
    if (speaks_for_itself(claim) || claim->stars || claim->reject == PAP_CLAIM_YES ||
        h->equivalence || isnan(finding->p) || finding->p < PAP_CUSTOMARY_LEVEL)
        return;
    const pap_claim *beside = claim->numbers[PAP_CLAIM_ESTIMATE].text ? claim : printed->alone;
    const bool by_error = pap_statistic_looks_significant(claim) ||
                          (beside && !beside->stars &&
                           pap_ratio_looks_significant(h, &beside->numbers[PAP_CLAIM_ESTIMATE],
                                                       &claim->numbers[PAP_CLAIM_SE]));
    const bool by_interval = pap_interval_looks_significant(claim, h);
    const double highest = pap_highest_level(verification);
    const bool lax = 2 * pap_hypothesis_tail(h) > highest + 1e-9 && finding->p > highest;
    if ((by_error && error_misleads(h, finding)) ||
        (by_interval && (lax || (pap_hypothesis_is_randomized(h) && error_misleads(h, finding)))))
        pap_reason_say(
            verification, check, PAP_CHECK_UNPROVEN,
            "Ask the authors to print the p-value, or to say that it is not significant.",
            "%s: by its %s, \"%s\" looks significant, but the plan's p is %.2g.",
            pap_claim_place(verification, claim), by_error ? "standard error" : "interval",
            claim->id, finding->p);
}

void pap_judge_appearance(pap_verification *verification, pap_check *check)
{
    const pap_claims *claims = verification->request->claims;
    const pap_plan *plan = verification->verdict->plan;
    estimates *printed = PAP_NEW(verification->arena, estimates, plan->hypothesis_count);
    for (const pap_claim *claim = claims->rows; claim < claims->rows + claims->count; claim++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, claim->id);
        const pap_printed *estimate = &claim->numbers[PAP_CLAIM_ESTIMATE];
        if (!h || !estimate->text)
            continue;
        estimates *own = &printed[h - plan->hypotheses];
        pap_names_add(verification->arena, &own->scales, scale_name(verification->arena, estimate));
        if (!claim->numbers[PAP_CLAIM_SE].text && !speaks_for_itself(claim))
            own->alone = claim;
    }
    for (const pap_claim *claim = claims->rows; claim < claims->rows + claims->count; claim++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, claim->id);
        if (!h)
            continue;
        const size_t index = (size_t)(h - plan->hypotheses);
        if (claim->numbers[PAP_CLAIM_SE].text)
            judge_error(verification, claim, index, &printed[index], check);
        judge_bare_row(verification, claim, index, &printed[index], check);
    }
}

static int side(double value, double threshold)
{
    return (value > threshold) - (value < threshold);
}

static bool crosses_a_level(double printed, double planned)
{
    for (unsigned stars = 1; stars <= PAP_MOST_STARS; stars++)
        if ((printed < pap_level_of_stars(stars)) != (planned < pap_level_of_stars(stars)))
            return true;
    return false;
}

bool pap_is_last_digit(const pap_result *result, const pap_comparison *c)
{
    const pap_printed *number = c->number;
    if (c->grade != PAP_CHECK_FAIL || !number || number->relation != PAP_PRINTED_EQUAL)
        return false;
    const double printed = number->value / number->scale;
    /* Half a unit is the rounding itself. */
    if (!(fabs(printed - c->value) <= 3 * pap_printed_slack(number)) || printed * c->value < 0)
        return false;
    const pap_claim_field field = (pap_claim_field)(number - c->claim->numbers);
    if (pap_claim_field_kind(field) == PAP_FIELD_PROBABILITY)
        return !crosses_a_level(printed, c->value);
    const pap_hypothesis *h = pap_plan_hypothesis(result->plan, c->claim->id);
    if (!h)
        return true;
    if (pap_field_is_limit(field))
        return side(printed, pap_printed_null(h)) == side(c->value, pap_printed_null(h));
    const pap_printed *estimate = &c->claim->numbers[PAP_CLAIM_ESTIMATE];
    const pap_printed *se = &c->claim->numbers[PAP_CLAIM_SE];
    const pap_finding *finding = &result->findings[h - result->plan->hypotheses];
    return (number != estimate && number != se) || !estimate->text || !se->text ||
           pap_ratio_looks_significant(h, estimate, se) ==
               (pap_errors_from_null(h, finding->estimate, finding->se) >= 2);
}
