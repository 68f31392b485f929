#include "verifier/policy.h"

#include "mechanism/analysis/analysis.h"
#include "mechanism/rules/rule.h"

const char *const pap_evidences[] = {"self_declared", "custodian", "randomized", NULL};
const char *const pap_evidence_words[] = {"the researcher's word", "sealed by a custodian",
                                          "randomized by the registry"};
const char *const pap_evidence_meanings[] = {
    [PAP_SELF_DECLARED] = "The plan was logged before the data was. That nobody had seen the data "
                          "by then is the researcher's word.",
    [PAP_CUSTODIAN] = "A custodian, whose key is no author's, sealed the data and released it only "
                      "after the plan was logged.",
    [PAP_RANDOMIZED] = "The registry drew treatment after the plan was logged, so genuine outcomes "
                       "cannot be older than the plan."};

const pap_option pap_policy_options[] = {
    {"trust", PAP_OPTION_TEXTS, .help = "verifier keys of the registries that the journal trusts"},
    {"evidence", PAP_OPTION_TEXTS, .help = "the kinds of evidence that it accepts"},
    {"require", PAP_OPTION_TEXTS, .help = "the kinds of evidence that it demands, all of them"},
    {"guarantee", PAP_OPTION_TEXTS, .help = "the guarantees that it accepts"},
    {"alpha", PAP_OPTION_NUMBER,
     .help = "the highest level of a test, and of the primary tests together", .min = 0, .max = 1,
     .open = true},
    {"complete", PAP_OPTION_FLAG, .help = "whether the paper must report every primary hypothesis"},
    {"attrition", PAP_OPTION_NUMBER,
     .help = "the largest share of units that a hypothesis may lose", .min = 0, .max = 1},
    {0}};

static pap_status check_values(const json_t *policy, const char *key, const char *const *known,
                               pap_error *err)
{
    const pap_option choice[] = {{key, PAP_OPTION_CHOICE, .choices = known}, {0}};
    const json_t *values = json_object_get(policy, key);
    if (values && !json_array_size(values))
        return pap_fail(err, PAP_EINPUT, "%s is empty, so no study could meet it. Remove it", key);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < json_array_size(values); i++) {
        json_t *one = json_pack("{sO}", key, json_array_get(values, i));
        status = pap_options_apply(choice, NULL, "", one, err);
        json_decref(one);
    }
    return status;
}

pap_status pap_policy_read(const char *path, json_t **out, pap_error *err)
{
    enum { MAX_BYTES = 1 << 20 };
    json_t *policy;
    const pap_status status = pap_json_read(path, MAX_BYTES, &policy, err);
    if (status != PAP_OK)
        return status;
    if (pap_options_apply(pap_policy_options, NULL, "", policy, err) != PAP_OK ||
        check_values(policy, "evidence", pap_evidences, err) != PAP_OK ||
        check_values(policy, "require", pap_evidences, err) != PAP_OK ||
        check_values(policy, "guarantee", pap_guarantees, err) != PAP_OK) {
        json_decref(policy);
        return pap_fail_in(err, PAP_EINPUT, "%s: ", path);
    }
    *out = policy;
    return PAP_OK;
}

bool pap_policy_accepts(const json_t *policy, const char *key, const char *value)
{
    const json_t *accepted = json_object_get(policy, key);
    return !accepted || pap_json_holds(accepted, value);
}

bool pap_policy_requires(const json_t *policy, pap_evidence evidence)
{
    return pap_json_holds(json_object_get(policy, "require"), pap_evidences[evidence]);
}

void pap_policy_check_guarantee(const json_t *policy, const char *id, pap_guarantee guarantee,
                                pap_check *check)
{
    if (!pap_policy_accepts(policy, "guarantee", pap_guarantees[guarantee]))
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      "The guarantee of \"%s\" is %s, which the policy does not accept.", id,
                      pap_guarantees[guarantee]);
}

void pap_policy_check_levels(const json_t *policy, const pap_plan *plan, const bool *counted,
                             pap_check *check)
{
    const double most = pap_json_double(policy, "alpha");
    double sum = 0;
    bool each_within = true;
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        size_t members = 0, primaries = 0;
        for (size_t i = 0; i < test->count; i++) {
            const bool counts = !counted || counted[test->of[i]];
            members += counts;
            primaries += counts && plan->hypotheses[test->of[i]].primary;
        }
        if (primaries)
            sum += test->alpha * (double)(pap_rule_find(test->rule)->unadjusted ? primaries : 1);
        if (members && test->alpha > most) {
            each_within = false;
            pap_check_say(check, PAP_CHECK_UNPROVEN,
                          "Test \"%s\" has the level %g, and the policy allows %g.", test->id,
                          test->alpha, most);
        }
    }
    if (each_within && sum > most * (1 + 1e-9))
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      "The levels of the primary tests add up to %g, and the policy allows %g.",
                      sum, most);
}

static void check_attainable(const json_t *policy, const pap_plan *plan, pap_check *check)
{
    static const char *const steps[] = {
        [PAP_CUSTODIAN] = "the custodian must seal the data before anyone sees it",
        [PAP_RANDOMIZED] = "let the registry draw treatment, with pap assign"};
    static const char *const needs[] = {[PAP_CUSTODIAN] =
                                            "custodian evidence needs people.custodian",
                                        [PAP_RANDOMIZED] = "randomized evidence needs design.p"};
    const bool possible[] = {
        [PAP_CUSTODIAN] = plan->custodian, [PAP_RANDOMIZED] = plan->design.arm_count};
    const char *const lead = "The policy wants more than the researcher's word";
    const char *step = NULL;
    for (pap_evidence kind = PAP_CUSTODIAN; kind <= PAP_RANDOMIZED; kind++) {
        if (pap_policy_requires(policy, kind))
            pap_check_say(check, possible[kind] ? PAP_CHECK_NOTE : PAP_CHECK_UNPROVEN, "%s: %s.",
                          lead, possible[kind] ? steps[kind] : needs[kind]);
        if (possible[kind] && pap_policy_accepts(policy, "evidence", pap_evidences[kind]))
            step = steps[kind];
    }
    if (pap_policy_accepts(policy, "evidence", pap_evidences[PAP_SELF_DECLARED]))
        return;
    if (step)
        pap_check_say(check, PAP_CHECK_NOTE, "%s: %s.", lead, step);
    else
        pap_check_say(check, PAP_CHECK_UNPROVEN, "%s: %s, and %s.", lead, needs[PAP_RANDOMIZED],
                      needs[PAP_CUSTODIAN]);
}

void pap_policy_check_plan(const json_t *policy, const pap_plan *plan, pap_check *check)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (h->kind != PAP_HYPOTHESIS_MANUAL)
            pap_policy_check_guarantee(policy, h->id, pap_hypothesis_promise(plan, h).guarantee,
                                       check);
    check_attainable(policy, plan, check);
    pap_policy_check_levels(policy, plan, NULL, check);
    if (check->grade == PAP_CHECK_PASS)
        pap_check_say(check, PAP_CHECK_PASS, "The plan meets the policy.");
}
