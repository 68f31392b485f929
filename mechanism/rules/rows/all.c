#include "mechanism/rules/rule.h"

#include <math.h>

static void decide(const pap_family *family, pap_decision *out)
{
    double largest = 0;
    for (size_t i = 0; i < family->count; i++)
        largest = fmax(largest, family->p[i]);
    for (size_t i = 0; i < family->count; i++)
        out->adjusted_p[i] = largest;
    pap_family_reject_each(family, out);
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_valid(family, check, "the chance of any false rejection",
                       "needing every hypothesis");
}

static const char *describe(const pap_family *family)
{
    return pap_arena_printf(
        family->arena, "Rejects %s together if every one is significant at %g, and otherwise none.",
        pap_family_names(family), family->alpha);
}

const pap_rule pap_rule_all = {
    .name = "all",
    .help = "all the hypotheses if every one is significant at alpha, and otherwise none",
    .undivided = true,
    .decide = decide,
    .prove = prove,
    .describe = describe};
