/* Hochberg (1988). It rests on Simes's inequality, and so on how the statistics are related. */
#include "mechanism/rules/rule.h"

#include <math.h>

static void decide(const pap_family *family, pap_decision *out)
{
    const size_t n = family->count, *ranks = pap_family_ranks(family);
    double least = 1;
    for (size_t r = n; r-- > 0;) {
        least = fmin(least, (double)(n - r) * family->p[ranks[r]]);
        out->adjusted_p[ranks[r]] = least;
    }
    pap_family_reject_each(family, out);
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say(family, check, PAP_CHECK_NOTE,
                 "holds the chance of any false rejection at %g only if its statistics are "
                 "independent, or one-sided and positively correlated, or two two-sided normal "
                 "ones. A missing statistic counts as p = 1, so hiding one never helps. The rule "
                 "\"holm\" needs no such assumption.",
                 family->alpha);
}

static const char *describe(const pap_family *family)
{
    return pap_arena_printf(family->arena,
                            "Tests %s by Hochberg's step-up, at a family-wise level of %g.",
                            pap_family_names(family), family->alpha);
}

const pap_rule pap_rule_hochberg = {
    .name = "hochberg",
    .help = "Hochberg's step-up, which rejects more than Holm's but assumes more",
    .decide = decide,
    .prove = prove,
    .describe = describe};
