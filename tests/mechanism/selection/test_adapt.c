#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/isa.h"
#include "mechanism/selection/bounded.h"
#include "mechanism/selection/comparison.h"
#include "tests/support/support.h"

static pap_error err;

/* Only its rivals and thresholds may be read. */
static pap_adapt_comparison compare(double first, double se, double second, double second_se,
                                    double covariance, double cap, double bound)
{
    const double matrix[] = {se * se, covariance, covariance, second_se * second_se};
    pap_adapt_comparison out;
    assert_ok(pap_compare(&(pap_adapt_problem){2, (double[]){first, second}, matrix, cap}, bound,
                          &out, &err),
              &err);
    pap_comparison_free(&out);
    return out;
}

static void the_oracle_has_the_known_minimax_risks(void **state)
{
    (void)state;
    assert_true(pap_bounded_risk(0) == 0);
    assert_near(pap_bounded_risk(1), 0.44960, 1e-5);
    assert_near(pap_bounded_risk(2), 0.64480, 1e-4);
    assert_near(pap_bounded_risk(5), 0.85730, 1e-4);
}

/* Inputs from Armstrong, Kline and Sun; expected values from a solver with a much finer grid. */
static void published_examples_are_matched(void **state)
{
    (void)state;
    pap_adapt_comparison got =
        compare(2217.2312, 257.3961, 2408.8413, 220.6057, 44722.60612, 0, NAN);
    assert_near(got.rivals[PAP_RIVAL_GMM].estimate, 2379.17382, 1e-4);
    assert_near(got.rivals[PAP_RIVAL_ADAPTIVE].estimate, 2302.305, 0.5);
    assert_near(got.rivals[PAP_RIVAL_ADAPTIVE].regret, 0.146376, 3e-4);
    assert_near(got.rivals[PAP_RIVAL_SOFT].estimate, 2286.891, 0.1);
    assert_near(got.rivals[PAP_RIVAL_SOFT].regret, 0.15391, 2e-4);
    assert_near(got.rivals[PAP_RIVAL_PRETEST].regret, 0.68163, 3e-4);
    assert_near(got.rivals[PAP_RIVAL_UNRESTRICTED].regret, 0.378652, 1e-6);

    got = compare(52.94609, 2.539776, 33.5274, 1.811236, 1.811236 * 1.811236, 0, NAN);
    assert_near(got.rivals[PAP_RIVAL_ADAPTIVE].estimate, 51.58321, 0.03);

    got = compare(0.102, 0.0239, 0.0709, 0.0003, 9e-8, 0, NAN);
    assert_close(got.rivals[PAP_RIVAL_ADAPTIVE].regret, 7.593838, 1e-3);
    assert_near(got.thresholds[PAP_RIVAL_SOFT].cut, 2.669142, 1e-3);
}

/* A direct solution for the least favourable prior gives 1.4035, and the first release 1.40675. */
static void the_prior_is_refined_unless_a_logged_plan_forbids_it(void **state)
{
    (void)state;
    pap_adapt_problem problem = {2, (double[]){10, 5}, (double[]){4, 0.36, 0.36, 0.36}};
    pap_adapted got;
    assert_ok(pap_adapt(&problem, &got, &err), &err);
    assert_near(got.regret, 1.4035, 1e-4);
    problem.first_grid = true;
    assert_ok(pap_adapt(&problem, &got, &err), &err);
    assert_near(got.regret, 1.40675, 1e-5);
}

static void threshold_risks_match_their_integrals(void **state)
{
    (void)state;
    const pap_threshold rules[] = {{true, 0.6, 0}, {false, 1.4, 0}, {false, 1.96, -0.8}};
    for (size_t k = 0; k < PAP_COUNT(rules); k++)
        for (int b = 0; b < 5; b++) {
            double sum = 0;
            for (int i = -8000; i < 14000; i++) {
                const double t = (i + 0.5) / 1000;
                sum += pow(pap_threshold_estimate(rules[k], t) - b, 2) *
                       gsl_ran_ugaussian_pdf(t - b) / 1000;
            }
            assert_near(pap_threshold_risk(rules[k], b), sum, 1e-6);
        }
}

static void no_rival_has_less_regret_and_caps_hold(void **state)
{
    (void)state;
    const double precise[] = {0.99, 0.7, 0.3, 0.02, 1e-4}, caps[] = {0, 1.2};
    for (size_t i = 0; i < PAP_COUNT(precise); i++)
        for (size_t k = 0; k < PAP_COUNT(caps); k++) {
            const double se = precise[i], cap = caps[k] ? caps[k] + 1e-8 : INFINITY;
            const pap_adapt_comparison got = compare(0, 1, 1, se, se * se, caps[k], NAN);
            const pap_adapted best = got.rivals[PAP_RIVAL_ADAPTIVE];
            assert_true(best.estimate > 0 && best.estimate <= 1 + 1e-9);
            assert_close(1 + got.adaptive.least_regret, 1 + best.regret, 2e-3);
            for (pap_rival rival = 0; rival < got.count; rival++) {
                const bool capped = got.rivals[rival].max_risk <= cap;
                assert_true(!capped || got.adaptive.least_regret <= got.rivals[rival].regret);
                assert_true(capped || rival == PAP_RIVAL_PRETEST ||
                            isinf(got.rivals[rival].regret));
            }
        }
}

static void the_minimax_estimate_runs_from_gmm_to_the_unbiased_one(void **state)
{
    (void)state;
    const double bounds[] = {0, 0.8, 1e6}, estimates[] = {1, 1 - 0.8 * tanh(1.25), 0};
    for (size_t i = 0; i < PAP_COUNT(bounds); i++)
        assert_near(compare(0, 1, 1, 0.6, 0.36, 0, bounds[i]).rivals[PAP_RIVAL_MINIMAX].estimate,
                    estimates[i], 1e-9);
    const double below = compare(0, 1, 1, 0.6, 0.36, 0, 0.839).rivals[PAP_RIVAL_MINIMAX].estimate;
    assert_near(compare(0, 1, 1, 0.6, 0.36, 0, 0.841).rivals[PAP_RIVAL_MINIMAX].estimate, below,
                5e-3);
}

static void a_useless_or_wild_estimate_does_no_harm(void **state)
{
    (void)state;
    const pap_adapt_comparison useless = compare(3, 1, 4, 2, 1, 0, NAN);
    for (pap_rival rival = 0; rival <= PAP_RIVAL_HARD; rival++)
        if (rival != PAP_RIVAL_RESTRICTED) {
            assert_near(useless.rivals[rival].estimate, 3, 1e-12);
            assert_near(useless.rivals[rival].regret, 0, 1e-12);
        }
    assert_true(useless.rivals[PAP_RIVAL_PRETEST].estimate == 4);
    assert_near(useless.rivals[PAP_RIVAL_PRETEST].regret, 3, 1.5);

    /* Far out, the shift is the root of the excess risk that the regret allows. */
    const pap_adapted wild = compare(0, 1, 1e9, 0.6, 0.36, 0, NAN).rivals[PAP_RIVAL_ADAPTIVE];
    assert_near(wild.estimate, sqrt(wild.regret), 0.02);
}

/* Draws estimates whose differences have these scaled biases, and applies the solved rule. */
static void assert_simulated_risk(const pap_adaptive *adaptive, const double *bias, gsl_rng *rng)
{
    enum { DRAWS = 3000 };
    const pap_standard_form *form = &adaptive->form;
    double sum = 0, squares = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        double t[PAP_MAX_BIAS_AXES], error = 0;
        for (size_t axis = 0; axis < form->axes; axis++) {
            t[axis] = bias[axis] + gsl_ran_ugaussian(rng);
            error += form->rho[axis] * (t[axis] - bias[axis]);
        }
        const double shift = sqrt(1 - form->efficient) * pap_shrinkage_shift(adaptive->rule, t);
        const double change = shift * (2 * error + shift);
        sum += change / DRAWS;
        squares += change * change / DRAWS;
    }
    const double risk = pap_adaptive_risk(adaptive, bias);
    assert_near(1 + sum, risk, 3.5 * sqrt((squares - sum * sum) / DRAWS));
    assert_true(risk <= pap_oracle_risk(form, bias) * (1 + adaptive->result.regret) * 1.002);
}

static void the_rule_that_is_applied_has_the_certified_risk(void **state)
{
    (void)state;
    const double se[] = {1, 0.8, 0.55, 0.45};
    const double biases[][PAP_MAX_BIAS_AXES] = {{0, 0, 0}, {0, 1.7, -1}, {2.2, -1.1, 3.1}};
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t n = 2; n <= PAP_COUNT(se); n++) {
        double covariance[16];
        for (size_t i = 0; i < n * n; i++)
            covariance[i] = pow(fmin(se[i / n], se[i % n]), 2);
        pap_adaptive adaptive;
        assert_ok(pap_adaptive_solve(&(pap_adapt_problem){n, (double[]){2, 2, 2, 2}, covariance, 0},
                                     &adaptive, &err),
                  &err);
        assert_near(adaptive.result.estimate, 2, 1e-12);
        assert_near(adaptive.form.efficient, se[n - 1] * se[n - 1], 1e-12);
        assert_close(1 + adaptive.least_regret, 1 + adaptive.result.regret, 5e-3);
        for (size_t k = 0; k < PAP_COUNT(biases); k++)
            assert_simulated_risk(&adaptive, biases[k], rng);
        pap_shrinkage_free(adaptive.rule);
    }
    gsl_rng_free(rng);
}

/* A plan's adaptive estimate is replayed on other machines, and compared at 1e-8. */
static void rounding_and_vector_widths_do_not_move_the_estimate(void **state)
{
    (void)state;
    double estimates[3];
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        const double covariance[] = {1 + isa * 1e-15, 0.6, 0.3, 0.6, 0.7, 0.35, 0.3, 0.35, 0.4};
        pap_adapted got;
        pap_isa_limit(isa);
        assert_ok(
            pap_adapt(&(pap_adapt_problem){3, (double[]){1, 0.2, 2}, covariance, 0}, &got, &err),
            &err);
        estimates[isa] = got.estimate;
        assert_close(estimates[isa], estimates[0], 1e-10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oracle_has_the_known_minimax_risks),
        cmocka_unit_test(published_examples_are_matched),
        cmocka_unit_test(the_prior_is_refined_unless_a_logged_plan_forbids_it),
        cmocka_unit_test(threshold_risks_match_their_integrals),
        cmocka_unit_test(no_rival_has_less_regret_and_caps_hold),
        cmocka_unit_test(the_minimax_estimate_runs_from_gmm_to_the_unbiased_one),
        cmocka_unit_test(a_useless_or_wild_estimate_does_no_harm),
        cmocka_unit_test(the_rule_that_is_applied_has_the_certified_risk),
        cmocka_unit_test(rounding_and_vector_widths_do_not_move_the_estimate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
