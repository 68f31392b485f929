/* The cross-fit against reference.py, which computes it directly from its formulas. */
#include "tests/support/support.h"

#include <math.h>

#define HERE "tests/estimators/crossfit/"

static json_t *plan_of(const json_t *reference)
{
    json_t *plan = json_of("{'pap': 1, 'title': 'A reference', 'folds': {'file': 'folds_%s.csv'},"
                           " 'data': {'id': 'id', 'treatment': '%s',"
                           "          'covariates': ['x1', 'town', 'x2', 'x3', 'woman', 'twice']},"
                           " 'hypotheses': [{'id': 'y', 'outcome': 'y'}]}",
                           text_at(reference, "folds"), text_at(reference, "treatment"));
    json_t *hypothesis = json_at(plan, "hypotheses.0");
    json_object_set(plan, "design", json_at(reference, "design"));
    json_object_set(hypothesis, "estimator", json_at(reference, "estimator"));
    json_object_set_new(json_at(hypothesis, "estimator"), "version", json_integer(1));
    if (json_at(reference, "where"))
        json_object_set(hypothesis, "where", json_at(reference, "where"));
    return plan;
}

static void estimates_errors_and_fits_are_those_of_the_formulas(void **state)
{
    (void)state;
    static const char *const keys[] = {"estimate", "se", "df", "r2"};
    const json_t *cases = json_at(read_json(source_path(HERE "reference.json")), "cases");
    assert_int_equal(json_array_size(cases), 27);
    assert_int_equal(shell("cp '%s'*.csv .", source_path(HERE)).status, 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *want = json_array_get(cases, i);
        write_json("plan.json", plan_of(want));
        const json_t *got = json_at(answer(0, "pap estimate plan.json trial.csv"), "hypotheses.0");
        /* Ridge stops iterating once the fit is this near. */
        const double tolerance =
            pap_json_is(json_at(want, "estimator.learner"), "type", "ridge") ? 3e-4 : 1e-7;
        assert_string_equal(text_at(got, "scheme"), text_at(want, "scheme"));
        for (size_t k = 0; k < PAP_COUNT(keys); k++)
            if (!(fabs(number_at(got, keys[k]) - number_at(want, keys[k])) < tolerance))
                fail_msg("case %zu: %s is %.12g, not %.12g", i, keys[k], number_at(got, keys[k]),
                         number_at(want, keys[k]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(estimates_errors_and_fits_are_those_of_the_formulas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
