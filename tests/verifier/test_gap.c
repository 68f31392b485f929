/* The chance of a gap between two arms, against Fisher's exact test and the sign test. */
#include "tests/support/support.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "verifier/sample/gap.h"

/* Every second unit is treated. The first `ones[arm]` of each arm have the value 1. */
static double chance_of(size_t units, size_t block_size, const size_t ones[2], double level)
{
    uint32_t *own = PAP_NEW(&test_arena, uint32_t, units),
             *block = PAP_NEW(&test_arena, uint32_t, units);
    double *d = PAP_NEW(&test_arena, double, units);
    bool *all = PAP_NEW(&test_arena, bool, units);
    for (uint32_t i = 0; i < units; i++) {
        own[i] = i;
        block[i] = (uint32_t)(i / block_size);
        d[i] = i % 2;
        all[i] = true;
    }
    const pap_layout layout = {.rows = units,
                               .clusters = units,
                               .blocks = units / block_size,
                               .cluster = own,
                               .block = block,
                               .cluster_block = block};
    const pap_two_arms two = pap_two_arms_take(&test_arena, &layout, d, all);
    for (size_t i = 0; i < units; i++)
        two.values[i] = i / 2 < ones[i % 2];
    return pap_gap_measure(&two, level).chance;
}

static double fishers(unsigned units, unsigned fewer, unsigned more)
{
    return 2 * gsl_cdf_hypergeometric_P(fewer, fewer + more, units - fewer - more, units / 2);
}

static void far_from_the_level_it_is_a_close_upper_bound(void **state)
{
    (void)state;
    static const unsigned cases[][3] = {
        {60, 2, 25}, {200, 42, 80}, {200, 0, 30}, {4000, 900, 1100}, {4000, 3, 50}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        const double exact = fishers(cases[i][0], cases[i][1], cases[i][2]);
        const double bound =
            chance_of(cases[i][0], cases[i][0], (size_t[]){cases[i][1], cases[i][2]}, 1e-3);
        assert_true(exact <= bound && bound < 20 * exact);
    }
}

static void near_the_level_it_is_drawn(void **state)
{
    (void)state;
    const double exact = fishers(200, 5, 18);
    assert_close(chance_of(200, 200, (size_t[]){5, 18}, 0.01), exact, 0.4);
    const double large = fishers(20000, 1000, 1125);
    assert_close(chance_of(20000, 20000, (size_t[]){1000, 1125}, 0.01), large, 0.4);
}

static void pairs_that_all_lean_one_way_are_a_sign_test(void **state)
{
    (void)state;
    const double bound = chance_of(60, 2, (size_t[]){0, 30}, 1e-3);
    assert_true(bound >= 2 * pow(0.5, 30) && bound < 1e-8);
    assert_near(chance_of(60, 2, (size_t[]){30, 30}, 1e-3), 1, 0);
}

static void the_screen_passes_just_the_gaps_that_are_measured(void **state)
{
    (void)state;
    enum { ROWS = 300, CLUSTERS = 100, TRIES = 400 };
    uint32_t cluster[ROWS], block[ROWS], cluster_block[CLUSTERS], ones[ROWS];
    double d[ROWS];
    bool chosen[ROWS];
    for (uint32_t i = 0; i < ROWS; i++) {
        cluster[i] = i % CLUSTERS;
        block[i] = cluster_block[cluster[i]] = cluster[i] / 15;
        d[i] = cluster[i] % 3 == 0;
        chosen[i] = i % 7 != 0;
    }
    const pap_layout layout = {.rows = ROWS,
                               .clusters = CLUSTERS,
                               .blocks = 7,
                               .cluster = cluster,
                               .block = block,
                               .cluster_block = cluster_block};
    const pap_two_arms two = pap_two_arms_take(&test_arena, &layout, d, chosen);
    unsigned short seed[3] = {1, 2, 3};
    size_t wide = 0, needless = 0;
    for (size_t k = 0; k < TRIES; k++) {
        size_t count = 0;
        for (uint32_t i = 0; i < two.count; i++) {
            two.values[i] = erand48(seed) < 0.1 + 0.1 * d[two.rows[i]];
            ones[count] = i;
            count += two.values[i] == 1;
        }
        const bool measured = pap_gap_measure(&two, 1e-9).chance < 1;
        const bool passed = pap_gap_may_be_wide(&two, ones, count);
        assert_true(passed || !measured);
        wide += measured;
        needless += passed && !measured;
    }
    assert_in_range(wide, TRIES / 4, 3 * TRIES / 4);
    assert_in_range(needless, 0, TRIES / 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_passes_just_the_gaps_that_are_measured),
        scratch_test(far_from_the_level_it_is_a_close_upper_bound),
        scratch_test(near_the_level_it_is_drawn),
        scratch_test(pairs_that_all_lean_one_way_are_a_sign_test)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
