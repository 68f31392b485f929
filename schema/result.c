#include "schema/result.h"

#include <math.h>
#include <stdlib.h>

const char *const pap_finding_statuses[] = {"reported", "unreported", "pending", "manual", NULL};
const char *const pap_guard_causes[] = {"draws", "leverage", "exact_fit", "weak_instrument", NULL};

pap_decision pap_decision_new(pap_arena *arena, const pap_test *test)
{
    const pap_decision decision = {.rejected = PAP_NEW(arena, bool, test->count),
                                   .adjusted_p = PAP_NEW(arena, double, test->count)};
    for (size_t i = 0; i < test->count; i++)
        decision.adjusted_p[i] = NAN;
    return decision;
}

pap_result *pap_result_new(const pap_plan *plan)
{
    const size_t count = plan->hypothesis_count;
    pap_result *result = pap_alloc(1, sizeof *result);
    result->plan = plan;
    result->findings = PAP_NEW(&result->arena, pap_finding, count);
    result->correlation = PAP_NEW(&result->arena, double, count *count);
    result->decisions = PAP_NEW(&result->arena, pap_decision, plan->test_count);
    for (size_t i = 0; i < count; i++)
        result->findings[i] = (pap_finding){.status = PAP_PENDING,
                                            .estimate = NAN,
                                            .se = NAN,
                                            .df = NAN,
                                            .p = NAN,
                                            .z = NAN,
                                            .ci = {NAN, NAN}};
    for (size_t i = 0; i < count * count; i++)
        result->correlation[i] = NAN;
    for (size_t i = 0; i < plan->test_count; i++)
        result->decisions[i] = pap_decision_new(&result->arena, &plan->tests[i]);
    return result;
}

void pap_result_free(pap_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        json_decref(result->findings[i].details);
        free(result->findings[i].phi);
    }
    for (size_t i = 0; i < result->plan->test_count; i++)
        json_decref(result->decisions[i].details);
    json_decref(result->described);
    json_decref(result->flow);
    pap_arena_free(&result->arena);
    free(result);
}

pap_ruling pap_ruling_on(const pap_plan *plan, const pap_decision *decisions, size_t hypothesis)
{
    pap_ruling ruling = {.adjusted_p = NAN};
    for (size_t t = 0; t < plan->test_count; t++)
        for (size_t i = 0; i < plan->tests[t].count; i++)
            if (plan->tests[t].of[i] == hypothesis) {
                ruling.rejected = ruling.rejected || decisions[t].rejected[i] ||
                                  (plan->tests[t].count == 1 && decisions[t].reject);
                ruling.adjusted_p = fmin(ruling.adjusted_p, decisions[t].adjusted_p[i]);
            }
    return ruling;
}
