/* A test holds the level that it was given. These findings need more luck than a reader assumes. */
#include "verifier/claims/paper.h"

#include <math.h>

#include "mechanism/rules/rule.h"

#define HIGHEST_LEVEL 0.10

/* The least level at which the test rejects the hypothesis at `place`, alone or jointly. A rule
 * that gives no such level is held to Bonferroni's. */
static double level_needed(const pap_report *report, size_t t, size_t place)
{
    const pap_test *test = &report->result->plan->tests[t];
    const pap_decision *decision = &report->decisions[t];
    const double given = decision->rejected[place] ? decision->adjusted_p[place]
                                                   : pap_json_double(decision->details, "p");
    double least = 1;
    for (size_t i = 0; i < test->count; i++)
        if (!report->omitted[test->of[i]] && (i == place || !decision->rejected[place]))
            least = fmin(least, report->result->findings[test->of[i]].p);
    return fmin(test->alpha, isnan(given) ? least * (double)test->count : given);
}

static bool is_unadjusted(const pap_test *test)
{
    return pap_rule_find(test->rule)->unadjusted || test->count == 1;
}

/* The omitted hypotheses that had the same unadjusted chance: those of the test or, for one that is
 * tested alone, those of its role that are tested alone too. */
static size_t silent_siblings(const pap_report *report, const pap_test *test)
{
    const pap_plan *plan = report->result->plan;
    const bool primary = plan->hypotheses[test->of[0]].primary;
    size_t count = 0;
    for (const pap_test *other = plan->tests; other < plan->tests + plan->test_count; other++) {
        const bool alike = other == test || (test->count == 1 && other->count == 1 &&
                                             plan->hypotheses[other->of[0]].primary == primary);
        for (size_t i = 0; alike && i < other->count; i++)
            count += report->omitted[other->of[i]] &&
                     report->result->findings[other->of[i]].status != PAP_MANUAL;
    }
    return count;
}

typedef struct {
    bool rejected, within_level, despite_siblings; /* each by some test */
} support;

static support support_of(const pap_report *report, size_t index, double highest)
{
    const pap_plan *plan = report->result->plan;
    support found = {0};
    for (size_t t = 0; t < plan->test_count; t++) {
        const pap_test *test = &plan->tests[t];
        const pap_decision *decision = &report->decisions[t];
        const size_t place = pap_test_place(test, index);
        if (place == test->count ||
            !(decision->rejected[place] || pap_decision_is_joint(test, decision)))
            continue;
        const size_t silent = is_unadjusted(test) ? silent_siblings(report, test) : 0;
        const double needed = level_needed(report, t, place);
        found.rejected = true;
        found.within_level = found.within_level || needed <= highest;
        found.despite_siblings = found.despite_siblings ||
                                 needed * (double)(silent + 1) <= fmin(test->alpha, highest) ||
                                 !silent;
    }
    return found;
}

double pap_highest_level(const pap_verification *verification)
{
    return fmax(HIGHEST_LEVEL, pap_json_double(verification->request->policy, "alpha"));
}

void pap_judge_levels(pap_verification *verification, const pap_report *report, pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    const double highest = pap_highest_level(verification);
    pap_names lax = {0}, lucky = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const support found =
            pap_is_claimed(verdict, i) ? support_of(report, i, highest) : (support){0};
        if (found.rejected && !found.within_level && verdict->claimed[i].rejection)
            pap_names_add(verification->arena, &lax, pap_id_with_p(report, i));
        else if (found.rejected && !found.despite_siblings)
            pap_names_add(verification->arena, &lucky, pap_id_with_p(report, i));
    }
    pap_say_of(verification, check, PAP_CHECK_UNPROVEN,
               "Ask the authors to report them as not significant, or allow the level with `alpha` "
               "in a policy.",
               pap_arena_printf(verification->arena,
                                "These findings are rejected only at a level above %g", highest),
               lax);
    pap_say_of(verification, check, PAP_CHECK_UNPROVEN,
               "Ask the authors to report the omitted hypotheses too.",
               "These findings were tested with no adjustment beside others that the paper omits, "
               "and do not pass Bonferroni's correction for those",
               lucky);
}
