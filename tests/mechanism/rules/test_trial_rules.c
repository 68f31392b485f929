/* Hochberg's step-up, graphs and interim looks. */
#include "tests/support/families.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "mechanism/plan/resolver.h"
#include "mechanism/rules/looks.h"

static const pap_decision *decide_p(pap_result *result, const double *p, unsigned hidden)
{
    double z[8] = {0};
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        z[i] = gsl_cdf_ugaussian_Qinv(p[i]);
    family_report(result, z, 0);
    return family_decide(result, hidden);
}

static void assert_adjusted(const char *test, const double *p, unsigned hidden, const double *want)
{
    pap_result *result = family_new("gggg", test);
    const pap_decision *decision = decide_p(result, p, hidden);
    for (size_t i = 0; i < 4; i++)
        assert_close(decision->adjusted_p[i], want[i], 1e-10);
    family_free(result);
}

static void hochberg_steps_up_from_the_largest_p(void **state)
{
    (void)state;
    static const double p[] = {0.02, 0.045, 0.03, 0.004};
    assert_adjusted("'rule': 'hochberg'", p, 0, (double[]){0.045, 0.045, 0.045, 0.016});
    assert_adjusted("'rule': 'hochberg'", p, 2, (double[]){0.06, 1, 0.06, 0.016});
}

/* By hand: b goes at 0.005 / 0.5, and leaves a 3/4 and d 1/4; a goes at 0.01 / 0.75, and leaves c
 * and d a half each; c goes at 0.1 / 0.5, and leaves d all. */
static void a_graph_passes_levels_along_its_edges(void **state)
{
    (void)state;
    static const char *const doses = "'rule': 'graph', 'weights': {'a': 0.5, 'b': 0.5}, "
                                     "'transitions': {'a': {'b': 0.5, 'c': 0.5}, "
                                     "'b': {'a': 0.5, 'd': 0.5}, 'c': {'b': 1}, 'd': {'a': 1}}";
    static const double p[] = {0.01, 0.005, 0.1, 0.5};
    assert_adjusted(doses, p, 0, (double[]){0.04 / 3, 0.01, 0.2, 0.5});
    assert_adjusted(doses, p, 1, (double[]){1, 0.01, 1, 1});
    assert_adjusted("'rule': 'graph'", p, 0, (double[]){0.04, 0.02, 0.4, 1});
}

static void a_complete_graph_is_holms_rule(void **state)
{
    (void)state;
    pap_result *holm = family_new("ggg", "'rule': 'holm'");
    pap_result *graph = family_new(
        "ggg", "'rule': 'graph', 'transitions': {'a': {'b': 0.5, 'c': 0.5}, 'b': {'a': 0.5, "
               "'c': 0.5}, 'c': {'a': 0.5, 'b': 0.5}}");
    pap_random random = family_random(1);
    for (size_t draw = 0; draw < 200; draw++) {
        double p[8] = {0}, want[3];
        for (size_t i = 0; i < 3; i++)
            p[i] = pow(pap_random_uniform(&random), 3);
        for (size_t i = 0; i < 3; i++)
            want[i] = decide_p(holm, p, 0)->adjusted_p[i];
        for (size_t i = 0; i < 3; i++)
            assert_close(decide_p(graph, p, 0)->adjusted_p[i], want[i], 1e-12);
    }
    family_free(holm);
    family_free(graph);
}

static void rules_that_would_not_hold_their_level_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *sides, *test, *cause;
    } cases[] = {
        {"gg", "'rule': 'graph', 'weights': [0.6, 0.6]", "weights sum to 1.2"},
        {"gg", "'rule': 'graph', 'weights': [1.5, -0.5]", "no share"},
        {"gg", "'rule': 'graph', 'weights': [1]", "must hold 2 numbers"},
        {"gg", "'rule': 'graph', 'weights': {}", "are all 0"},
        {"gg", "'rule': 'graph', 'weights': {'z': 1}", "\"z\" is not in"},
        {"gg", "'rule': 'graph', 'transitions': {'a': {'a': 1}}", "to itself"},
        {"gg", "'rule': 'graph', 'transitions': {'a': [0, 1]}", "by id"},
        {"gg", "'rule': 'graph', 'transitions': [[0, 1], [1, 0]]", "by id"},
        {"ggg", "'rule': 'graph', 'transitions': {'a': {'b': 0.7, 'c': 0.7}}", "transitions.a sum"},
        {"gg", "'rule': 'sequential', 'information': [1]", "each of the 2 looks"},
        {"gg", "'rule': 'sequential', 'information': [0.5, 0.9]", "end at 1"},
        {"gg", "'rule': 'sequential', 'information': [1, 1]", "rise"},
        {"gt", "'rule': 'sequential', 'information': [0.5, 1]", "one \"alternative\""},
    };
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        pap_plan *plan = NULL;
        pap_error err = {0};
        assert_int_equal(
            pap_plan_resolve(family_json(cases[c].sides, cases[c].test), "plan.json", &plan, &err),
            PAP_EINPUT);
        assert_contains(err.message, cases[c].cause);
    }
}

/* Five equal looks at a two-sided 0.05, as Lan and DeMets's own program prints them. */
static void bounds_are_the_published_ones(void **state)
{
    (void)state;
    static const double want[2][5] = {{4.8769, 3.3569, 2.6803, 2.2898, 2.0310},
                                      {2.4380, 2.4268, 2.4101, 2.3966, 2.3859}};
    for (pap_spending spending = PAP_OBRIEN_FLEMING; spending <= PAP_POCOCK; spending++) {
        pap_boundaries design = {5, true, {0.2, 0.4, 0.6, 0.8, 1}, {0}};
        pap_boundaries_spend(&design, spending, 0.05);
        double chances[5], spent = 0;
        pap_boundaries_crossing(&design, 0, chances);
        for (size_t k = 0; k < 5; k++) {
            assert_near(design.bounds[k], want[spending][k], 2e-4);
            spent += chances[k];
        }
        assert_near(spent, 0.025, 1e-10);
    }
}

static void the_earliest_and_closest_looks_have_finite_bounds(void **state)
{
    (void)state;
    pap_boundaries design = {4, false, {0.01, 0.02, 0.99, 1}, {0}};
    pap_boundaries_spend(&design, PAP_OBRIEN_FLEMING, 1e-6);
    double chances[4];
    pap_boundaries_crossing(&design, 0, chances);
    assert_close(chances[0] + chances[1] + chances[2] + chances[3], 1e-6, 1e-7);
    assert_true(isfinite(design.bounds[0]) && design.bounds[1] > 20);
}

static void half_of_the_corrected_estimates_are_too_high(void **state)
{
    (void)state;
    enum { TRIALS = 1200 };
    const double drift = 2.6;
    pap_boundaries design = {3, false, {0.4, 0.75, 1}, {0}};
    pap_boundaries_spend(&design, PAP_POCOCK, 0.025);
    pap_random random = family_random(2);
    double high = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double score = 0, before = 0;
        for (size_t k = 0; k < 3; before = design.information[k++]) {
            const double added = design.information[k] - before, root = sqrt(design.information[k]);
            score +=
                drift * added + sqrt(added) * gsl_cdf_ugaussian_Qinv(pap_random_uniform(&random));
            if (k == 2 || score / root >= design.bounds[k]) {
                high += pap_boundaries_median_z(&design, k, score / root) / root > drift;
                break;
            }
        }
    }
    assert_near(high / TRIALS, 0.5, 0.04);
}

static void a_stop_excuses_only_the_looks_after_it(void **state)
{
    (void)state;
    pap_result *result = family_new("ggg", "'rule': 'sequential', 'information': [0.4, 0.75, 1]");
    family_report(result, (double[]){2, 3, NAN}, 0);
    pap_test_decide(result, result->plan->tests, NULL, result->decisions);
    assert_string_equal(text_at(result->decisions->details, "stopped"), "b");
    assert_true(number_at(result->decisions->details, "estimate") < 3);
    assert_true(pap_hypothesis_is_stop(result, 1) && !pap_hypothesis_is_stop(result, 0));
    family_report(result, (double[]){2, 1, NAN}, 0);
    pap_test_decide(result, result->plan->tests, NULL, result->decisions);
    assert_false(pap_hypothesis_is_stop(result, 1));
    assert_true(json_is_null(json_at(result->decisions->details, "estimate")));
    family_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hochberg_steps_up_from_the_largest_p),
        cmocka_unit_test(a_graph_passes_levels_along_its_edges),
        cmocka_unit_test(a_complete_graph_is_holms_rule),
        cmocka_unit_test(rules_that_would_not_hold_their_level_are_refused),
        cmocka_unit_test(bounds_are_the_published_ones),
        cmocka_unit_test(the_earliest_and_closest_looks_have_finite_bounds),
        cmocka_unit_test(half_of_the_corrected_estimates_are_too_high),
        cmocka_unit_test(a_stop_excuses_only_the_looks_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
