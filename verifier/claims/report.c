/* A result as a paper reports it, and what its tests then say. */
#include "verifier/claims/comparison.h"

#include <math.h>

size_t pap_test_place(const pap_test *test, size_t hypothesis)
{
    size_t place = 0;
    while (place < test->count && test->of[place] != hypothesis)
        place++;
    return place;
}

pap_stance pap_stance_on(const pap_result *result, const pap_test *only, size_t hypothesis)
{
    const pap_plan *plan = result->plan;
    const pap_test *first = only ? only : plan->tests;
    pap_stance most = PAP_ACCEPTS;
    for (const pap_test *test = first; test < first + (only ? 1 : plan->test_count); test++) {
        const pap_decision *decision = &result->decisions[test - plan->tests];
        const size_t place = pap_test_place(test, hypothesis);
        if (place == test->count)
            continue;
        const bool joint = pap_decision_is_joint(test, decision);
        if (decision->rejected[place] || (joint && test->count == 1))
            return PAP_REJECTS_IT;
        most = joint ? PAP_REJECTS_JOINTLY : most;
    }
    return most;
}

bool pap_history_knows(const pap_history *history, const char *id)
{
    for (size_t i = 0; i < history->version_count; i++)
        if (pap_plan_hypothesis(history->versions[i].plan, id) ||
            pap_plan_summary(history->versions[i].plan, id) ||
            pap_plan_test(history->versions[i].plan, id))
            return true;
    return false;
}

/* A row with no number accounts for a hypothesis that has none to give. */
static void mark_omitted(const pap_claims *claims, const pap_result *result, bool *omitted)
{
    const pap_plan *plan = result->plan;
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        omitted[i] = result->findings[i].status != PAP_PENDING;
    for (const pap_claim *claim = claims->rows; claim < claims->rows + claims->count; claim++) {
        const pap_hypothesis *h = pap_plan_hypothesis(plan, claim->id);
        if (h && (!claim->empty || claim->elsewhere ||
                  result->findings[h - plan->hypotheses].status != PAP_REPORTED))
            omitted[h - plan->hypotheses] = false;
    }
}

pap_report pap_report_open(pap_arena *arena, const pap_claims *claims, const pap_result *result)
{
    const size_t count = result->plan->hypothesis_count;
    bool *omitted = PAP_NEW(arena, bool, count), hides = false;
    if (claims)
        mark_omitted(claims, result, omitted);
    for (size_t i = 0; i < count; i++)
        hides = hides || (omitted[i] && result->findings[i].status == PAP_REPORTED);
    return (pap_report){.result = result,
                        .omitted = omitted,
                        .decisions = hides ? pap_decisions_without(arena, result, omitted)
                                           : result->decisions,
                        .conclusions = pap_conclusions_of(arena, result, hides ? omitted : NULL),
                        .arena = arena};
}

void pap_report_close(pap_report *report)
{
    if (report->decisions != report->result->decisions)
        pap_decisions_free(report->decisions, report->result->plan->test_count);
}

const char *pap_id_with_p(const pap_report *report, size_t hypothesis)
{
    const char *id = report->result->plan->hypotheses[hypothesis].id;
    const double p = report->result->findings[hypothesis].p;
    return isnan(p) ? id : pap_arena_printf(report->arena, "%s (unadjusted p %.2g)", id, p);
}
