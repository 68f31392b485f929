#include "mechanism/rules/rule.h"

#include <math.h>

static void decide(const pap_family *family, pap_decision *out)
{
    double largest = 0;
    for (size_t i = 0; i < family->count; i++) {
        largest = fmax(largest, family->p[i]);
        out->adjusted_p[i] = largest;
    }
    pap_family_reject_each(family, out);
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_valid(family, check, "the chance of any false rejection", "its fixed order");
}

static const char *describe(const pap_family *family)
{
    return pap_arena_printf(
        family->arena,
        "Tests %s in that order, each at %g, and stops at the first that it does not reject.",
        pap_family_names(family), family->alpha);
}

const pap_rule pap_rule_sequence = {
    .name = "sequence",
    .help = "each at alpha in the order listed, until one is not rejected",
    .undivided = true,
    .decide = decide,
    .prove = prove,
    .describe = describe};
