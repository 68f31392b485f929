/* Gram sums, least squares, the lasso and convex mixes, against what defines them. */
#include "tests/support/support.h"

#include <math.h>

#include "base/isa.h"
#include "base/random.h"
#include "estimators/numeric/convex_mix.h"
#include "estimators/numeric/gram.h"
#include "estimators/numeric/lasso.h"
#include "estimators/numeric/least_squares.h"

/* Columns that share a part, `shared` times the size of their own. */
static double **columns_of(size_t count, size_t rows, double shared, uint64_t stream)
{
    const pap_digest key = pap_sha256("linear", 6);
    pap_random random;
    pap_random_start(&random, &key, stream);
    double **columns = PAP_NEW(&test_arena, double *, count);
    for (size_t j = 0; j < count; j++)
        columns[j] = PAP_NEW(&test_arena, double, rows);
    for (size_t i = 0; i < rows; i++) {
        const double common = shared * (pap_random_uniform(&random) - 0.5);
        for (size_t j = 0; j < count; j++)
            columns[j][i] = common + pap_random_uniform(&random) - 0.5;
    }
    return columns;
}

static double *gram_of(double **columns, size_t count, size_t rows, pap_pool *pool)
{
    double *gram = PAP_NEW(&test_arena, double, (count * count));
    pap_gram((const double *const *)columns, count, rows, pool, gram);
    return gram;
}

static void gram_sums_run_in_row_order_at_every_width(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 2, 7, 8, 17, 33, 75, 130};
    enum { ROWS = 389 };
    pap_pool *pool = pap_pool_new(3);
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++)
        for (size_t c = 0; c < PAP_COUNT(counts); c++) {
            pap_isa_limit(isa);
            const size_t count = counts[c];
            double **x = columns_of(count, ROWS, 1, c);
            const double *gram = gram_of(x, count, ROWS, pool);
            double *cross = PAP_NEW(&test_arena, double, count);
            pap_gram_cross((const double *const *)x, count, (const double *const *)x, 1, ROWS,
                           &cross);
            assert_memory_equal(cross, gram, count * sizeof *cross);
            for (size_t at = 0; at < count * count; at++) {
                double sum = 0;
                for (size_t i = 0; i < ROWS; i++)
                    sum += x[at / count][i] * x[at % count][i];
                assert_true(gram[at] == sum);
            }
        }
    pap_pool_free(pool);
}

static void least_squares_drops_the_later_of_collinear_columns(void **state)
{
    (void)state;
    enum { COUNT = 6, ROWS = 50 };
    double **x = columns_of(COUNT, ROWS, 1, 0);
    for (size_t i = 0; i < ROWS; i++) {
        x[2][i] = x[0][i] - 3 * x[1][i];
        x[3][i] = 0;
        x[5][i] = 2 * x[2][i] + 0.5 * x[4][i];
    }
    double *gram = gram_of(x, COUNT, ROWS, NULL), *b = gram + 5 * COUNT;
    const pap_factor factor = pap_factor_gram(&test_arena, gram, COUNT - 1, COUNT, NULL);
    pap_factor_solve(&factor, b, b);
    assert_int_equal(factor.rank, 3);
    for (size_t j = 0; j < COUNT - 1; j++)
        assert_near(b[j], ((double[]){2, -6, 0, 0, 0.5})[j], 1e-12);
}

static void assert_optimal(const pap_lasso_problem *p, const double *b, double lambda,
                           const double *loadings)
{
    for (size_t j = 0; j < p->count; j++) {
        double slope = p->cross[j];
        for (size_t k = 0; k < p->count; k++)
            slope -= p->gram[j * p->count + k] * b[k];
        if (b[j] != 0)
            assert_near(slope, copysign(lambda * loadings[j], b[j]), 1e-8 * p->diagonal[j]);
        else
            assert_true(fabs(slope) <= lambda * loadings[j] + 1e-8 * p->diagonal[j]);
    }
}

/* Tall and wide, independent and nearly collinear, with a repeated column and a free one. */
static void the_lasso_meets_its_optimality_conditions(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 24; trial++) {
        const size_t count = trial % 2 ? 90 : 12, rows = 40;
        double **x = columns_of(count + 1, rows, ((double[]){0, 3, 100})[trial % 3], trial);
        x[3] = x[4];
        double *diagonal = PAP_NEW(&test_arena, double, count);
        double *loadings = PAP_NEW(&test_arena, double, count);
        const pap_lasso_problem problem = {count,
                                           gram_of(x, count + 1, rows, NULL) + count * (count + 1),
                                           diagonal, .gram = gram_of(x, count, rows, NULL)};
        for (size_t j = 0; j < count; j++) {
            diagonal[j] = problem.gram[j * count + j];
            loadings[j] = (double)(j % 5) + (j > 0);
        }
        pap_lasso *lasso = pap_lasso_new(&problem);
        for (int step = 0; step < 6; step++) {
            const double lambda = pow(0.2, step);
            assert_true(pap_lasso_solve(lasso, lambda, loadings, 1e-12));
            assert_optimal(&problem, pap_lasso_coefficients(lasso), lambda, loadings);
        }
        pap_lasso_free(lasso);
    }
}

static void no_member_would_improve_the_convex_mix(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 200; trial++) {
        const size_t count = 1 + trial % PAP_MIX_MOST, rows = 6;
        double **misses = columns_of(count, rows, (double)(trial % 5), trial);
        misses[0] = trial % 7 ? misses[0] : misses[count - 1];
        const double *products = gram_of(misses, count, rows, NULL);
        double weights[PAP_MIX_MOST], slopes[PAP_MIX_MOST] = {0}, total = 0, error = 0;
        pap_convex_mix(products, count, weights);
        for (size_t j = 0; j < count; j++) {
            for (size_t k = 0; k < count; k++)
                slopes[j] += products[j * count + k] * weights[k];
            assert_true(weights[j] >= 0);
            total += weights[j];
            error += weights[j] * slopes[j];
        }
        assert_near(total, 1, 1e-12);
        for (size_t j = 0; j < count; j++)
            assert_true(slopes[j] >= error - 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gram_sums_run_in_row_order_at_every_width),
        cmocka_unit_test(least_squares_drops_the_later_of_collinear_columns),
        cmocka_unit_test(the_lasso_meets_its_optimality_conditions),
        cmocka_unit_test(no_member_would_improve_the_convex_mix)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
