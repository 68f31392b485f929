/* Rubin's rules against mice and mitml, and imputation against the values that were taken away. */
#include "tests/support/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/buffer.h"
#include "estimators/imputation/pooling.h"

static void one_estimate_is_pooled_as_by_mice(void **state)
{
    (void)state;
    const pap_pooled pooled =
        pap_pool_estimates(&test_arena, (pap_dense){5, 1, (double[]){1.1, 1.4, 0.9, 1.3, 1.25}},
                           (pap_dense){1, 1, (double[]){0.09}}, 30);
    assert_close(pooled.values[0], 1.19, 1e-12);
    assert_close(pooled.covariance.values[0], 0.1356, 1e-12);
    assert_close(pooled.df, 12.2348163414996, 1e-12);
}

static void joint_tests_are_pooled_as_by_mitml(void **state)
{
    (void)state;
    double values[] = {1.1, 0.2, 1.4, -0.1, 0.9, 0.3, 1.3, 0.1, 1.25, 0.5};
    const pap_pooled pooled =
        pap_pool_estimates(&test_arena, (pap_dense){5, 2, values},
                           (pap_dense){2, 2, (double[]){0.09, 0.02, 0.02, 0.16}}, INFINITY);
    assert_close(pooled.df, 29.62503090438, 1e-11);
    assert_close(pooled.covariance.values[3], 0.16 * 1.4898571428571, 1e-12);
    assert_close(pap_pool_chi_squares((double[]){5, 8, 6.5, 4, 9}, 5, 2),
                 gsl_cdf_fdist_Q(2.44776357481, 2, 92.51762149206), 1e-9);
}

/* `early` predicts the outcomes. Where it is high the treated lose theirs, so complete rows
 * mislead. The columns that end in _lost have the gaps. */
static void write_trial(size_t rows)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    pap_buffer csv = {0};
    pap_buffer_puts(&csv,
                    "id,d,g,early,time,event,y,ill,kind,y_lost,ill_lost,early_lost,kind_lost\n");
    for (size_t i = 0; i < rows; i++) {
        const int d = (int)(i / 4 % 2);
        const double early = gsl_ran_ugaussian(random),
                     y = 0.3 * d + early + 0.6 * gsl_ran_ugaussian(random);
        const double time = gsl_ran_exponential(random, exp(0.4 * d - early));
        const char kind = "abc"[(early + gsl_ran_ugaussian(random) > 0) + (i % 3 == 0)];
        pap_buffer_printf(&csv, "%zu,%d,%zu,%.3f,%.3f,%d,%.3f,%d,%c,", i, d, i / 4, early,
                          fmin(time, 2), time<2, y, y> 0, kind);
        if (gsl_rng_uniform(random) < (d && early > 0 ? 0.7 : 0.1))
            pap_buffer_puts(&csv, ",,");
        else
            pap_buffer_printf(&csv, "%.3f,%d,", y, y > 0);
        if (gsl_rng_uniform(random) < 0.3)
            pap_buffer_puts(&csv, ",\n");
        else
            pap_buffer_printf(&csv, "%.3f,%c\n", early, kind);
    }
    write_text("data.csv", pap_buffer_text(&csv));
    pap_buffer_free(&csv);
    gsl_rng_free(random);
}

static void write_plan(const char *whole, const char *lost, const char *keys)
{
    write_json("plan.json", json_of("{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': "
                                    "'d'}, 'design': {'type': 'complete'}, "
                                    "'hypotheses': [{'id': 'whole', 'model': {%s}%s}, {'id': "
                                    "'dropped', 'model': {%s}%s}, {'id': "
                                    "'imputed', 'model': {%s, 'missing': 'impute', 'imputations': "
                                    "20, 'auxiliary': ['early']}%s}]}",
                                    whole, keys, lost, keys, lost, keys));
}

static void it_undoes_the_bias_of_outcomes_missing_at_random(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'formula': 'y ~ d'", "'formula': 'y_lost ~ d'", ", 'term': 'd'"},
        {"'type': 'logit', 'formula': 'ill ~ d'", "'type': 'logit', 'formula': 'ill_lost ~ d'",
         ", 'term': 'd'"},
        {"'type': 'risk_difference', 'formula': 'y > 0 ~ d'",
         "'type': 'risk_difference', 'formula': 'y_lost > 0 ~ d'", ", 'term': 'd[1]'"},
        {"'type': 'mixed', 'formula': 'y ~ d + (1 | g)'",
         "'type': 'mixed', 'formula': 'y_lost ~ d + (1 | g)'",
         ", 'average': {'column': 'd', 'contrast': [1, 0]}"}};
    write_trial(2000);
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_plan(cases[c][0], cases[c][1], cases[c][2]);
        const json_t *found = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses");
        const double truth = number_at(found, "0.estimate"), se = number_at(found, "0.se");
        assert_true(number_at(found, "1.estimate") < truth - 4 * se);
        assert_near(number_at(found, "2.estimate"), truth, 1.5 * se);
        assert_true(number_at(found, "2.se") > se && number_at(found, "2.se") < 1.5 * se);
        assert_int_equal(number_at(found, "2.n"), 2000);
        assert_string_equal(text_at(found, "2.guarantee"), "assumed");
    }
}

static void tests_are_pooled_on_their_side(void **state)
{
    (void)state;
    write_trial(2000);
    write_plan("'type': 'wilcoxon', 'formula': 'y ~ d'",
               "'type': 'wilcoxon', 'formula': 'y_lost ~ d'", ", 'alternative': 'greater'");
    const json_t *found = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses");
    assert_true(number_at(found, "1.p") > 0.5);
    assert_near(number_at(found, "2.z"), number_at(found, "0.z") - 1, 1.5);
}

static void a_time_to_an_event_predicts_its_covariates(void **state)
{
    (void)state;
    write_trial(2000);
    write_json("plan.json", json_of("{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': "
                                    "'d'}, 'design': {'type': 'complete'}, "
                                    "'hypotheses': [{'id': 'whole', 'term': 'early', 'model': "
                                    "{'type': 'cox', 'formula': 'Surv(time, event) "
                                    "~ d + early + kind'}}, {'id': 'imputed', 'term': "
                                    "'early_lost', 'model': {'type': 'cox', 'formula': "
                                    "'Surv(time, event) ~ d + early_lost + kind_lost', 'missing': "
                                    "'impute', 'imputations': 10}}]}"));
    const json_t *found = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses");
    assert_close(number_at(found, "1.estimate"), number_at(found, "0.estimate"), 0.1);
}

static void it_depends_on_the_seed_alone(void **state)
{
    (void)state;
    write_trial(200);
    write_plan("'formula': 'y ~ d + kind'", "'formula': 'y_lost ~ d + kind_lost'", ", 'term': 'd'");
    shell("(head -1 data.csv; sed 1d data.csv | sort -r) > sorted.csv");
    const json_t *first =
        json_at(answer(0, "pap estimate plan.json data.csv --threads 1"), "hypotheses.2");
    assert_true(
        json_equal(first, json_at(answer(0, "pap estimate plan.json sorted.csv --threads 3"),
                                  "hypotheses.2")));
    assert_true(
        number_at(first, "estimate") !=
        number_at(answer(0, "pap estimate plan.json data.csv --seed 1"), "hypotheses.2.estimate"));
}

static void with_nothing_missing_it_changes_nothing(void **state)
{
    (void)state;
    write_trial(200);
    write_plan("'formula': 'y ~ d'", "'formula': 'y ~ d'", ", 'term': 'd'");
    const json_t *found = json_at(answer(0, "pap estimate plan.json data.csv"), "hypotheses");
    assert_true(number_at(found, "2.p") == number_at(found, "0.p"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_estimate_is_pooled_as_by_mice),
        cmocka_unit_test(joint_tests_are_pooled_as_by_mitml),
        scratch_test(it_undoes_the_bias_of_outcomes_missing_at_random),
        scratch_test(tests_are_pooled_on_their_side),
        scratch_test(a_time_to_an_event_predicts_its_covariates),
        scratch_test(it_depends_on_the_seed_alone),
        scratch_test(with_nothing_missing_it_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
