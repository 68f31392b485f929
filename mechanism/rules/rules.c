#include "mechanism/rules/rules.h"

#include <math.h>
#include <string.h>

#include "mechanism/rules/rule.h"

static pap_status unknown_rule(const pap_test *test, const char *path, pap_error *err)
{
    pap_arena arena = {0};
    pap_names known = {0};
    for (const pap_rule *const *rule = pap_rules; *rule; rule++)
        pap_names_add(&arena, &known, (*rule)->name);
    pap_error_set(err, "%s.rule: \"%s\" is unknown. %s", path, test->rule,
                  pap_names_advice(&arena, &known, test->rule));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status check_one_dataset(const pap_family *family, const char *path, pap_error *err)
{
    const pap_hypothesis *first = pap_family_hypothesis(family, 0);
    for (size_t i = 1; first->dataset && i < family->count; i++) {
        const pap_hypothesis *other = pap_family_hypothesis(family, i);
        if (other->dataset && strcmp(other->dataset, first->dataset) != 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s: %s needs the correlation of \"%s\" and \"%s\", but they come from "
                            "different datasets. Use holm, or a test for each dataset",
                            path, family->test->rule, first->id, other->id);
    }
    return PAP_OK;
}

static pap_status check_signed(const pap_family *family, const char *path, pap_error *err)
{
    for (size_t i = 0; i < family->count; i++)
        if (pap_family_hypothesis(family, i)->term.kind == PAP_TERM_JOINT)
            return pap_fail(err, PAP_EINPUT,
                            "%s: %s weighs each z by its sign, and the joint test \"%s\" has none. "
                            "Test its terms one by one, or use holm or max_t",
                            path, family->test->rule, pap_family_hypothesis(family, i)->id);
    return PAP_OK;
}

bool pap_tests_need_correlation(const pap_plan *plan)
{
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++)
        if (pap_rule_find(test->rule)->needs_correlation)
            return true;
    return false;
}

pap_status pap_test_resolve(pap_plan *plan, pap_test *test, const char *path, pap_error *err)
{
    const pap_rule *rule = pap_rule_find(test->rule);
    if (!rule)
        return unknown_rule(test, path, err);
    pap_arena arena = {0};
    const pap_family family = pap_family_new(&arena, plan, test, NULL, NULL);
    pap_status status = pap_options_apply(pap_test_options, rule->options, path, test->json, err);
    if (status == PAP_OK && rule->needs_correlation)
        status = check_one_dataset(&family, path, err);
    if (status == PAP_OK && rule->needs_signs)
        status = check_signed(&family, path, err);
    if (status == PAP_OK && rule->resolve)
        status = rule->resolve(&family, path, err);
    pap_arena_free(&arena);
    if (status == PAP_OK && rule->prepare) {
        const pap_family lasting = pap_family_new(&plan->arena, plan, test, NULL, NULL);
        test->prepared = rule->prepare(&lasting);
    }
    return status;
}

void pap_test_decide(const pap_result *result, const pap_test *test, const bool *hidden,
                     pap_decision *out)
{
    pap_arena arena = {0};
    const pap_family family = pap_family_new(&arena, result->plan, test, result, hidden);
    json_decref(out->details);
    *out = (pap_decision){.rejected = out->rejected, .adjusted_p = out->adjusted_p};
    for (size_t i = 0; i < test->count; i++) {
        out->rejected[i] = false;
        out->adjusted_p[i] = NAN;
    }
    pap_rule_find(test->rule)->decide(&family, out);
    pap_arena_free(&arena);
}

void pap_tests_prove(const pap_plan *plan, const pap_result *result, pap_check *check)
{
    const double customary = 0.05;
    double spent = 0;
    for (size_t t = 0; t < plan->test_count; t++) {
        pap_arena arena = {0};
        const pap_test *test = &plan->tests[t];
        const pap_rule *rule = pap_rule_find(test->rule);
        const pap_family family = pap_family_new(&arena, plan, test, result, NULL);
        rule->prove(&family, check);
        spent += test->alpha * (double)(rule->unadjusted ? test->count : 1);
        pap_arena_free(&arena);
    }
    if (!plan->test_count)
        pap_check_say(check, PAP_CHECK_PASS, "The plan has no test, so it rejects nothing.");
    if (spent > customary + 1e-12)
        pap_check_say(check, PAP_CHECK_NOTE,
                      "The tests' levels add up to %g, so with no effect at all the chance of "
                      "some rejection may exceed %g.",
                      spent, customary);
}

const char *pap_test_describe(pap_arena *arena, const pap_plan *plan, const pap_test *test)
{
    const pap_family family = pap_family_new(arena, plan, test, NULL, NULL);
    return pap_rule_find(test->rule)->describe(&family);
}
