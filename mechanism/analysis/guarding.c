#include "mechanism/analysis/guarding.h"

#include <stdlib.h>

#include "mechanism/rules/rule.h"

static bool rests_on(const pap_plan *plan, const pap_hypothesis *whole, const pap_hypothesis *part)
{
    bool found = whole == part;
    for (size_t k = 0; !found && k < whole->part_count; k++)
        found = rests_on(plan, &plan->hypotheses[whole->parts[k].hypothesis], part);
    return found;
}

double pap_least_level(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    double least = 0.05;
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const pap_rule *rule = pap_rule_find(test->rule);
        const double level =
            test->alpha / (rule->unadjusted || rule->undivided ? 1 : (double)test->count);
        for (size_t i = 0; level < least && i < test->count; i++)
            if (rests_on(plan, &plan->hypotheses[test->of[i]], hypothesis))
                least = level;
    }
    return least;
}

void pap_guard_fits(const pap_analysis *analysis, const pap_job *jobs, const pap_fit *fits,
                    size_t count, pap_result *result)
{
    pap_guard **guards = pap_alloc(count, sizeof *guards);
    for (size_t i = 0; i < count; i++)
        guards[i] = isnan(fits[i].se) ? NULL : fits[i].guard;
    pap_guard_draw(
        guards, count,
        &(pap_guard_draws){analysis->seed, analysis->services.pool, analysis->services.most_draws});
    for (size_t i = 0; i < count; i++) {
        pap_finding *finding = &result->findings[jobs[i].hypothesis - result->plan->hypotheses];
        const pap_guard_test test = pap_guard_test_of(jobs[i].hypothesis, jobs[i].least_level);
        if (isnan(finding->se))
            continue;
        pap_guard_correct(finding, &test, &fits[i].correction);
        pap_guard_instruments(finding, &test, fits[i].instruments);
        pap_guard_raise(finding, &test, pap_guard_p(guards[i]), PAP_CAUSE_DRAWS);
    }
    free(guards);
}
