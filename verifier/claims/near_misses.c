/* The near misses that most often part a claims table from a result. Only letter case is excused.
 */
#include "verifier/claims/comparison.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *near_miss_in_p(const pap_result *result, size_t index, const pap_comparison *c)
{
    const double p = c->value;
    const bool two_sided = result->plan->hypotheses[index].alternative == PAP_TWO_SIDED;
    if (pap_printed_holds(c->number,
                          pap_ruling_on(result->plan, result->decisions, index).adjusted_p))
        return " It matches the adjusted p, which belongs under adjusted_p.";
    if (two_sided && pap_printed_holds(c->number, p / 2))
        return " It matches a one-sided p, and the plan's is two-sided.";
    if (!two_sided && pap_printed_holds(c->number, 2 * fmin(p, 1 - p)))
        return " It matches a two-sided p, and the plan's is one-sided.";
    return "";
}

static const char *near_miss_in_effect(const pap_comparison *c)
{
    const double scale = c->number->scale;
    if (pap_printed_holds(c->number, -c->value))
        return " Only the sign differs.";
    if (scale == 1 && pap_printed_holds(c->number, 100 * c->value))
        return " It is 100 times that: for percentage points, put 100 under scale.";
    if (scale == 100 && pap_printed_holds(c->number, c->value / 100))
        return " It matches unscaled: if the outcome is in percent already, put 1 under scale.";
    if (pap_printed_holds(c->number, 1000 * c->value) && strchr(c->printed, ','))
        return " Its comma was read as marking thousands: write a decimal point.";
    if (scale == 1 && c->number->value != 0 && pap_printed_holds(c->number, c->value / 1000))
        return " If the paper counts in thousands, put 0.001 under scale.";
    return "";
}

const char *pap_near_miss_words(const pap_result *result, const pap_comparison *c)
{
    const pap_hypothesis *h = pap_plan_hypothesis(result->plan, c->claim->id);
    if (!h || !c->number || c->number->relation != PAP_PRINTED_EQUAL)
        return "";
    const size_t index = (size_t)(h - result->plan->hypotheses);
    const pap_finding *finding = &result->findings[index];
    switch ((pap_claim_field)(c->number - c->claim->numbers)) {
    case PAP_CLAIM_P:
        return near_miss_in_p(result, index, c);
    case PAP_CLAIM_ADJUSTED_P:
        return pap_printed_holds(c->number, finding->p) ? " It matches the unadjusted p." : "";
    case PAP_CLAIM_N:
        return pap_printed_holds(c->number,
                                 c->value + (double)pap_json_count(finding->details, "missing"))
                   ? " It counts the rows that lack the outcome."
                   : "";
    case PAP_CLAIM_ESTIMATE:
        return json_object_get(finding->details, "bounds")
                   ? " Lee's bounds belong under bound_low and bound_high."
                   : near_miss_in_effect(c);
    case PAP_CLAIM_SE:
        if (pap_printed_holds(c->number, fabs(finding->estimate / finding->se) / c->number->scale))
            return " It matches the t statistic.";
        return near_miss_in_effect(c);
    default:
        return near_miss_in_effect(c);
    }
}

const char *pap_id_advice(pap_arena *arena, const pap_plan *plan, const char *id)
{
    pap_names ids = {0}, with_outcome = {0};
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        pap_names_add(arena, &ids, h->id);
        if (h->kind == PAP_HYPOTHESIS_EFFECT && strcasecmp(h->model->outcome, id) == 0 &&
            strcasecmp(h->id, id) != 0)
            pap_names_add(arena, &with_outcome, h->id);
    }
    for (size_t i = 0; i < plan->test_count; i++)
        pap_names_add(arena, &ids, plan->tests[i].id);
    for (size_t i = 0; i < plan->summary_count; i++)
        pap_names_add(arena, &ids, plan->summaries[i].id);
    if (with_outcome.count)
        return pap_arena_printf(arena, "It is an outcome; give its hypothesis's id: %s.",
                                pap_names_join(arena, &with_outcome));
    return pap_names_advice(arena, &ids, id);
}

static const char *respelled(const pap_names *known, const char *id)
{
    const char *match = NULL;
    for (size_t i = 0; i < known->count; i++)
        if (strcasecmp(known->items[i], id) == 0) {
            if (match)
                return id;
            match = known->items[i];
        }
    return match ? match : id;
}

const pap_claims *pap_claims_respelled(pap_arena *arena, const pap_claims *claims,
                                       const pap_history *history)
{
    pap_names known = {0};
    for (size_t v = 0; v < history->version_count; v++) {
        const pap_plan *plan = history->versions[v].plan;
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            pap_names_add(arena, &known, plan->hypotheses[i].id);
        for (size_t i = 0; i < plan->test_count; i++)
            pap_names_add(arena, &known, plan->tests[i].id);
        for (size_t i = 0; i < plan->summary_count; i++)
            pap_names_add(arena, &known, plan->summaries[i].id);
    }
    pap_claims *copy = PAP_NEW(arena, pap_claims, 1);
    *copy = (pap_claims){.source = claims->source,
                         .rows = PAP_NEW(arena, pap_claim, claims->count),
                         .count = claims->count,
                         .excused = claims->excused};
    for (size_t i = 0; i < claims->count; i++) {
        copy->rows[i] = claims->rows[i];
        copy->rows[i].id = respelled(&known, claims->rows[i].id);
    }
    return copy;
}
