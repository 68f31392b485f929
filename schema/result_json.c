/* A result as JSON, and back. */
#include "schema/result.h"

#include <math.h>
#include <stdio.h>

static json_t *digest_json(const pap_digest *digest)
{
    return json_string(pap_digest_hex(digest).text);
}

static json_t *finding_json(const pap_hypothesis *hypothesis, const pap_finding *finding)
{
    json_t *json =
        json_pack("{ss ss so so so so so so}", "id", hypothesis->id, "status",
                  pap_finding_statuses[finding->status], "estimate",
                  pap_json_number(finding->estimate), "se", pap_json_number(finding->se), "df",
                  pap_json_number(finding->df), "p", pap_json_number(finding->p), "z",
                  pap_json_number(finding->z), "ci", pap_json_numbers(finding->ci, 2));
    if (finding->status == PAP_REPORTED) {
        json_object_set_new(json, "n", json_integer((json_int_t)finding->n));
        json_object_set_new(json, "guarantee",
                            json_string(pap_guarantees[finding->promise.guarantee]));
        pap_arena arena = {0};
        json_object_set_new(json, "assumption",
                            pap_json_string(pap_promise_text(&arena, &finding->promise)));
        pap_arena_free(&arena);
    }
    if (finding->usual.replaced) {
        const pap_usual *usual = &finding->usual;
        json_object_set_new(json, "usual",
                            json_pack("{so so so}", "p", pap_json_number(usual->p), "ci",
                                      pap_json_numbers(usual->ci, 2), "df",
                                      pap_json_number(usual->df)));
        json_object_set_new(json, "guard", json_string(pap_guard_causes[usual->cause]));
    }
    if (hypothesis->dataset && finding->status != PAP_PENDING && finding->status != PAP_MANUAL)
        json_object_set_new(json, "seed", digest_json(&finding->seed));
    if (finding->details)
        json_object_update_missing(json, finding->details);
    return json;
}

static json_t *decision_json(const pap_plan *plan, const pap_test *test,
                             const pap_decision *decision)
{
    json_t *rejected = json_array(), *adjusted = json_object();
    for (size_t i = 0; i < test->count; i++) {
        const char *id = plan->hypotheses[test->of[i]].id;
        if (decision->rejected[i])
            json_array_append_new(rejected, json_string(id));
        if (!isnan(decision->adjusted_p[i]))
            json_object_set_new(adjusted, id, pap_json_number(decision->adjusted_p[i]));
    }
    json_t *json = json_pack("{ss sb so so}", "id", test->id, "reject", decision->reject,
                             "rejected", rejected, "adjusted_p", adjusted);
    if (decision->details)
        json_object_update_missing(json, decision->details);
    return json;
}

json_t *pap_result_json(const pap_result *result)
{
    const pap_plan *plan = result->plan;
    const size_t count = plan->hypothesis_count;
    json_t *findings = json_array(), *correlation = json_array(), *tests = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(findings, finding_json(&plan->hypotheses[i], &result->findings[i]));
        json_array_append_new(correlation,
                              pap_json_numbers(result->correlation + i * count, count));
    }
    for (size_t i = 0; i < plan->test_count; i++)
        json_array_append_new(tests, decision_json(plan, &plan->tests[i], &result->decisions[i]));
    return json_pack("{so so* sI so so so sO* sO*}", "seed", digest_json(&result->seed),
                     "fold_seed", result->hides_fold_seed ? NULL : digest_json(&result->fold_seed),
                     "rows", (json_int_t)result->rows, "hypotheses", findings, "correlation",
                     correlation, "tests", tests, "described", result->described, "flow",
                     result->flow);
}

static double number_or_nan(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static json_t *without(const json_t *object, const char *const *keys)
{
    json_t *rest = json_deep_copy(object);
    for (; *keys; keys++)
        json_object_del(rest, *keys);
    return rest;
}

static pap_usual read_usual(const json_t *finding)
{
    const json_t *usual = json_object_get(finding, "usual"), *ci = json_object_get(usual, "ci");
    const size_t cause = pap_option_choice(finding, "guard", pap_guard_causes);
    const double df = pap_json_double(usual, "df");
    return (pap_usual){
        .replaced = usual != NULL,
        .cause = pap_guard_causes[cause] ? (pap_guard_cause)cause : PAP_CAUSE_DRAWS,
        .p = pap_json_double(usual, "p"),
        .ci = {number_or_nan(json_array_get(ci, 0)), number_or_nan(json_array_get(ci, 1))},
        .df = isnan(df) ? INFINITY : df};
}

static void read_finding(const json_t *json, const pap_digest *seed, pap_finding *finding)
{
    const size_t status = pap_option_choice(json, "status", pap_finding_statuses);
    const size_t guarantee = pap_option_choice(json, "guarantee", pap_guarantees);
    const json_t *ci = json_object_get(json, "ci");
    json_decref(finding->details);
    *finding = (pap_finding){
        .status = pap_finding_statuses[status] ? (pap_finding_status)status : PAP_PENDING,
        .estimate = pap_json_double(json, "estimate"),
        .se = pap_json_double(json, "se"),
        .df = pap_json_double(json, "df"),
        .p = pap_json_double(json, "p"),
        .z = pap_json_double(json, "z"),
        .ci = {number_or_nan(json_array_get(ci, 0)), number_or_nan(json_array_get(ci, 1))},
        .usual = read_usual(json),
        .n = pap_json_count(json, "n"),
        .promise =
            pap_promise_read(pap_guarantees[guarantee] ? (pap_guarantee)guarantee : PAP_ASSUMED,
                             pap_json_text(json, "assumption")),
        .details =
            without(json, PAP_CHOICES("id", "status", "estimate", "se", "df", "p", "z", "ci", "n",
                                      "guarantee", "assumption", "seed", "usual", "guard"))};
    if (isnan(finding->df) && !isnan(finding->se))
        finding->df = INFINITY;
    if (!pap_digest_parse(pap_json_text(json, "seed"), &finding->seed))
        finding->seed = *seed;
}

static void read_decision(const pap_plan *plan, const pap_test *test, const json_t *json,
                          pap_decision *decision)
{
    decision->reject = pap_json_flag(json, "reject");
    for (size_t i = 0; i < test->count; i++) {
        const char *id = plan->hypotheses[test->of[i]].id;
        decision->rejected[i] = pap_json_holds(json_object_get(json, "rejected"), id);
        decision->adjusted_p[i] = pap_json_double(json_object_get(json, "adjusted_p"), id);
    }
    json_decref(decision->details);
    decision->details = without(json, PAP_CHOICES("id", "reject", "rejected", "adjusted_p"));
}

pap_result *pap_result_from_json(const pap_plan *plan, const json_t *json)
{
    const size_t count = plan->hypothesis_count;
    pap_result *result = pap_result_new(plan);
    result->described = json_deep_copy(json_object_get(json, "described"));
    result->rows = pap_json_count(json, "rows");
    result->flow = json_deep_copy(json_object_get(json, "flow"));
    if (!pap_digest_parse(pap_json_text(json, "seed"), &result->seed))
        result->seed = (pap_digest){{0}};
    result->hides_fold_seed =
        !pap_digest_parse(pap_json_text(json, "fold_seed"), &result->fold_seed);

    size_t at, *place = PAP_NEW(&result->arena, size_t, count); /* in `json`, plus one */
    const json_t *item, *correlation = json_object_get(json, "correlation");
    json_array_foreach (json_object_get(json, "hypotheses"), at, item) {
        const char *id = pap_json_text(item, "id");
        const pap_hypothesis *hypothesis = id ? pap_plan_hypothesis(plan, id) : NULL;
        if (!hypothesis)
            continue;
        place[hypothesis - plan->hypotheses] = at + 1;
        read_finding(item, &result->seed, &result->findings[hypothesis - plan->hypotheses]);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; place[i] && j < count; j++)
            if (place[j])
                result->correlation[i * count + j] = number_or_nan(
                    json_array_get(json_array_get(correlation, place[i] - 1), place[j] - 1));
    json_array_foreach (json_object_get(json, "tests"), at, item) {
        const char *id = pap_json_text(item, "id");
        const pap_test *test = id ? pap_plan_test(plan, id) : NULL;
        if (test)
            read_decision(plan, test, item, &result->decisions[test - plan->tests]);
    }
    return result;
}
