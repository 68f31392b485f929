#include "tests/support/families.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "mechanism/plan/resolver.h"

/* Reports one-sided statistics with these p-values. */
static pap_result *with_p(const char *sides, const char *test, const double *p)
{
    pap_result *result = family_new(sides, test);
    double z[16];
    for (size_t i = 0; sides[i]; i++)
        z[i] = gsl_cdf_ugaussian_Qinv(p[i]);
    family_report(result, z, 0);
    return result;
}

static void adjusted_p_values_are_the_textbooks(void **state)
{
    (void)state;
    static const double p[] = {0.012, 0.04, 0.03, 0.005, 0.4};
    static const struct {
        const char *test;
        unsigned hidden;
        double want[5];
    } cases[] = {
        {"'rule': 'each'", 0, {0.012, 0.04, 0.03, 0.005, 0.4}},
        {"'rule': 'bonferroni'", 0, {0.06, 0.2, 0.15, 0.025, 1}},
        {"'rule': 'holm'", 0, {0.048, 0.09, 0.09, 0.025, 0.4}},
        {"'rule': 'holm'", 8, {0.06, 0.12, 0.12, 1, 0.8}},
        {"'rule': 'max_t'", 8, {0.06, 0.12, 0.12, 1, 0.8}},
        {"'rule': 'sequence'", 0, {0.012, 0.04, 0.04, 0.04, 0.4}},
        {"'rule': 'sequence'", 2, {0.012, 1, 1, 1, 1}},
        {"'rule': 'all'", 0, {0.4, 0.4, 0.4, 0.4, 0.4}},
        {"'rule': 'fdr', 'method': 'bh', 'alpha': 0.04", 0, {0.03, 0.05, 0.05, 0.025, 0.4}},
        {"'rule': 'fdr'", 0, {0.0685, 0.685 / 6, 0.685 / 6, 0.685 / 12, 2.74 / 3}},
    };
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        pap_result *result = with_p("ggggg", cases[c].test, p);
        const pap_decision *decision = family_decide(result, cases[c].hidden);
        for (size_t i = 0; i < 5; i++) {
            assert_close(decision->adjusted_p[i], cases[c].want[i], 1e-12);
            assert_int_equal(decision->rejected[i], cases[c].want[i] <= result->plan->tests->alpha);
        }
        family_free(result);
    }
}

/* The largest p that Benjamini and Hochberg reject at this level, and how many they do. */
static double step_up(const double *sorted, size_t n, double level, size_t *count)
{
    for (*count = n; *count && sorted[*count - 1] > level * (double)*count / (double)n;)
        --*count;
    return *count ? sorted[*count - 1] : 0;
}

static bool two_stages_reject(const double *sorted, size_t n, size_t i, double q)
{
    size_t first, second;
    step_up(sorted, n, q / (1 + q), &first);
    return first == n ||
           sorted[i] <= step_up(sorted, n, q / (1 + q) * (double)n / (double)(n - first), &second);
}

static void a_sharpened_q_is_the_least_level_at_which_two_stages_reject(void **state)
{
    (void)state;
    static const double p[] = {0.0004, 0.003, 0.011, 0.019, 0.04, 0.2, 0.21, 0.7};
    pap_result *result = with_p("gggggggg", "'rule': 'fdr', 'method': 'sharpened'", p);
    const double *q = family_decide(result, 0)->adjusted_p;
    for (size_t i = 0; i < PAP_COUNT(p); i++) {
        assert_true(two_stages_reject(p, 8, i, q[i] * (1 + 1e-9)));
        assert_false(two_stages_reject(p, 8, i, q[i] * (1 - 1e-9)));
    }
    assert_string_equal(text_at(family_prove(result, false), "status"), "note");
    family_free(result);
}

static void k_of_n_rejects_only_the_joint_null(void **state)
{
    (void)state;
    pap_result *result = with_p("ggg", "'rule': 'k_of_n', 'k': 2", (double[]){0.03, 0.5, 0.001});
    const pap_decision *decision = family_decide(result, 0);
    assert_true(decision->reject);
    assert_false(decision->rejected[0] || decision->rejected[1] || decision->rejected[2]);
    assert_close(number_at(decision->details, "p"), 0.045, 1e-12);
    assert_true(family_decide(result, 2)->reject);
    assert_false(family_decide(result, 1)->reject);
    family_free(result);
}

static void an_index_turns_the_correlation_with_the_alternative(void **state)
{
    (void)state;
    pap_result *result = family_new("gl", "'rule': 'index', 'weights': {'b': 1, 'a': 2}");
    family_report(result, (double[]){1.5, -1}, 0.25);
    assert_close(number_at(family_decide(result, 0)->details, "z"), 4 / sqrt(5 - 1), 1e-12);
    assert_true(family_decide(result, 0)->reject);
    assert_false(family_decide(result, 2)->reject);
    family_report(result, (double[]){1.5, -1}, NAN);
    assert_close(number_at(family_decide(result, 0)->details, "z"), 4.0 / 3, 1e-12);
    family_free(result);
}

static void an_index_of_statistics_that_cancel_does_not_reject(void **state)
{
    (void)state;
    pap_result *result = family_new("tt", "'rule': 'index'");
    family_report(result, (double[]){1, -0.999}, -1);
    assert_false(family_decide(result, 0)->reject);
    family_free(result);
}

static void max_t_is_sidak_when_independent_and_unadjusted_for_copies(void **state)
{
    (void)state;
    static const char *const families[] = {"ggg", "ttt", "gtl"};
    for (size_t f = 0; f < PAP_COUNT(families); f++) {
        pap_result *result = family_new(families[f], "'rule': 'max_t'");
        family_report(result, (double[]){1.9, 2.6, -1.2}, 0);
        const double *adjusted = family_decide(result, 0)->adjusted_p;
        assert_close(adjusted[1], 1 - pow(1 - result->findings[1].p, 3), 1e-3);
        assert_close(adjusted[0], 1 - pow(1 - result->findings[0].p, 2), 1e-3);
        assert_close(adjusted[2], result->findings[2].p, 1e-9);
        family_free(result);
    }
    pap_result *result = family_new("ttt", "'rule': 'max_t'");
    family_report(result, (double[]){2, 2, 2}, 1);
    assert_close(family_decide(result, 0)->adjusted_p[0], 0.0455003, 2e-3);
    family_report(result, (double[]){2, 2, 2}, -0.9); /* no three can be so opposed */
    assert_close(family_decide(result, 0)->adjusted_p[0], 3 * 0.0455003, 1e-5);
    family_free(result);
}

static void best_rejects_a_clear_winner_and_only_on_a_full_report(void **state)
{
    (void)state;
    pap_result *result = family_new("lll", "'rule': 'best'");
    family_report(result, (double[]){0.5, -4, 1}, 0.3);
    const pap_decision *decision = family_decide(result, 0);
    assert_true(decision->reject && decision->rejected[1] && !decision->rejected[0]);
    assert_near(number_at(decision->details, "ci.0"), -4 - 1.96, 0.06);
    assert_false(family_decide(result, 1)->reject);
    family_report(result, (double[]){-2.15, -2.2, 1}, 0.3); /* significant, but nearly tied */
    assert_false(family_decide(result, 0)->reject);
    family_report(result, (double[]){6, 5, 7}, 0.3); /* the wrong direction */
    assert_false(family_decide(result, 0)->reject);
    family_free(result);
}

static void few_degrees_of_freedom_and_spent_levels_are_notes(void **state)
{
    (void)state;
    pap_result *result = family_new("tt", "'rule': 'max_t'");
    family_report(result, (double[]){1, 2}, 0.5);
    assert_string_equal(text_at(family_prove(result, true), "status"), "pass");
    result->findings[1].df = 12;
    assert_contains(text_at(family_prove(result, true), "detail"), "only 12 degrees of freedom");
    assert_string_equal(text_at(family_prove(result, true), "status"), "note");
    family_free(result);

    result = family_new("ttt", "'rule': 'each'");
    assert_contains(text_at(family_prove(result, false), "detail"), "add up to 0.15");
    family_free(result);
}

static void bad_options_name_the_key(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"gg", "'rule': 'holme'", "Did you mean \"holm\"?"},
        {"gg", "'rule': 'holm', 'k': 1", "tests[0].k is not a known key"},
        {"gg", "'rule': 'k_of_n'", "tests[0].k is missing"},
        {"gg", "'rule': 'k_of_n', 'k': 3", "lists only 2"},
        {"gt", "'rule': 'index'", "all one-sided or all two-sided"},
        {"gg", "'rule': 'index', 'weights': [1]", "must hold 2 numbers"},
        {"gg", "'rule': 'index', 'weights': [1, -1]", "negative weight"},
        {"tt", "'rule': 'index', 'weights': {'a': 1, 'z': 1}", "\"b\" needs a number"},
        {"gg", "'rule': 'table', 'cuts': [[1]], 'values': [0, 1]", "for each of a and b"},
        {"g", "'rule': 'table', 'cuts': [[2, 2]], 'values': [0, 0, 1]", "cuts[0][1]"},
        {"g", "'rule': 'table', 'cuts': [[2]], 'values': [0]", "list of 2 numbers"},
        {"g", "'rule': 'table', 'cuts': [[2]], 'values': [0, 1.5]", "values[1]"},
        {"g",
         "'rule': 'table', 'cuts': [[2]], 'values': [0, 1], 'partial': {'reported': 'a', 'values': "
         "[0, 1]}",
         "already says"},
        {"g",
         "'rule': 'table', 'cuts': [[2]], 'values': [0, 1], 'partial': {'reported': 'z', 'values': "
         "[0, 1]}",
         "\"z\" is not in"},
        {"gg",
         "'rule': 'table', 'cuts': [[2], [2]], 'values': [0, 0, 0, 1], 'null_covariance': [[1, 1], "
         "[1, 1]]",
         "not positive definite"},
    };
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        pap_plan *plan;
        pap_error err;
        assert_int_equal(
            pap_plan_resolve(family_json(cases[c][0], cases[c][1]), "plan.json", &plan, &err),
            PAP_EINPUT);
        assert_contains(err.message, cases[c][2]);
    }
}

static void a_correlation_cannot_span_datasets(void **state)
{
    (void)state;
    json_t *json = family_json("gg", "'rule': 'index'");
    json_object_update(json, json_of("{'datasets': ['early', 'late']}"));
    json_object_update(json_at(json, "hypotheses.0"), json_of("{'dataset': 'early'}"));
    json_object_update(json_at(json, "hypotheses.1"), json_of("{'dataset': 'late'}"));
    pap_plan *plan;
    pap_error err;
    assert_int_equal(pap_plan_resolve(json, "plan.json", &plan, &err), PAP_EINPUT);
    assert_contains(err.message, "different datasets");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adjusted_p_values_are_the_textbooks),
        cmocka_unit_test(a_sharpened_q_is_the_least_level_at_which_two_stages_reject),
        cmocka_unit_test(k_of_n_rejects_only_the_joint_null),
        cmocka_unit_test(an_index_turns_the_correlation_with_the_alternative),
        cmocka_unit_test(an_index_of_statistics_that_cancel_does_not_reject),
        cmocka_unit_test(max_t_is_sidak_when_independent_and_unadjusted_for_copies),
        cmocka_unit_test(best_rejects_a_clear_winner_and_only_on_a_full_report),
        cmocka_unit_test(few_degrees_of_freedom_and_spent_levels_are_notes),
        cmocka_unit_test(bad_options_name_the_key),
        cmocka_unit_test(a_correlation_cannot_span_datasets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
