/* What an amendment changes, for each hypothesis and in words. */
#include "mechanism/plan/resolver.h"
#include "study/plan/changes.h"
#include "tests/support/support.h"

static json_t *original(void)
{
    return json_of(
        "{'pap': 1, 'title': 'T', 'design': {'type': 'complete'}, 'folds': {'count': 5},"
        " 'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x', 'w']},"
        " 'derive': [{'name': 'total', 'op': 'sum', 'of': ['p', 'q']}],"
        " 'hypotheses': [{'id': 'a', 'outcome': 'total', 'estimator': {'learner': 'ols'}},"
        "                {'id': 'b', 'outcome': 'y', 'estimator': {'learner': 'ols'}},"
        "                {'id': 'c', 'outcome': 'z', 'covariates': ['x'], 'estimator': {'learner': "
        "'ols'}},"
        "                {'id': 'gap', 'combine': {'a': 1, 'c': -1}}],"
        " 'tests': [{'id': 'ab', 'rule': 'holm', 'of': ['a', 'b'], 'alpha': 0.04},"
        "           {'id': 'own', 'rule': 'each', 'of': ['c'], 'alpha': 0.01}]}");
}

static pap_plan *resolved(const json_t *json)
{
    pap_error err;
    pap_plan *plan = NULL;
    assert_ok(pap_plan_resolve(json, "plan.json", &plan, &err), &err);
    return plan;
}

static void each_edit_reaches_exactly_the_hypotheses_that_rest_on_it(void **state)
{
    (void)state;
    /* For a, b, c and gap: unchanged (.), in tests (t), in itself (I), or added (+). */
    static const struct {
        const char *object, *edit, *changes, *words;
    } cases[] = {
        {NULL, "'title': 'U'", "....", "changed title from \"T\" to \"U\""},
        {"folds", "'count': 4", "IIII", "changed folds.count from 5 to 4"},
        {"data", "'missing': ['-99']", "IIII", "data.missing"},
        {"data", "'covariates': ['x', 'w', 'v']", "II.I", "added [\"v\"] to data.covariates"},
        {"data", "'categorical': ['w']", "II.I", "data.categorical"},
        {"derive.0", "'op': 'mean'", "It.I", "derived column \"total\": changed op"},
        {"hypotheses.1", "'alternative': 'greater'", "tI..",
         "hypothesis \"b\": changed alternative"},
        {"hypotheses.3", "'id': 'net'", "...+", "removed the hypothesis \"gap\""},
        {"tests.0", "'alpha': 0.03", "tt..", "test \"ab\": changed alpha from 0.04 to 0.03"},
        {"tests.0", "'of': ['a']", "tt..", "removed [\"b\"] from of"}};
    pap_plan *before = resolved(original());
    assert_int_equal(pap_plan_changes(&test_arena, before, before).count, 0);
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        json_t *json = original();
        json_object_update(cases[i].object ? json_at(json, cases[i].object) : json,
                           json_of("{%s}", cases[i].edit));
        pap_plan *after = resolved(json);
        const pap_change *changes = pap_hypothesis_changes(&test_arena, before, after);
        char letters[5] = "";
        for (size_t h = 0; h < 4; h++)
            letters[h] = ".tI+"[changes[h]];
        assert_string_equal(letters, cases[i].changes);
        const pap_names words = pap_plan_changes(&test_arena, before, after);
        assert_contains(pap_names_join(&test_arena, &words), cases[i].words);
        pap_plan_free(after);
    }
    pap_plan_free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edit_reaches_exactly_the_hypotheses_that_rest_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
