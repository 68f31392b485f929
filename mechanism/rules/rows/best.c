/* The largest estimate, by the hybrid interval of Andrews, Kitagawa and McCloskey. A missing
 * estimate could be the largest, so no partial report can reject. */
#include "mechanism/rules/rule.h"

#include <math.h>

#include "estimators/finding.h"
#include "estimators/inference.h"
#include "estimators/numeric/student.h"
#include "mechanism/selection/winners.h"

/* A tail of a half would take an infinite error. */
#define WIDEST_TAIL 0.45

static double direction(const pap_family *family, size_t i)
{
    return pap_family_hypothesis(family, i)->alternative == PAP_LESS ? -1 : 1;
}

/* The interval is built on normal estimates. This standard error gives the same p-value under the
 * normal as the finding has. The first versions of methods took Student's p even where theirs was
 * by randomisation. */
static double normal_se(const pap_family *family, size_t i, double excess)
{
    const pap_finding *finding = &family->result->findings[family->test->of[i]];
    const pap_hypothesis *h = pap_family_hypothesis(family, i);
    const double t = fmax(fabs(excess / finding->se), 1e-3);
    const bool two_sided = pap_family_two_sided(family, i);
    const bool own_p = finding->usual.replaced || (pap_hypothesis_is_randomized(h) &&
                                                   pap_estimator_version(h->model->options) > 1);
    double tail = pap_student_tail(t, finding->df);
    if (own_p && (two_sided || excess > 0))
        tail = fmax(tail, fmin(two_sided ? finding->p / 2 : finding->p, WIDEST_TAIL));
    return finding->se * t / pap_normal_score(tail, PAP_GREATER, 1);
}

static pap_status resolve(const pap_family *family, const char *path, pap_error *err)
{
    for (size_t i = 0; i < family->count; i++) {
        const pap_hypothesis *h = pap_family_hypothesis(family, i);
        if (!pap_hypothesis_has_estimate(h) || h->equivalence)
            return pap_fail(
                err, PAP_EINPUT,
                "%s: best compares estimates, and \"%s\" is a test %s. Use holm or max_t", path,
                h->id, h->equivalence ? "of equivalence" : "that has none");
    }
    return PAP_OK;
}

static void decide(const pap_family *family, pap_decision *out)
{
    if (family->missing)
        return;
    const size_t n = family->count;
    double *estimates = PAP_NEW(family->arena, double, n), *se = PAP_NEW(family->arena, double, n);
    size_t first = 0;
    for (size_t i = 0; i < n; i++) {
        const pap_finding *finding = &family->result->findings[family->test->of[i]];
        estimates[i] =
            direction(family, i) * pap_finding_excess(finding, pap_family_hypothesis(family, i));
        se[i] = normal_se(family, i, estimates[i]);
        first = estimates[i] > estimates[first] ? i : first;
    }
    const pap_contest contest = {
        n, estimates, se, pap_family_correlations(family), 1 - family->alpha, NULL};
    pap_winner winner;
    pap_error unused;
    out->details = json_pack("{ss}", "winner", pap_family_hypothesis(family, first)->id);
    if (contest.correlation && pap_winners(&contest, &winner, &unused) == PAP_OK) {
        const double sign = direction(family, first);
        const double low = sign * winner.hybrid.low, high = sign * winner.hybrid.high;
        out->reject = winner.hybrid.low > 0 || (pap_family_two_sided(family, first) && high < 0);
        const pap_hypothesis *best = pap_family_hypothesis(family, first);
        const double ends[] = {pap_excess_as_reported(fmin(low, high), best),
                               pap_excess_as_reported(fmax(low, high), best)};
        json_object_set_new(
            out->details, "estimate",
            pap_json_number(pap_excess_as_reported(sign * winner.hybrid.median, best)));
        json_object_set_new(out->details, "ci", pap_json_numbers(ends, 2));
    } else {
        out->reject = (double)n * family->p[first] <= family->alpha;
        json_object_set_new(out->details, "fallback", json_string("bonferroni"));
    }
    out->rejected[first] = out->reject;
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_asymptotic(family, check, "does not reject");
}

static const char *describe(const pap_family *family)
{
    return pap_arena_printf(
        family->arena,
        "Takes the largest estimate of %s, and rejects it if its %g%% interval, corrected for that "
        "choice, excludes zero. It needs them all.",
        pap_family_names(family), 100 * (1 - family->alpha));
}

const pap_rule pap_rule_best = {
    .name = "best",
    .help = "the largest estimate, if its interval corrected for that choice excludes zero",
    .needs_correlation = true,
    .resolve = resolve,
    .decide = decide,
    .prove = prove,
    .describe = describe};
