#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "mechanism/selection/likelihood.h"
#include "mechanism/selection/publication.h"
#include "mechanism/selection/tails.h"
#include "tests/support/support.h"

enum { MOST = 4000 };

static gsl_rng *rng;
static pap_error err;
static double estimates[MOST], se[MOST];
static uint32_t clusters[MOST];

/* Effects have mean 1 and scale 2. Each study's estimate is listed `copies` times. */
static pap_literature draw(size_t count, size_t copies, double df, pap_screen screen)
{
    for (size_t i = 0; i < count;) {
        const double error = gsl_ran_lognormal(rng, 0, 0.9);
        const double x =
            1 + hypot(error, 2) * (isinf(df) ? gsl_ran_ugaussian(rng) : gsl_ran_tdist(rng, df));
        if (gsl_rng_uniform(rng) >= screen.probabilities[pap_screen_cell(&screen, x / error)])
            continue;
        for (size_t k = 0; k < copies; k++, i++) {
            estimates[i] = x;
            se[i] = error;
            clusters[i] = (uint32_t)(i / copies);
        }
    }
    return (pap_literature){count,          estimates, se,           clusters,
                            count / copies, screen,    isfinite(df), NULL};
}

static pap_publication fit(const pap_literature *literature)
{
    pap_publication out;
    assert_ok(pap_publication_fit(literature, &out, &err), &err);
    return out;
}

static void tails_match_gsl_from_the_centre_far_out(void **state)
{
    (void)state;
    const double dfs[] = {1 / PAP_TAIL_MOST_ETA, 1, 2.5, 7, 29, INFINITY};
    for (size_t k = 0; k < PAP_COUNT(dfs); k++) {
        const double df = dfs[k];
        const pap_tails tails = pap_tails_new(1 / df);
        pap_tail_batch batch;
        for (int i = 0; i < PAP_TAIL_BATCH; i++)
            batch.x[i] = sinh((i - 8) / (isinf(df) ? 14. : 6.));
        pap_tails_evaluate(&tails, &batch);
        for (int i = 0; i < PAP_TAIL_BATCH; i++) {
            const double x = fabs(batch.x[i]), within = df < 1 ? 1e-7 : 1e-9;
            assert_close(batch.tail[i], isinf(df) ? gsl_cdf_ugaussian_Q(x) : gsl_cdf_tdist_Q(x, df),
                         within);
            assert_close(batch.density[i],
                         isinf(df) ? gsl_ran_ugaussian_pdf(x) : gsl_ran_tdist_pdf(x, df), 1e-11);
        }
    }
}

static void the_likelihood_and_its_gradient_match_the_formula(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    const pap_literature literature = draw(COUNT, 1, 4, (pap_screen){1, {1.96}, {0.3, 1}, true});
    double at[] = {0.8, -1.7, 0.5, log(0.4)}, gradient[4], ignored[4], sum = 0;
    size_t cells[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const double s = hypot(se[i], 1.7);
        const double inside = gsl_cdf_tdist_P((1.96 * se[i] - 0.8) / s, 4) -
                              gsl_cdf_tdist_P((-1.96 * se[i] - 0.8) / s, 4);
        cells[i] = fabs(estimates[i] / se[i]) >= 1.96;
        sum += log((cells[i] ? 1 : 0.4) * gsl_ran_tdist_pdf((estimates[i] - 0.8) / s, 4) / s /
                   (1 - 0.6 * inside));
    }
    const pap_selection_likelihood model = {
        COUNT, estimates, se, cells, pap_screen_unfold(&literature.screen), {0, 1, 2, 3}, 4, {0}};
    assert_near(pap_likelihood_at(&model, at, gradient, NULL), sum, 1e-8);
    for (size_t k = 0; k < 4; k++) {
        at[k] += 1e-4;
        const double above = pap_likelihood_at(&model, at, ignored, NULL);
        at[k] -= 2e-4;
        assert_near(gradient[k], (above - pap_likelihood_at(&model, at, ignored, NULL)) / 2e-4,
                    1e-4);
        at[k] += 1e-4;
    }
}

static void a_large_literature_gives_back_its_rule(void **state)
{
    (void)state;
    const pap_screen screens[] = {{3, {-1.96, 0, 1.96}, {0.6, 0.1, 0.25, 1}, false},
                                  {1, {1.96}, {0, 1}, true}};
    for (size_t k = 0; k < PAP_COUNT(screens); k++) {
        const pap_literature literature = draw(MOST, 1, 4, screens[k]);
        const pap_publication got = fit(&literature);
        assert_near(got.mean.value, 1, fmin(0.5, 3.5 * got.mean.se));
        assert_near(got.sd.value, 2, fmin(0.5, 3.5 * got.sd.se));
        assert_near(got.df.value, 4, fmin(1, 3.5 * got.df.se));
        for (size_t cell = 0; cell <= screens[k].count; cell++)
            assert_near(got.screen.probabilities[cell], screens[k].probabilities[cell],
                        fmax(0, 3.5 * got.probability_se[cell]));
    }
}

static void clustered_errors_cover_where_plain_ones_do_not(void **state)
{
    (void)state;
    enum { TRIALS = 300 };
    double covered[2][2] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        pap_literature literature = draw(600, 3, INFINITY, (pap_screen){1, {1.96}, {0.3, 1}, true});
        for (int plain = 0; plain < 2; plain++, literature.clusters = NULL) {
            const pap_publication got = fit(&literature);
            covered[plain][0] += fabs(got.mean.value - 1) < 1.96 * got.mean.se;
            covered[plain][1] +=
                fabs(got.screen.probabilities[0] - 0.3) < 1.96 * got.probability_se[0];
        }
    }
    for (int k = 0; k < 2; k++) {
        assert_near(covered[0][k] / TRIALS, 0.95, 0.04);
        assert_true(covered[1][k] / TRIALS < 0.82);
    }
}

static void units_change_only_the_units(void **state)
{
    (void)state;
    const pap_literature literature = draw(200, 1, 5, (pap_screen){1, {1.96}, {0.3, 1}, true});
    const pap_publication before = fit(&literature);
    for (size_t i = 0; i < literature.count; i++) {
        estimates[i] *= -1e-9;
        se[i] *= 1e-9;
    }
    const pap_publication after = fit(&literature);
    assert_close(after.mean.value, -1e-9 * before.mean.value, 1e-5);
    assert_close(after.mean.se, 1e-9 * before.mean.se, 1e-4);
    assert_close(after.screen.probabilities[0], before.screen.probabilities[0], 1e-5);
}

static void a_small_literature_gets_finite_numbers_or_a_message(void **state)
{
    (void)state;
    int fitted = 0;
    for (int trial = 0; trial < 400; trial++) {
        const pap_screen screen = {2, {0.5, 1.96}, {trial % 3 ? 0.2 : 0, 0.3, 1}, trial % 4 < 2};
        pap_literature literature = draw(6 + trial % 25, 1, 1 + trial % 7, screen);
        literature.student = trial % 2;
        pap_publication got;
        if (pap_publication_fit(&literature, &got, &err) != PAP_OK) {
            assert_contains(err.message, "no peak");
            continue;
        }
        fitted++;
        assert_true(isfinite(got.mean.value + got.mean.se + got.sd.value + got.log_likelihood));
        assert_true(got.sd.value == 0 || isfinite(got.sd.se));
        for (size_t cell = 0; cell < 3; cell++)
            assert_int_equal(got.screen.probabilities[cell] > 0, got.counts[cell] > 0);
    }
    assert_true(fitted > 320);
}

/* A lower peak has mean 1.5. The values are the best of 200 starts of R's optim. */
static void a_peak_far_from_the_median_is_found(void **state)
{
    (void)state;
    const double x[] = {-4.87, -3.64, 6.82,  -6.14, 1.87,  -4.70, 3.97, 7.40,
                        -3.83, 4.26,  11.80, 3.75,  -5.87, -3.94, 2.21};
    const double errors[] = {1.29, 0.94, 0.67, 1.15, 0.50, 0.89, 0.46, 1.59,
                             0.18, 0.48, 1.26, 1.12, 0.44, 0.99, 3.64};
    const pap_screen screen = {3, {-1.96, 0, 1.96}, {0}, false};
    const pap_publication got = fit(&(pap_literature){15, x, errors, NULL, 15, screen, true, NULL});
    assert_near(got.log_likelihood, -41.700663, 1e-6);
    assert_near(got.mean.value, -4.512194, 1e-4);
    assert_near(got.sd.value, 0.847922, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_match_gsl_from_the_centre_far_out),
        cmocka_unit_test(the_likelihood_and_its_gradient_match_the_formula),
        cmocka_unit_test(a_large_literature_gives_back_its_rule),
        cmocka_unit_test(clustered_errors_cover_where_plain_ones_do_not),
        cmocka_unit_test(a_peak_far_from_the_median_is_found),
        cmocka_unit_test(units_change_only_the_units),
        cmocka_unit_test(a_small_literature_gets_finite_numbers_or_a_message)};
    gsl_set_error_handler_off();
    rng = gsl_rng_alloc(gsl_rng_mt19937);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(rng);
    return failures;
}
