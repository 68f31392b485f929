/* pap diagnose on typed models, against the textbooks' formulas for power. */
#include "tests/support/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/buffer.h"

enum { ROWS = 400 };

static const double Z = 1.959964, SHARE_ERROR = 0.06;

/* `ill` is 1 for 30%. Times are exponential and end at 1. `normal` holds normal scores. The other
 * outcomes depend on x. */
static void write_pilot(void)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,ill,time,event,normal,x,sick,count,grade,days,died\n");
    for (int i = 0; i < ROWS; i++) {
        const double rank = (i + 0.5) / ROWS, time = -log(rank), x = gsl_ran_ugaussian(random);
        const double days = gsl_ran_exponential(random, exp(-x)), end = 3 * gsl_rng_uniform(random);
        const double latent = x + gsl_ran_logistic(random, 1);
        pap_buffer_printf(&csv, "%d,%d,%.4f,%d,%.4f,%.3f,%d,%u,%d,%.4f,%d\n", i, rank < 0.3,
                          fmin(time, 1), time<1, gsl_cdf_ugaussian_Pinv(rank), x, latent> 0,
                          gsl_ran_poisson(random, exp(1 + x / 2) * gsl_ran_gamma(random, 2, 0.5)),
                          (latent > -1) + (latent > 0) + (latent > 2), fmin(days, end), days < end);
    }
    write_text("pilot.csv", pap_buffer_text(&csv));
    pap_buffer_free(&csv);
    gsl_rng_free(random);
}

static void write_plan(const char *rest)
{
    write_pilot();
    write_json(
        "plan.json",
        json_of(
            "{'pap': 1, 'title': 'T', 'data': {'id': 'id', 'treatment': 'd'}, 'design': {'type': "
            "'complete', 'p': 0.5}, %s}",
            rest));
}

static const json_t *diagnose(const char *keys, double effect)
{
    write_plan(pap_arena_printf(&test_arena, "'hypotheses': [{'id': 'h', %s}]", keys));
    return json_at(
        answer(0, "pap diagnose plan.json --data pilot.csv --draws 500 --effect %g", effect),
        "hypotheses.0");
}

static void two_risks_have_the_power_of_their_normal_approximation(void **state)
{
    (void)state;
    const double se = sqrt((0.3 * 0.7 + 0.18 * 0.82) / 200),
                 power = gsl_cdf_ugaussian_P(0.12 / se - Z);
    const struct {
        const char *keys;
        double effect;
    } cases[] = {
        {"'model': {'type': 'chisq', 'formula': 'ill ~ d'}", -0.12},
        {"'model': {'type': 'risk_difference', 'formula': 'ill ~ d'}, 'term': 'd[1]'", -0.12},
        {"'model': {'type': 'logit', 'formula': 'ill ~ d'}, 'term': 'd', 'exponentiate': true",
         0.18 / 0.82 / (0.3 / 0.7)},
        {"'model': {'type': 'poisson', 'formula': 'ill ~ d'}, 'term': 'd', 'exponentiate': true",
         0.6},
        {"'model': {'type': 'probit', 'formula': 'ill ~ d'}, 'average': {'column': 'd', "
         "'contrast': [1, 0]}",
         -0.12}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        const json_t *found = diagnose(cases[c].keys, cases[c].effect);
        assert_near(number_at(found, "power"), power, SHARE_ERROR);
        assert_near(number_at(found, "size"), 0.05, 0.03);
        assert_close(number_at(found, "effect"), cases[c].effect, 1e-5);
    }
}

static void a_hazard_ratio_has_schoenfelds_power(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "'model': {'type': 'logrank', 'formula': 'Surv(time, event) ~ d'}",
        "'model': {'type': 'cox', 'formula': 'Surv(time, event) ~ d'}, 'term': 'd', "
        "'exponentiate': true"};
    for (size_t c = 0; c < 4; c++) {
        const double ratio = c < 2 ? 0.7 : 1.35, events = 200 * (2 - exp(-1) - exp(-ratio));
        const json_t *found = diagnose(cases[c % 2], ratio);
        assert_near(number_at(found, "power"),
                    gsl_cdf_ugaussian_P(fabs(log(ratio)) * sqrt(events) / 2 - Z), SHARE_ERROR);
        if (c % 2)
            assert_close(fabs(log(number_at(found, "mde"))), 2.8016 * 2 / sqrt(events), 0.1);
    }
}

static void each_model_recovers_the_effect_that_it_is_given(void **state)
{
    (void)state;
    static const char *const models[] = {
        "'logit', 'formula': 'sick ~ d + x'",           "'probit', 'formula': 'sick ~ d + x'",
        "'negbin', 'formula': 'count ~ d + x'",         "'ordered', 'formula': 'grade ~ d + x'",
        "'cox', 'formula': 'Surv(days, died) ~ d + x'", "'linear', 'formula': 'count ~ d * x'"};
    for (size_t c = 0; c < 2 * PAP_COUNT(models); c++) {
        const json_t *found = diagnose(
            pap_arena_printf(&test_arena, "'model': {'type': %s}, 'term': 'd'", models[c / 2]),
            c % 2 ? 0.6 : -0.6);
        assert_near(number_at(found, "bias"), 0, 0.04);
        assert_near(number_at(found, "coverage"), 0.95, 0.035);
    }
}

static void a_margin_has_its_size_at_the_margin(void **state)
{
    (void)state;
    const json_t *found = diagnose(
        "'model': {'formula': 'normal ~ d'}, 'term': 'd', 'null': -0.25, 'alternative': 'greater'",
        0);
    assert_near(number_at(found, "size"), 0.05, 0.03);
    assert_near(number_at(found, "power"), gsl_cdf_ugaussian_P(2.5 - 1.645), SHARE_ERROR);
}

/* The first bound is 2.9626 at half the information, and the second 1.9686, as in gsDesign. */
static void a_look_sees_its_share_of_the_sample(void **state)
{
    (void)state;
    static const char *const analyses[] = {
        "'model': {'formula': 'normal ~ d'}, 'term': 'd'",
        "'outcome': 'normal', 'estimator': {'method': 'difference'}"};
    for (size_t c = 0; c < PAP_COUNT(analyses); c++) {
        write_plan(pap_arena_printf(&test_arena,
                                    "'datasets': ['a', 'b'], 'hypotheses': [{'id': 'a', 'dataset': "
                                    "'a', %s}, {'id': 'b', 'dataset': "
                                    "'b', %s}], 'tests': [{'id': 't', 'rule': 'sequential', 'of': "
                                    "['a', 'b'], 'information': [0.5, 1]}]",
                                    analyses[c], analyses[c]));
        const json_t *test =
            json_at(answer(0, "pap diagnose plan.json --data pilot.csv --effect 0.3"), "tests.0");
        const double early = gsl_cdf_ugaussian_P(3 * sqrt(0.5) - 2.9626);
        assert_near(number_at(test, "size"), 0.05, 0.025);
        assert_near(number_at(test, "power"), gsl_cdf_ugaussian_P(3 - 1.9686), 0.04);
        assert_near(number_at(test, "rejected.a"), early, 0.04);
        assert_near(number_at(test, "rejected.a") + number_at(test, "rejected.b"),
                    number_at(test, "power"), 1e-12);
        assert_near(number_at(test, "expected_information"), 1 - early / 2, 0.02);
    }
}

/* Each unit's two visits are nearly the same, so they tell no more than one would. */
static void a_unit_with_several_rows_is_drawn_whole(void **state)
{
    (void)state;
    write_plan("'hypotheses': [{'id': 'h', 'model': {'type': 'mixed', 'formula': 'y ~ d + (1 | "
               "id)'}, 'term': 'd'}]");
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,y\n");
    for (int i = 0; i < 2 * ROWS; i++)
        pap_buffer_printf(&csv, "%d,%.4f\n", i % ROWS,
                          gsl_cdf_ugaussian_Pinv((i % ROWS + 0.5) / ROWS) + (i < ROWS ? 0.1 : 0));
    write_text("pilot.csv", pap_buffer_text(&csv));
    pap_buffer_free(&csv);
    const json_t *found = answer(0, "pap diagnose plan.json --data pilot.csv --draws 50");
    assert_close(number_at(found, "hypotheses.0.mean_se"), 2 / sqrt(ROWS), 0.01);
}

static void what_has_no_effect_to_give_says_so(void **state)
{
    (void)state;
    write_plan("'models': [{'id': 'm', 'type': 'logit', 'formula': 'ill ~ d + x'}], 'hypotheses': "
               "[{'id': 'x', 'model': 'm', "
               "'term': 'x'}, {'id': 'odds', 'model': 'm', 'term': 'd', 'exponentiate': true}, "
               "{'id': 'risk', 'model': 'm', "
               "'average': {'column': 'd', 'contrast': [1, 0]}}]");
    const json_t *found = answer(0, "pap diagnose plan.json --data pilot.csv --draws 20");
    assert_true(json_is_null(json_at(found, "hypotheses.0.power")));
    assert_contains(shell("pap diagnose plan.json --data pilot.csv --draws 20 --json").out,
                    "no comparison of drawn arms");
    refused("ratio", "pap diagnose plan.json --data pilot.csv --effect odds=-0.5");
    refused("no room for that effect", "pap diagnose plan.json --data pilot.csv --effect risk=0.9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(two_risks_have_the_power_of_their_normal_approximation),
        scratch_test(a_hazard_ratio_has_schoenfelds_power),
        scratch_test(each_model_recovers_the_effect_that_it_is_given),
        scratch_test(a_margin_has_its_size_at_the_margin),
        scratch_test(a_look_sees_its_share_of_the_sample),
        scratch_test(a_unit_with_several_rows_is_drawn_whole),
        scratch_test(what_has_no_effect_to_give_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
