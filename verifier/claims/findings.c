#include "verifier/claims/findings.h"

#include <math.h>

static double unscaled(const pap_printed *printed)
{
    return printed->value / printed->scale;
}

bool pap_p_looks_significant(const pap_printed *p)
{
    return p->text && p->relation != PAP_PRINTED_ABOVE &&
           (unscaled(p) < PAP_CUSTOMARY_LEVEL ||
            (unscaled(p) == PAP_CUSTOMARY_LEVEL && p->relation == PAP_PRINTED_BELOW));
}

double pap_level_of_stars(unsigned stars)
{
    return stars >= PAP_MOST_STARS ? 0.01 : stars == 2 ? 0.05 : 0.10;
}

double pap_printed_null(const pap_hypothesis *hypothesis)
{
    return hypothesis->term.exponentiate ? exp(hypothesis->null) : hypothesis->null;
}

double pap_errors_from_null(const pap_hypothesis *hypothesis, double estimate, double se)
{
    return fabs((hypothesis->term.exponentiate ? log(estimate) : estimate) - hypothesis->null) / se;
}

bool pap_ratio_looks_significant(const pap_hypothesis *hypothesis, const pap_printed *estimate,
                                 const pap_printed *se)
{
    /* The margin keeps 0.6 (0.3) at twice, whatever binary fractions make of it. */
    return estimate->text && se->text &&
           pap_errors_from_null(hypothesis, unscaled(estimate), unscaled(se)) >= 2 - 1e-9;
}

static bool claims_rejection(const pap_claim *claim)
{
    const pap_printed *adjusted = &claim->numbers[PAP_CLAIM_ADJUSTED_P];
    return claim->reject == PAP_CLAIM_YES || adjusted->stars || pap_p_looks_significant(adjusted);
}

bool pap_statistic_looks_significant(const pap_claim *claim)
{
    const pap_printed *statistic = &claim->numbers[PAP_CLAIM_STATISTIC];
    return statistic->text && !claim->numbers[PAP_CLAIM_P].text &&
           statistic->relation != PAP_PRINTED_BELOW && fabs(statistic->value) >= 2;
}

bool pap_interval_looks_significant(const pap_claim *claim, const pap_hypothesis *hypothesis)
{
    const pap_printed *low = &claim->numbers[PAP_CLAIM_CI_LOW],
                      *high = &claim->numbers[PAP_CLAIM_CI_HIGH];
    return (low->text && unscaled(low) > pap_printed_null(hypothesis)) ||
           (high->text && unscaled(high) < pap_printed_null(hypothesis));
}

/* Whether the row's numbers show significance at the customary level, with no stars needed. */
static bool shows_significance(const pap_claim *claim, const pap_hypothesis *h)
{
    const pap_printed *numbers = claim->numbers;
    return pap_statistic_looks_significant(claim) ||
           pap_p_looks_significant(&numbers[PAP_CLAIM_P]) ||
           (h &&
            (pap_interval_looks_significant(claim, h) ||
             pap_ratio_looks_significant(h, &numbers[PAP_CLAIM_ESTIMATE], &numbers[PAP_CLAIM_SE])));
}

bool pap_claim_is_finding(const pap_claim *claim, const pap_hypothesis *hypothesis)
{
    return !claim->exploratory &&
           (claims_rejection(claim) || claim->stars || shows_significance(claim, hypothesis));
}

static void claim_by(const pap_claim *row, bool significant, pap_claimed *claimed)
{
    claimed->finding = true;
    claimed->rejection = claimed->rejection || claims_rejection(row);
    claimed->significant = claimed->significant || significant || row->stars > 1;
    claimed->unlabelled = claimed->unlabelled || !row->follow_up;
    claimed->stars = row->stars > claimed->stars ? row->stars : claimed->stars;
}

/* An estimate and its error may be typed on two rows, as a table prints them. */
static const pap_printed **least_errors(pap_arena *arena, const pap_claims *claims,
                                        const pap_plan *plan)
{
    const pap_printed **least = PAP_NEW(arena, const pap_printed *, plan->hypothesis_count);
    for (const pap_claim *row = claims->rows; row < claims->rows + claims->count; row++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, row->id);
        const pap_printed *se = &row->numbers[PAP_CLAIM_SE];
        const size_t i = h ? (size_t)(h - plan->hypotheses) : 0;
        if (h && se->text && (!least[i] || unscaled(se) < unscaled(least[i])))
            least[i] = se;
    }
    return least;
}

static void gather_rows(const pap_claims *claims, pap_verdict *verdict)
{
    const pap_plan *plan = verdict->plan;
    const pap_printed **errors = least_errors(&verdict->arena, claims, plan);
    for (const pap_claim *row = claims->rows; row < claims->rows + claims->count; row++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, row->id);
        const pap_test *test = pap_plan_test(plan, row->id);
        const size_t i = h ? (size_t)(h - plan->hypotheses) : 0;
        const bool across_rows =
            h && !row->exploratory && !row->numbers[PAP_CLAIM_SE].text && errors[i] &&
            pap_ratio_looks_significant(h, &row->numbers[PAP_CLAIM_ESTIMATE], errors[i]);
        if ((h || test) && (across_rows || pap_claim_is_finding(row, h)))
            claim_by(row, across_rows || shows_significance(row, h),
                     h ? &verdict->claimed[i] : &verdict->claimed_tests[test - plan->tests]);
    }
}

/* A test's finding is that of the hypotheses which it rejects or, failing those, of them all. */
static void pass_to_members(const pap_report *report, size_t t, bool unlabelled,
                            pap_verdict *verdict)
{
    const pap_test *test = &verdict->plan->tests[t];
    const pap_decision *decision = &report->decisions[t];
    const bool all = !decision->reject || pap_decision_is_joint(test, decision);
    for (size_t i = 0; i < test->count; i++) {
        pap_claimed *member = &verdict->claimed[test->of[i]];
        if ((all || decision->rejected[i]) && !report->omitted[test->of[i]] &&
            verdict->result->findings[test->of[i]].status == PAP_REPORTED) {
            member->finding = member->rejection = true;
            member->unlabelled = member->unlabelled || unlabelled;
        }
    }
}

void pap_findings_gather(const pap_claims *claims, const pap_report *report, pap_verdict *verdict)
{
    const pap_plan *plan = verdict->plan;
    verdict->claimed = PAP_NEW(&verdict->arena, pap_claimed, plan->hypothesis_count);
    verdict->claimed_tests = PAP_NEW(&verdict->arena, pap_claimed, plan->test_count);
    if (claims)
        gather_rows(claims, verdict);
    for (size_t t = 0; t < plan->test_count; t++) {
        if (!claims && report->decisions[t].reject)
            verdict->claimed_tests[t] =
                (pap_claimed){.finding = true, .rejection = true, .unlabelled = true};
        if (verdict->claimed_tests[t].finding)
            pass_to_members(report, t, !claims, verdict);
    }
}

bool pap_is_claimed(const pap_verdict *verdict, size_t hypothesis)
{
    return verdict->claimed[hypothesis].finding &&
           verdict->standings[hypothesis] != PAP_EXPLORATORY &&
           verdict->result->findings[hypothesis].status == PAP_REPORTED;
}

pap_names pap_claimed_ids(pap_arena *arena, const pap_verdict *verdict)
{
    pap_names ids = {0};
    for (size_t i = 0; verdict->result && i < verdict->plan->hypothesis_count; i++)
        if (pap_is_claimed(verdict, i))
            pap_names_add(arena, &ids, verdict->plan->hypotheses[i].id);
    return ids;
}

/* Bounds have an interval and no p. */
static bool is_significant(const pap_hypothesis *h, const pap_finding *finding, double level)
{
    const double null = pap_printed_null(h);
    return isnan(finding->p) ? finding->ci[0] > null || finding->ci[1] < null : finding->p < level;
}

bool pap_finding_survives(const pap_verdict *verdict, size_t hypothesis, const pap_result *other)
{
    const pap_hypothesis *h = &verdict->plan->hypotheses[hypothesis];
    const pap_claimed *claimed = &verdict->claimed[hypothesis];
    const pap_finding *now = &verdict->result->findings[hypothesis];
    const pap_finding *then = &other->findings[hypothesis];
    const double level = claimed->significant ? PAP_CUSTOMARY_LEVEL
                         : claimed->stars     ? pap_level_of_stars(1)
                                              : 0;
    if (level > 0 && is_significant(h, now, level) && !is_significant(h, then, level))
        return false;
    for (size_t t = 0; claimed->rejection && t < verdict->plan->test_count; t++)
        if (pap_stance_on(verdict->result, &verdict->plan->tests[t], hypothesis) >
            pap_stance_on(other, &other->plan->tests[t], hypothesis))
            return false;
    /* A mere member of a joint test may change sides, unless it is significant itself. */
    const bool has_side =
        h->alternative == PAP_TWO_SIDED && is_significant(h, now, pap_level_of_stars(1));
    const double null = pap_printed_null(h);
    return !has_side || !((now->estimate - null) * (then->estimate - null) < 0);
}
