#include "tests/support/support.h"

#include <math.h>

#include "schema/result.h"

/* A small plan, with these top-level members added or replaced. */
static json_t *plan_with(const char *members)
{
    json_t *plan = json_of("{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': 'd'}, "
                           "'design': {'type': 'complete'}, 'hypotheses': [{'id': 'a', "
                           "'outcome': 'y'}]}");
    json_object_update(plan, json_of("{%s}", members));
    return plan;
}

static pap_plan *parsed(const char *members)
{
    pap_plan *plan = NULL;
    pap_error err;
    assert_ok(pap_plan_parse(plan_with(members), "plan.json", PAP_PLAN_WRITTEN, &plan, &err), &err);
    return plan;
}

static void defaults_are_written_in_once(void **state)
{
    (void)state;
    pap_plan *plan = parsed("'hypotheses': [{'id': 'a', 'outcome': 'y'}, {'id': 'b', 'outcome': "
                            "'z', 'role': 'secondary'}]");
    assert_near(number_at(plan->json, "folds.count"), 5, 0);
    assert_string_equal(text_at(plan->json, "hypotheses.0.estimator.method"), "crossfit");
    assert_true(
        json_equal(json_at(plan->json, "tests"),
                   json_of("[{'id': 'primary', 'of': ['a'], 'rule': 'holm', 'alpha': 0.05}, "
                           "{'id': 'secondary', 'of': ['b'], 'rule': 'holm', 'alpha': 0.05}]")));
    pap_plan *again = NULL;
    pap_error err;
    assert_ok(pap_plan_parse(plan->json, "plan.json", PAP_PLAN_WRITTEN, &again, &err), &err);
    assert_true(json_equal(plan->json, again->json));
    pap_plan_free(again);
    pap_plan_free(plan);
}

static void each_fault_names_its_key(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'fold': {}", "fold is not a known key. Did you mean \"folds\"?"},
        {"'pap': 2", "format 1"},
        {"'design': {'type': 'complete', 'strata': 'b'}", "Did you mean \"block\"?"},
        {"'design': {'type': 'Stratified'}", "name the strata in design.block"},
        {"'data': {'id': 'id', 'treatment': 'd', 'cluster': 'v'}", "in design.cluster"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'method': 'ols'}]", "inside the estimator"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'where': 1}]", "column, equals, min, max"},
        {"'folds': {'count': 1}", "folds.count must be a whole number from 2 to 100"},
        {"'folds': {'by': 'block'}", "design.block"},
        {"'design': {'type': 'bernoulli'}", "design.p is missing"},
        {"'design': {'type': 'bernoulli', 'p': 0.5, 'block': 'b'}", "design.block"},
        {"'design': {'type': 'complete', 'p': 50}", "design.p must be a share"},
        {"'design': {'type': 'complete', 'p': {'0': 0.5, '1': 0.4}}", "add up to 0.9"},
        {"'design': {'type': 'complete', 'p': {'x': 0.5, 'z': 0.5}}", "not an arm"},
        {"'design': {'type': 'observational', 'p': 0.5}", "design.p"},
        {"'hypotheses': []", "hypotheses is empty"},
        {"'hypotheses': [{'id': 'a'}]", "hypotheses[0].outcome is missing"},
        {"'hypotheses': [{'id': 'a ', 'outcome': 'y'}]", "no space at either end"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y'}, {'id': 'a', 'outcome': 'z'}]",
         "hypotheses[1].id"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'contrast': [1]}]", "[treated, control]"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'contrast': [[1, 2], 2.0]}]", "both sides"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'where': {'column': 'x'}}]", "where[0]"},
        {"'hypotheses': [{'id': 'a', 'combine': {'a': 1}}]", "not estimated from an outcome"},
        {"'hypotheses': [{'id': 'a', 'outcome': 'y', 'combine': {'b': 1}}]", "outcome has no"},
        {"'datasets': ['mid', 'end']", "hypotheses[0].dataset is missing"},
        {"'datasets': ['m', 'e'], 'hypotheses': [{'id': 'a', 'outcome': 'y', 'dataset': 'm'}, "
         "{'id': 'b', 'outcome': 'z', 'dataset': 'e'}, {'id': 'c', 'combine': {'a': 1, 'b': 1}}]",
         "spans the datasets"},
        {"'derive': [{'name': 'y', 'op': 'log', 'of': 'y'}]", "before derive[0] builds it"},
        {"'tests': [{'id': 'a', 'of': ['a']}]", "already names a hypothesis"},
        {"'tests': [{'id': 't', 'of': ['a', 'a']}]", "twice"},
        {"'tests': [{'id': 't', 'of': ['b']}]", "no hypothesis has the id \"b\""},
        {"'tests': [{'id': 't', 'of': ['a'], 'alpha': 5}]", "tests[0].alpha"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_plan *plan = NULL;
        pap_error err = {""};
        const pap_status status =
            pap_plan_parse(plan_with(cases[i][0]), "plan.json", PAP_PLAN_WRITTEN, &plan, &err);
        assert_contains(err.message, cases[i][1]);
        assert_contains(err.message, "plan.json: ");
        assert_int_equal(status, PAP_EINPUT);
    }
}

static void a_contrast_has_its_own_share(void **state)
{
    (void)state;
    pap_plan *plan = parsed("'design': {'type': 'complete', 'p': {'none': 0.33, 'cash': 0.33, "
                            "'loan': 0.33}}, 'hypotheses': [{'id': 'a', 'outcome': 'y', "
                            "'contrast': [['cash', 'loan'], 'none']}]");
    assert_string_equal(plan->design.arms[0].label, "cash");
    assert_near(plan->design.arms[0].share, 1.0 / 3, 1e-15);
    assert_near(pap_plan_share(plan, plan->hypotheses), 2.0 / 3, 1e-15);
    pap_plan_free(plan);
}

static void a_lone_share_belongs_to_the_treated_label(void **state)
{
    (void)state;
    static const struct {
        const char *contrast, *first_arm;
        double share;
    } cases[] = {{"['aid', 'none']", "aid", 0.25}, {"[1, 0]", "0", 0.25}, {"[0, 1]", "0", 0.75}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_plan *plan = parsed(pap_arena_printf(
            &test_arena,
            "'design': {'type': 'complete', 'p': 0.25}, 'hypotheses': [{'id': 'a', 'outcome': 'y', "
            "'contrast': %s}]",
            cases[i].contrast));
        assert_string_equal(plan->design.arms[0].label, cases[i].first_arm);
        assert_near(pap_plan_share(plan, plan->hypotheses), cases[i].share, 1e-15);
        pap_plan_free(plan);
    }
}

static void a_result_is_read_back_by_id(void **state)
{
    (void)state;
    pap_plan *old =
        parsed("'hypotheses': [{'id': 'a', 'outcome': 'y'}, {'id': 'b', 'outcome': 'z'}]");
    pap_plan *new =
        parsed("'hypotheses': [{'id': 'c', 'outcome': 'w'}, {'id': 'b', 'outcome': 'z'}, "
               "{'id': 'a', 'outcome': 'y'}]");
    pap_result *result = pap_result_new(old);
    result->findings[0] = (pap_finding){.estimate = 0.1 + 0.2,
                                        .se = 1,
                                        .df = INFINITY,
                                        .n = 7,
                                        .details = json_pack("{sf}", "r2", 0.5)};
    result->correlation[1] = result->correlation[2] = -0.25;
    result->decisions[0].rejected[0] = true;
    pap_result *read = pap_result_from_json(new, keep(pap_result_json(result)));
    assert_int_equal(read->findings[0].status, PAP_PENDING);
    assert_true(read->findings[2].estimate == 0.1 + 0.2 && isinf(read->findings[2].df));
    assert_true(json_equal(read->findings[2].details, json_of("{'r2': 0.5}")));
    assert_near(read->correlation[1 * 3 + 2], -0.25, 0);
    assert_true(isnan(read->correlation[1]));
    assert_true(read->decisions[0].rejected[2] && !read->decisions[0].rejected[0]);
    pap_result_free(read);
    pap_result_free(result);
    pap_plan_free(new);
    pap_plan_free(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(defaults_are_written_in_once),
                                       cmocka_unit_test(each_fault_names_its_key),
                                       cmocka_unit_test(a_contrast_has_its_own_share),
                                       cmocka_unit_test(a_lone_share_belongs_to_the_treated_label),
                                       cmocka_unit_test(a_result_is_read_back_by_id)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
