#include "verifier/policy.h"

#include "mechanism/analysis/analysis.h"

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
    {"guarantee", PAP_OPTION_TEXTS, .help = "the guarantees that it accepts"},
    {"alpha", PAP_OPTION_NUMBER, .help = "the highest level of a test", .min = 0, .max = 1,
     .open = true},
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
        check_values(policy, "guarantee", pap_guarantees, err) != PAP_OK) {
        json_decref(policy);
        return pap_fail_in(err, PAP_EINPUT, "%s: ", path);
    }
    *out = policy;
    return PAP_OK;
}

static bool accepts(const json_t *policy, const char *key, const char *value)
{
    const json_t *accepted = json_object_get(policy, key);
    return !accepted || pap_json_holds(accepted, value);
}

static void demand(const json_t *policy, const char *key, const char *value, const char *id,
                   pap_check *check)
{
    if (!accepts(policy, key, value))
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      "The %s of \"%s\" is %s, which the policy does not accept.", key, id, value);
}

static void finish(const json_t *policy, const pap_plan *plan, const char *if_met, pap_check *check)
{
    const double most = pap_json_double(policy, "alpha");
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++)
        if (test->alpha > most)
            pap_check_say(check, PAP_CHECK_UNPROVEN,
                          "Test \"%s\" has the level %g, and the policy allows %g.", test->id,
                          test->alpha, most);
    if (check->grade == PAP_CHECK_PASS)
        pap_check_say(check, PAP_CHECK_PASS, "%s", if_met);
}

void pap_policy_check_plan(const json_t *policy, const pap_plan *plan, pap_check *check)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (h->kind != PAP_HYPOTHESIS_MANUAL)
            demand(policy, "guarantee", pap_guarantees[pap_hypothesis_promise(plan, h).guarantee],
                   h->id, check);
    if (!accepts(policy, "evidence", pap_evidences[PAP_SELF_DECLARED])) {
        const bool drawn =
            plan->design.arm_count && accepts(policy, "evidence", pap_evidences[PAP_RANDOMIZED]);
        const bool held =
            plan->custodian && accepts(policy, "evidence", pap_evidences[PAP_CUSTODIAN]);
        pap_check_say(check, drawn || held ? PAP_CHECK_NOTE : PAP_CHECK_UNPROVEN,
                      "The policy wants more than the researcher's word: %s.",
                      drawn  ? "let the registry draw treatment, with pap assign"
                      : held ? "the custodian must seal the data before anyone sees it"
                             : "randomized evidence needs design.p, and custodian evidence needs "
                               "people.custodian");
    }
    finish(policy, plan, "The plan meets the policy.", check);
}

void pap_policy_check_result(const json_t *policy, const pap_result *result,
                             const pap_evidence *evidence, pap_check *check)
{
    const pap_plan *plan = result->plan;
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_finding *finding = &result->findings[i];
        demand(policy, "evidence", pap_evidences[evidence[i]], plan->hypotheses[i].id, check);
        if (finding->status == PAP_REPORTED)
            demand(policy, "guarantee", pap_guarantees[finding->promise.guarantee],
                   plan->hypotheses[i].id, check);
    }
    finish(policy, plan, "The study meets the policy.", check);
}
