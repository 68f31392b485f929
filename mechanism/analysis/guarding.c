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

static void draw(const pap_analysis *analysis, pap_guard *const *guards, size_t count)
{
    pap_guard_draw(
        guards, count,
        &(pap_guard_draws){analysis->seed, analysis->services.pool, analysis->services.rough});
}

void pap_guard_fits(const pap_analysis *analysis, const pap_job *jobs, const pap_fit *fits,
                    size_t count, pap_result *result)
{
    pap_guard **guards = pap_alloc(count, sizeof *guards);
    for (size_t i = 0; i < count; i++)
        guards[i] = isnan(fits[i].se) ? NULL : fits[i].guard;
    draw(analysis, guards, count);
    for (size_t i = 0; i < count; i++) {
        pap_finding *finding = &result->findings[jobs[i].hypothesis - result->plan->hypotheses];
        const pap_guard_test test = pap_guard_test_of(jobs[i].hypothesis, jobs[i].least_level);
        if (isnan(finding->se))
            continue;
        pap_guard_correct(finding, &test, &fits[i].correction);
        pap_guard_instruments(finding, &test, fits[i].instruments);
        pap_guard_apply(guards[i], finding);
    }
    free(guards);
}

/* What the guard has for one hypothesis. Zeroed, it has nothing. */
typedef struct {
    const pap_guard *guard;
    pap_correction correction;
} part_checks;

/* Each part's error is stretched as its own correction would stretch it. */
static pap_correction combine_corrections(const pap_result *result, const pap_hypothesis *h,
                                          const part_checks *checks)
{
    const size_t count = result->plan->hypothesis_count;
    pap_correction sum = {.df = INFINITY};
    double *errors = pap_alloc(h->part_count, sizeof *errors);
    bool corrected = false;
    for (size_t k = 0; k < h->part_count; k++) {
        const pap_finding *part = &result->findings[h->parts[k].hypothesis];
        const pap_correction *given = &checks[h->parts[k].hypothesis].correction;
        const pap_correction own =
            given->df > 0 ? *given : (pap_correction){part->se * part->se, part->df, 0};
        errors[k] = h->parts[k].weight * sqrt(own.variance);
        sum.df = fmin(sum.df, own.df);
        sum.cause = own.cause > sum.cause ? own.cause : sum.cause;
        corrected = corrected || given->df > 0;
    }
    for (size_t k = 0; k < h->part_count; k++)
        for (size_t j = 0; j < h->part_count; j++)
            if (errors[k] * errors[j] != 0)
                sum.variance +=
                    errors[k] * errors[j] *
                    result->correlation[h->parts[k].hypothesis * count + h->parts[j].hypothesis];
    free(errors);
    return corrected ? sum : (pap_correction){0};
}

/* `checks` has those of each of the plan's hypotheses. */
static void guard_combination(const pap_analysis *analysis, const pap_hypothesis *h,
                              const part_checks *checks, pap_result *result)
{
    pap_finding *finding = &result->findings[h - result->plan->hypotheses];
    pap_guard_part *parts = pap_alloc(h->part_count, sizeof *parts);
    size_t count = 0;
    for (size_t k = 0; k < h->part_count; k++)
        if (h->parts[k].weight != 0)
            parts[count++] =
                (pap_guard_part){checks[h->parts[k].hypothesis].guard, h->parts[k].weight};
    const pap_guard_test test = pap_guard_test_of(h, pap_least_level(result->plan, h));
    const pap_correction correction = combine_corrections(result, h, checks);
    pap_guard *guard = pap_guard_combine(parts, count, finding->estimate, &test);
    draw(analysis, &guard, 1);
    pap_guard_correct(finding, &test, &correction);
    pap_guard_apply(guard, finding);
    pap_guard_free(guard);
    free(parts);
}

void pap_guard_combinations(const pap_analysis *analysis, const pap_job *jobs, const pap_fit *fits,
                            size_t count, const pap_term_report *terms, pap_result *result)
{
    const pap_plan *plan = result->plan;
    part_checks *checks = pap_alloc(plan->hypothesis_count, sizeof *checks);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        checks[i] = (part_checks){terms[i].guard, terms[i].checks.correction};
    for (size_t i = 0; i < count; i++)
        checks[jobs[i].hypothesis - plan->hypotheses] =
            (part_checks){fits[i].guard, fits[i].correction};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (plan->hypotheses[i].kind == PAP_HYPOTHESIS_COMBINATION && result->findings[i].se > 0)
            guard_combination(analysis, &plan->hypotheses[i], checks, result);
    free(checks);
}
