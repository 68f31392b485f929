/* dml, aipw, tmle, residual balancing and the logit. The reference values were computed from the
 * same table and folds with scikit-learn's regressions and SciPy's root finder and SLSQP. */
#include <math.h>
#include <stdio.h>

#include "base/isa.h"
#include "mechanism/analysis/analysis.h"
#include "mechanism/plan/dataset.h"
#include "mechanism/plan/resolver.h"
#include "tests/support/support.h"

enum { ROWS = 120 };

#define ABC "'a', 'b', 'c'"

static int below_1000(uint64_t *state)
{
    *state = *state * 48271 % 2147483647;
    return (int)(*state % 1000);
}

/* Beside the study's own columns: `twin` restates d, `rest` with a adds up to it, `gate` with a
 * separates its arms, `rare` marks a few controls, `side` is a category that is pure in it, and
 * `near` goes closely with it. */
static void write_study(void)
{
    FILE *data = fopen("data.csv", "w"), *folds = fopen("folds.csv", "w");
    assert_true(data && folds);
    fputs("id,y,d,a,b,c,z,w,dose,village,won,flat,twin,rest,gate,rare,side,near\n", data);
    fputs("id,fold\n", folds);
    uint64_t state = 1;
    for (int i = 0; i < ROWS; i++) {
        const int a = below_1000(&state), b = below_1000(&state), c = below_1000(&state) % 3;
        const int z = below_1000(&state) < 300 + 0.4 * b, w = below_1000(&state);
        const int d = below_1000(&state) < 50 + 0.5 * a + 100 * c + 250 * z;
        const double dose = (below_1000(&state) + a + 300 * z + 0.4 * w) / 100;
        const double y = 2 * d + a / 100.0 + b * b / 1e5 + c + below_1000(&state) / 200.0;
        fprintf(data, "%d,%.12g,%d,%g,%g,%d,%d,%g,%g,%d,%d,7,%d,%g,%g,%d,s%d,%g\n", i, y, d,
                a / 100.0, b / 100.0, c, z, w / 100.0, dose, i % 30, y + w / 100.0 > 17, 2 * d + 1,
                d - a / 100.0, d * (1 + w / 1000.0) - a / 100.0, !d && i % 7 == 0, d + 2 * c,
                d + w / 400.0);
        fprintf(folds, "%d,%d\n", i, i % 5 + 1);
    }
    fclose(data);
    fclose(folds);
}

static void write_plan(const char *design, const char *hypothesis, const char *covariates,
                       const char *estimator)
{
    write_study();
    write_json("plan.json", json_of("{'pap': 1, 'title': 't', 'design': {'type': 'observational' "
                                    "%s}, 'folds': {'file': 'folds.csv'},"
                                    "'data': {'id': 'id', 'treatment': 'd', 'covariates': [%s]},"
                                    "'hypotheses': [{'id': 'h', %s, 'estimator': {'method': %s}}]}",
                                    design, covariates, hypothesis, estimator));
}

#define Y "'outcome': 'y'"
#define DOSE "'outcome': 'y', 'treatment': 'dose'"
#define ESTIMATE "pap estimate plan.json data.csv"

static const json_t *finding(const char *design, const char *hypothesis, const char *covariates,
                             const char *estimator)
{
    write_plan(design, hypothesis, covariates, estimator);
    return json_at(answer(0, ESTIMATE), "hypotheses.0");
}

static void stops(const char *cause, const char *hypothesis, const char *covariates,
                  const char *estimator)
{
    write_plan("", hypothesis, covariates, estimator);
    refused(cause, ESTIMATE);
}

static void estimates_match_independent_ones(void **state)
{
    (void)state;
    static const struct {
        const char *design, *hypothesis, *estimator;
        double estimate, se;
    } cases[] = {
        {"", Y, "'dml', 'learner': 'ols'", 1.90891198, 0.305627985},
        {", 'cluster': 'village'", Y, "'dml', 'learner': 'ols', 'version': 1", 1.90891198,
         0.3489249216},
        {"", DOSE, "'dml', 'learner': 'ols'", 0.1078613373, 0.04501378909},
        {"", DOSE, "'dml', 'learner': 'ols', 'instruments': 'z'", 0.2349567543, 0.1335545299},
        {"", DOSE, "'dml', 'learner': 'ols', 'instruments': ['z', 'w']", 0.1639008359,
         0.1005012076},
        {"", Y, "'aipw', 'learner': 'ols'", 1.790491259, 0.3405900875},
        {"", Y, "'aipw', 'learner': 'ols', 'estimand': 'att'", 1.974801156, 0.3261362469},
        {"", Y, "'aipw', 'learner': 'ols', 'clip': 0.25", 1.859545933, 0.3212934309},
        {"", Y,
         "'aipw', 'learner': 'ols', 'propensity': {'type': 'logit', 'penalty': 'lasso', 'lambda': "
         "0.03}",
         1.859086861, 0.3134750563},
        {"", Y, "'tmle', 'learner': 'ols'", 1.787709319, 0.3406686124},
        {"", Y, "'tmle', 'learner': 'ols', 'estimand': 'att'", 1.970463456, 0.3278421976},
        {"", Y, "'residual_balancing', 'learner': {'type': 'lasso', 'lambda': 0.3}", 1.945249279,
         0.356449728},
        {"", Y,
         "'residual_balancing', 'learner': {'type': 'lasso', 'lambda': 0.3}, 'estimand': 'att'",
         1.984372791, 0.3567491952},
        {"", Y, "'residual_balancing', 'learner': 'none'", 2.043593455, 0.8546584778}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        const json_t *found =
            finding(cases[i].design, cases[i].hypothesis, ABC, cases[i].estimator);
        assert_close(number_at(found, "estimate"), cases[i].estimate, 1e-6);
        assert_close(number_at(found, "se"), cases[i].se, 1e-6);
        assert_string_equal(text_at(found, "guarantee"), "assumed");
    }
}

static void overlap_and_balance_are_shown(void **state)
{
    (void)state;
    const json_t *found = finding("", Y, ABC, "'aipw', 'learner': 'ols'");
    assert_close(number_at(found, "overlap.treated.0"), 0.1018272858, 1e-8);
    assert_close(number_at(found, "overlap.control.1"), 0.7803108153, 1e-8);
    assert_close(number_at(found, "balance.0.before"), 0.4112043113, 1e-8);
    assert_close(number_at(found, "balance.0.after"), -0.0650962452, 1e-8);
    assert_close(number_at(found, "effective_n.treated"), 44.60675909, 1e-8);
    assert_near(number_at(found, "clipped"), 0, 0);
    assert_contains(shell(ESTIMATE).out, "0.41");
    assert_near(number_at(finding("", Y, ABC, "'tmle', 'learner': 'ols', 'clip': 0.25"), "clipped"),
                14, 0);
}

static void every_learner_serves_every_method(void **state)
{
    (void)state;
    static const char *const methods[] = {"dml", "aipw", "tmle"};
    static const char *const learners[] = {"ridge", "lasso", "forest", "boost", "stack"};
    for (size_t i = 0; i < PAP_COUNT(methods) * PAP_COUNT(learners); i++) {
        const json_t *found = finding(i % 2 ? ", 'block': 'z'" : "", Y, ABC,
                                      pap_arena_printf(&test_arena, "'%s', 'learner': '%s'",
                                                       methods[i % 3], learners[i / 3]));
        assert_near(number_at(found, "estimate"), 2, 3 * number_at(found, "se"));
        assert_near(number_at(found, "se"), 0.45, 0.25);
    }
    const json_t *found = finding("", "'outcome': 'won'", "'b', 'c'", "'tmle', 'learner': 'logit'");
    assert_near(number_at(found, "estimate"), 0.25, 0.2);
}

static void a_treatment_that_the_controls_give_away_is_refused(void **state)
{
    (void)state;
    static const char *const methods[] = {"'dml', 'learner': 'lasso'", "'aipw'",
                                          "'tmle', 'learner': 'ols'", "'residual_balancing'"};
    for (size_t i = 0; i < PAP_COUNT(methods); i++) {
        stops("\"twin\" determines", Y, "'a', 'twin'", methods[i]);
        stops("\"side\" determines", Y, "'a', 'side'", methods[i]);
    }
    stops("(a, rest)", Y, ABC ", 'rest'", methods[0]);
    stops("no overlap", Y, ABC ", 'gate'", methods[0]);
    stops("separate", Y, ABC ", 'gate'", methods[2]);
    stops("no overlap", Y, ABC ", 'gate'", "'aipw', 'learner': 'lasso'");
    assert_contains(text_at(finding("", Y, ABC ", 'gate'", methods[3]), "warnings.0"),
                    "Overlap is poor");
    stops("\"flat\" has one value", DOSE, ABC, "'dml', 'learner': 'ols', 'instruments': 'flat'");
    write_plan("", DOSE, ABC, "'dml', 'learner': 'ols', 'instruments': 'side'");
    shell("sed -i 's/\"covariates\"/\"categorical\": [\"side\"], &/' plan.json");
    refused("\"side\" is a category", ESTIMATE);
    stops("\"twin\"", DOSE, "'a', 'rest'", "'dml', 'learner': 'lasso', 'instruments': 'twin'");
}

static void a_covariate_of_a_few_controls_is_clipped_with_a_warning(void **state)
{
    (void)state;
    const json_t *found = finding("", Y, ABC ", 'rare'", "'aipw', 'learner': 'ols'");
    assert_true(number_at(found, "clipped") >= 5);
    assert_contains(text_at(found, "warnings.0"), "Overlap is poor");
    assert_near(number_at(found, "estimate"), 2, 0.7);
}

static void an_estimate_that_rests_on_little_has_a_warning(void **state)
{
    (void)state;
    assert_null(json_at(finding("", Y, ABC, "'dml', 'learner': 'ols'"), "warnings"));
    assert_int_equal(shell("sed -i '2s/^\\([^,]*,[^,]*,[^,]*\\),[^,]*/\\1,5000/' data.csv").status,
                     0);
    assert_contains(text_at(answer(0, ESTIMATE), "hypotheses.0.warnings.0"), "One row");
    assert_contains(
        text_at(finding("", Y, "'near'", "'aipw', 'learner': 'ols', 'propensity': 'mean'"),
                "warnings.0"),
        "unlike");
}

static void a_constant_outcome_has_no_effect(void **state)
{
    (void)state;
    static const char *const methods[] = {"'dml'", "'aipw'", "'tmle'", "'residual_balancing'"};
    for (size_t i = 0; i < PAP_COUNT(methods); i++)
        assert_near(number_at(finding("", "'outcome': 'flat'", ABC, methods[i]), "estimate"), 0,
                    1e-9);
}

static void options_that_cannot_work_are_refused(void **state)
{
    (void)state;
    stops("other than 0 and 1", Y, ABC, "'aipw', 'learner': 'logit'");
    stops("other than 0 and 1", DOSE, ABC, "'dml', 'propensity': 'logit'");
    stops("propensity", Y, ABC, "'aipw', 'propensity': 'none'");
    stops("penalty", Y, ABC, "'aipw', 'propensity': {'type': 'logit', 'lambda': 0.1}");
    stops("needs lasso", Y, ABC, "'residual_balancing', 'learner': 'forest'");
    stops("dose", DOSE, ABC, "'aipw'");
    stops("one fold", Y ", 'where': {'column': 'village', 'equals': 1}", "", "'dml'");
}

/* These bits are part of version 1 of the logit. */
static void the_logit_has_the_same_bits_on_every_instruction_set(void **state)
{
    (void)state;
    write_plan(", 'block': 'z'", Y, ABC,
               "'aipw', 'learner': 'mean', 'propensity': {'type': 'logit', 'penalty': 'lasso'}");
    pap_plan *plan;
    pap_dataset data = {0};
    pap_error err;
    assert_ok(pap_plan_load("plan.json", &plan, &err), &err);
    assert_ok(pap_dataset_read(plan, NULL, &(pap_names){(const char *[]){"data.csv"}, 1, 1}, NULL,
                               &data, &err),
              &err);
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        pap_isa_limit(isa);
        const pap_analysis analysis = {.frame = data.frame,
                                       .services.pool = pap_pool_new(1 + (size_t)isa)};
        pap_result *result;
        assert_ok(pap_analyse(&analysis, &result, &err), &err);
        assert_near(result->findings[0].estimate, 3.1230970146594634, 0);
        pap_result_free(result);
        pap_pool_free(analysis.services.pool);
    }
    pap_dataset_free(&data);
    pap_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(estimates_match_independent_ones),
        scratch_test(overlap_and_balance_are_shown),
        scratch_test(every_learner_serves_every_method),
        scratch_test(a_treatment_that_the_controls_give_away_is_refused),
        scratch_test(a_covariate_of_a_few_controls_is_clipped_with_a_warning),
        scratch_test(an_estimate_that_rests_on_little_has_a_warning),
        scratch_test(a_constant_outcome_has_no_effect),
        scratch_test(options_that_cannot_work_are_refused),
        scratch_test(the_logit_has_the_same_bits_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
