#include "mechanism/analysis/conclusion.h"

#include <string.h>

#include "mechanism/analysis/analysis.h"

const char *const pap_conclusion_words[] = {"not rejected", "rejected", "jointly rejected",
                                            "not tested",   "pending",  "undecided"};

pap_decision *pap_decisions_without(pap_arena *arena, const pap_result *result, const bool *hidden)
{
    const pap_plan *plan = result->plan;
    pap_decision *decisions = PAP_NEW(arena, pap_decision, plan->test_count);
    for (size_t i = 0; i < plan->test_count; i++) {
        decisions[i] = pap_decision_new(arena, &plan->tests[i]);
        pap_result_decide(result, &plan->tests[i], hidden, &decisions[i]);
    }
    return decisions;
}

void pap_decisions_free(pap_decision *decisions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_decref(decisions[i].details);
}

bool pap_decision_is_joint(const pap_test *test, const pap_decision *decision)
{
    bool joint = decision->reject;
    for (size_t i = 0; i < test->count; i++)
        joint = joint && !decision->rejected[i];
    return joint;
}

static void conclude_test(const pap_result *result, size_t t, const pap_decision *decision,
                          pap_conclusions *out)
{
    const pap_test *test = &result->plan->tests[t];
    const bool joint = pap_decision_is_joint(test, decision);
    bool pending = true;
    for (size_t i = 0; i < test->count; i++) {
        pap_conclusion *own = &out->hypotheses[test->of[i]];
        pending = pending && result->findings[test->of[i]].status == PAP_PENDING;
        if (decision->rejected[i] || (joint && test->count == 1))
            *own = PAP_REJECTED;
        else if (joint && *own != PAP_REJECTED)
            *own = PAP_JOINTLY_REJECTED;
        else if (*own == PAP_NOT_TESTED)
            *own = PAP_NOT_REJECTED;
    }
    out->tests[t] = decision->reject ? PAP_REJECTED : pending ? PAP_AWAITS_DATA : PAP_NOT_REJECTED;
}

static pap_conclusions conclude(pap_arena *arena, const pap_result *result,
                                const pap_decision *decisions)
{
    const pap_plan *plan = result->plan;
    pap_conclusions out = {PAP_NEW(arena, pap_conclusion, plan->hypothesis_count),
                           PAP_NEW(arena, pap_conclusion, plan->test_count)};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        out.hypotheses[i] = PAP_NOT_TESTED;
    for (size_t t = 0; t < plan->test_count; t++)
        conclude_test(result, t, &decisions[t], &out);
    return out;
}

static pap_conclusions conclude_anew(pap_arena *arena, const pap_result *result, const bool *hidden)
{
    pap_decision *decisions = pap_decisions_without(arena, result, hidden);
    const pap_conclusions out = conclude(arena, result, decisions);
    pap_decisions_free(decisions, result->plan->test_count);
    return out;
}

/* The logged decisions take a manual analysis at its worst case. One depends on it if it would
 * change were that analysis overwhelming, with a z of this sign. */
static void mark_undecided(pap_arena *arena, const pap_result *result, const bool *hidden,
                           double sign, pap_conclusions *out)
{
    const pap_plan *plan = result->plan;
    pap_result best = *result;
    best.findings = PAP_NEW(arena, pap_finding, plan->hypothesis_count);
    memcpy(best.findings, result->findings, plan->hypothesis_count * sizeof *best.findings);
    bool *still_hidden = PAP_NEW(arena, bool, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        pap_finding *finding = &best.findings[i];
        still_hidden[i] = hidden && hidden[i] && finding->status != PAP_MANUAL;
        if (finding->status != PAP_MANUAL)
            continue;
        finding->status = PAP_REPORTED;
        finding->seed = result->seed;
        finding->p = 0;
        finding->z = sign * 1000 * (double)(i + 1); /* no two cancel in an equal-weighted sum */
    }
    const pap_conclusions most = conclude_anew(arena, &best, still_hidden);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (out->hypotheses[i] != PAP_REJECTED && most.hypotheses[i] == PAP_REJECTED)
            out->hypotheses[i] = PAP_UNDECIDED;
    for (size_t t = 0; t < plan->test_count; t++)
        if (out->tests[t] != PAP_REJECTED && most.tests[t] == PAP_REJECTED)
            out->tests[t] = PAP_UNDECIDED;
}

pap_conclusions pap_conclusions_of(pap_arena *arena, const pap_result *result, const bool *hidden)
{
    const size_t count = result->plan->hypothesis_count;
    pap_conclusions out =
        hidden ? conclude_anew(arena, result, hidden) : conclude(arena, result, result->decisions);
    bool manual = false;
    for (size_t i = 0; i < count; i++)
        manual = manual || result->findings[i].status == PAP_MANUAL;
    for (int sign = -1; manual && sign <= 1; sign += 2)
        mark_undecided(arena, result, hidden, sign, &out);
    for (size_t i = 0; i < count; i++)
        if (result->findings[i].status == PAP_PENDING)
            out.hypotheses[i] = PAP_AWAITS_DATA;
        else if (result->findings[i].status == PAP_MANUAL && out.hypotheses[i] != PAP_NOT_TESTED)
            out.hypotheses[i] = PAP_UNDECIDED;
    return out;
}
