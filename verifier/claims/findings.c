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

bool pap_ratio_looks_significant(const pap_printed *estimate, const pap_printed *se, double null)
{
    /* The margin keeps 0.6 (0.3) at twice, whatever binary fractions make of it. */
    return estimate->text && se->text && unscaled(estimate) != null &&
           fabs(unscaled(estimate) - null) >= (2 - 1e-9) * unscaled(se);
}

bool pap_claim_is_finding(const pap_claim *claim, double null)
{
    const pap_printed *numbers = claim->numbers;
    const pap_printed *low = &numbers[PAP_CLAIM_CI_LOW], *high = &numbers[PAP_CLAIM_CI_HIGH];
    return !claim->exploratory &&
           (claim->reject == PAP_CLAIM_YES || claim->stars ||
            pap_p_looks_significant(&numbers[PAP_CLAIM_P]) ||
            pap_p_looks_significant(&numbers[PAP_CLAIM_ADJUSTED_P]) ||
            (low->text && unscaled(low) > null) || (high->text && unscaled(high) < null) ||
            pap_ratio_looks_significant(&numbers[PAP_CLAIM_ESTIMATE], &numbers[PAP_CLAIM_SE],
                                        null));
}

static void claim_by(const pap_claim *row, pap_claimed *claimed)
{
    claimed->finding = true;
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
        if (h) {
            const size_t i = (size_t)(h - plan->hypotheses);
            if (pap_claim_is_finding(row, h->null) ||
                (!row->exploratory && !row->numbers[PAP_CLAIM_SE].text && errors[i] &&
                 pap_ratio_looks_significant(&row->numbers[PAP_CLAIM_ESTIMATE], errors[i],
                                             h->null)))
                claim_by(row, &verdict->claimed[i]);
        } else if (test && pap_claim_is_finding(row, 0)) {
            claim_by(row, &verdict->claimed_tests[test - plan->tests]);
        }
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
            member->finding = true;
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
            verdict->claimed_tests[t] = (pap_claimed){.finding = true, .unlabelled = true};
        if (verdict->claimed_tests[t].finding)
            pass_to_members(report, t, !claims, verdict);
    }
}
