/* A paper that reports only the largest of a test's estimates overstates it. */
#include "verifier/claims/comparison.h"

#include <math.h>

#include "estimators/finding.h"
#include "mechanism/selection/winners.h"

/* The test's hypotheses that have an estimate and an error, and the one that the paper reports. */
typedef struct {
    size_t *members;
    size_t count, shown, shown_count;
} field;

static field field_of(const pap_report *report, const pap_test *test)
{
    field found = {.members = PAP_NEW(report->arena, size_t, test->count)};
    for (size_t i = 0; i < test->count; i++) {
        if (!(report->result->findings[test->of[i]].se > 0) ||
            report->result->plan->hypotheses[test->of[i]].equivalence)
            continue;
        if (!report->omitted[test->of[i]]) {
            found.shown = found.count;
            found.shown_count++;
        }
        found.members[found.count++] = test->of[i];
    }
    return found;
}

/* Estimates of different datasets have no correlation on record, and are taken as independent. */
static bool contest(const pap_report *report, const field *rivals, double sign, pap_pool *pool,
                    pap_winner *out)
{
    const pap_result *result = report->result;
    const size_t count = rivals->count, all = result->plan->hypothesis_count;
    double *estimates = PAP_NEW(report->arena, double, count);
    double *se = PAP_NEW(report->arena, double, count);
    double *correlation = PAP_NEW(report->arena, double, (count * count));
    for (size_t i = 0; i < count; i++) {
        estimates[i] = sign * pap_finding_excess(&result->findings[rivals->members[i]],
                                                 &result->plan->hypotheses[rivals->members[i]]);
        se[i] = result->findings[rivals->members[i]].se;
        for (size_t k = 0; k < count; k++) {
            const double rho = result->correlation[rivals->members[i] * all + rivals->members[k]];
            correlation[i * count + k] = isnan(rho) ? i == k : rho;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (estimates[i] > estimates[rivals->shown])
            return false;
    const pap_contest entrants = {count, estimates, se, correlation, .level = 0.95, .pool = pool};
    pap_error ignored;
    return pap_winners(&entrants, out, &ignored) == PAP_OK;
}

void pap_correct_winners(const pap_report *report, pap_pool *pool, pap_verdict *verdict,
                         pap_check *check)
{
    const pap_plan *plan = report->result->plan;
    verdict->winners = PAP_NEW(report->arena, pap_lone_winner, plan->test_count);
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const field rivals = field_of(report, test);
        if (rivals.count < 2 || rivals.shown_count != 1)
            continue;
        const size_t index = rivals.members[rivals.shown];
        const double estimate = report->result->findings[index].estimate;
        const pap_hypothesis *shown = &plan->hypotheses[index];
        const bool lowest = shown->alternative == PAP_TWO_SIDED
                                ? pap_finding_excess(&report->result->findings[index], shown) < 0
                                : shown->alternative == PAP_LESS;
        pap_winner winner;
        if (!contest(report, &rivals, lowest ? -1 : 1, pool, &winner))
            continue;
        const pap_corrected h = winner.hybrid;
        const pap_corrected corrected = {
            pap_excess_as_reported(lowest ? -h.median : h.median, shown),
            pap_excess_as_reported(lowest ? -h.high : h.low, shown),
            pap_excess_as_reported(lowest ? -h.low : h.high, shown)};
        verdict->winners[verdict->winner_count++] =
            (pap_lone_winner){test, index, rivals.count, corrected};
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "Of the %zu estimates of test \"%s\" the paper reports only the %s, \"%s\" at "
            "%.4g. Corrected for the winner's curse it is %.4g, with a 95%% interval of "
            "%.4g to %.4g.",
            rivals.count, test->id, lowest ? "lowest" : "largest", plan->hypotheses[index].id,
            estimate, corrected.median, corrected.low, corrected.high);
    }
}
