/* Romano and Wolf's (2005) step-down, on the least p-value so that one- and two-sided hypotheses
 * compete on equal terms. Each step is at most Holm's, which is what a partial report gets. */
#include "mechanism/rules/rule.h"

#include <math.h>

#include "estimators/numeric/multinormal.h"

enum { MAX_MIXED = 100 };

static pap_status resolve(const pap_family *family, const char *path, pap_error *err)
{
    for (size_t i = 0; family->count > MAX_MIXED && i < family->count; i++)
        if (pap_family_two_sided(family, i) != pap_family_two_sided(family, 0))
            return pap_fail(err, PAP_EINPUT,
                            "%s: max_t takes at most %d hypotheses when only some are two-sided, "
                            "not %zu. Split the family, or use holm",
                            path, MAX_MIXED, family->count);
    return PAP_OK;
}

static void decide(const pap_family *family, pap_decision *out)
{
    const size_t n = family->count, *ranks = pap_family_ranks(family);
    const double *estimated = pap_family_correlations(family);
    pap_family_holm(family, out->adjusted_p);
    if (estimated) {
        /* From the weakest up, so that each step's rivals are the variables before it. */
        double *correlation = PAP_NEW(family->arena, double, n *n);
        double *p = PAP_NEW(family->arena, double, n), *chances = PAP_NEW(family->arena, double, n);
        bool *two_sided = PAP_NEW(family->arena, bool, n);
        for (size_t k = 0; k < n; k++) {
            const size_t i = ranks[n - 1 - k];
            p[k] = family->p[i];
            two_sided[k] = pap_family_two_sided(family, i);
            for (size_t l = 0; l < n; l++)
                correlation[k * n + l] = estimated[i * n + ranks[n - 1 - l]];
        }
        const pap_multinormal normal = {n, correlation, two_sided, .rough = family->result->rough};
        pap_multinormal_least_p(&normal, p, chances);
        double least = 0;
        for (size_t r = 0; r < n; r++) {
            least = fmax(least, chances[n - 1 - r]);
            out->adjusted_p[ranks[r]] = least;
        }
    } else {
        out->details = json_pack("{ss}", "fallback", "holm");
    }
    pap_family_reject_each(family, out);
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_asymptotic(family, check, "becomes Holm's, which never rejects more");
}

static const char *describe(const pap_family *family)
{
    return pap_arena_printf(
        family->arena,
        "Tests %s by Romano and Wolf's step-down at their estimated correlation, at a family-wise "
        "level of %g; by Holm's if one is missing.",
        pap_family_names(family), family->alpha);
}

const pap_rule pap_rule_max_t = {
    .name = "max_t",
    .help = "Romano and Wolf's step-down, which gains on Holm when outcomes are correlated",
    .needs_correlation = true,
    .resolve = resolve,
    .decide = decide,
    .prove = prove,
    .describe = describe};
