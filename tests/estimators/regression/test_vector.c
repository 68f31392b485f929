/* The tiled kernels give the bits of the plain ones, on every instruction set. */
#include "estimators/regression/vector.h"

#include "base/random.h"
#include "tests/support/support.h"

enum { WIDE = 19, NARROW = 7, ROWS = 203 };

static double **draw(size_t count, uint64_t seed)
{
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, seed);
    double **columns = PAP_NEW(&test_arena, double *, count);
    for (size_t j = 0; j < count; j++) {
        columns[j] = PAP_NEW(&test_arena, double, ROWS);
        for (size_t i = 0; i < ROWS; i++)
            columns[j][i] = pap_random_uniform(&random) - 0.5;
    }
    return columns;
}

static void tiles_match_one_column_at_a_time(void **state)
{
    (void)state;
    pap_isa_limit(PAP_ISA_BASE);
    const pap_vector_ops *plain = pap_vectors();
    const double *const *x = (const double *const *)draw(WIDE, 0);
    for (int isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        pap_isa_limit((pap_isa)isa);
        double **y = draw(NARROW, 1), **want = draw(NARROW, 1), **products = draw(NARROW, 2);
        pap_vectors()->cross(x, WIDE, (const double *const *)y, NARROW, ROWS, products);
        for (size_t k = 0; k < NARROW; k++)
            for (size_t j = 0; j < WIDE; j++) {
                assert_near(products[k][j], plain->dot(x[j], y[k], ROWS), 0);
                plain->add_scaled(want[k], -products[k][j], x[j], ROWS);
            }
        pap_vectors()->subtract(y, NARROW, x, WIDE, ROWS, (const double *const *)products);
        for (size_t k = 0; k < NARROW; k++)
            assert_memory_equal(y[k], want[k], ROWS * sizeof(double));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tiles_match_one_column_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
