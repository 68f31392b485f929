/* The square-root lasso, by the conditions that only its minimum meets. */
#include "estimators/sparse/square_root.h"

#include <math.h>

#include "base/random.h"
#include "estimators/numeric/gram.h"
#include "tests/support/support.h"

/* Centred columns that share a factor, on scales far apart; the last is the outcome. */
static double **draw_columns(size_t count, size_t n, uint64_t seed)
{
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, seed);
    double **x = PAP_NEW(&test_arena, double *, count + 1);
    for (size_t j = 0; j <= count; j++) {
        double sum = 0;
        x[j] = PAP_NEW(&test_arena, double, n);
        for (size_t i = 0; i < n; i++) {
            const double shared = j == count ? 3 * x[0][i] + x[1][i] / 10 : j ? x[0][i] / 2 : 0;
            x[j][i] = (shared + pap_random_uniform(&random)) * pow(10, (double)(j % 4));
            sum += x[j][i];
        }
        for (size_t i = 0; i < n; i++)
            x[j][i] -= sum / (double)n;
    }
    return x;
}

static void check_optimal(size_t count, size_t n, double lambda, uint64_t seed)
{
    const double *const *x = (const double *const *)draw_columns(count, n, seed);
    double *gram = PAP_NEW(&test_arena, double, count *count);
    double *cross = PAP_NEW(&test_arena, double, 3 * count + n), *diagonal = cross + count;
    double *loadings = diagonal + count, *residuals = loadings + count;
    pap_gram(x, count, n, NULL, gram);
    pap_gram_cross(x, count, x + count, 1, n, &cross);
    for (size_t j = 0; j < count; j++) {
        diagonal[j] = gram[j * count + j];
        loadings[j] = sqrt(diagonal[j] / (double)n);
    }
    const pap_lasso_problem problem = {count, cross, diagonal, gram, NULL, NULL};
    const pap_lasso_data data = {x, count, x[count], n};
    pap_lasso *lasso = pap_lasso_new(&problem);
    assert_true(pap_square_root_lasso(lasso, &data, lambda, loadings));
    const double *b = pap_lasso_coefficients(lasso);
    const double sigma = sqrt(pap_lasso_residuals(&data, b, residuals) / (double)n);
    for (size_t j = 0; j < count; j++) {
        double slope = 0;
        for (size_t i = 0; i < n; i++)
            slope += x[j][i] * residuals[i] / ((double)n * sigma * lambda * loadings[j]);
        assert_near(slope, b[j] == 0 ? 0 : copysign(1, b[j]), (b[j] == 0) + 1e-7);
    }
    pap_lasso_free(lasso);
}

static void the_gradient_meets_the_penalty(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        check_optimal(12, 100, 0.01 + 0.035 * (double)seed, seed);
        check_optimal(150, 50, 0.25 + 0.01 * (double)seed, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_gradient_meets_the_penalty)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
