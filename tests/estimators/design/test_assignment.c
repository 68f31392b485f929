#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/isa.h"
#include "base/random.h"
#include "estimators/design/assignment.h"
#include "estimators/design/order.h"
#include "estimators/design/rounding.h"

static pap_arm three_arms[] = {{"a", 0.15}, {"b", 0.25}, {"c", 0.6}};

/* Labels of every length across one, two and three blocks of SHA-256. */
static const char **labels_of(size_t count)
{
    const char **labels = PAP_NEW(&test_arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = pap_arena_printf(&test_arena, "%0*zu", (int)(i % 150), i);
    return labels;
}

static void the_order_is_that_of_whole_keys_at_every_width(void **state)
{
    (void)state;
    enum { COUNT = 20011, GROUPS = 7 };
    const pap_digest seed = pap_sha256("seed", 4);
    const pap_labelling labelling = {&seed, "fold", labels_of(COUNT), COUNT};
    uint32_t *group = PAP_NEW(&test_arena, uint32_t, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        group[i] = (uint32_t)(i * i % GROUPS);
    pap_pool *pool = pap_pool_new(3);
    for (pap_isa isa = PAP_ISA_BASE; isa <= PAP_ISA_AVX512; isa++) {
        pap_isa_limit(isa);
        uint32_t *order = pap_draw_order(&labelling, group, GROUPS, pool);
        for (size_t i = 1; i < COUNT; i++) {
            const pap_digest a = pap_seed_key(&seed, "fold", labelling.labels[order[i - 1]]);
            const pap_digest b = pap_seed_key(&seed, "fold", labelling.labels[order[i]]);
            assert_true(group[order[i - 1]] <= group[order[i]]);
            assert_true(group[order[i - 1]] < group[order[i]] || memcmp(&a, &b, sizeof a) < 0);
        }
        free(order);
    }
    pap_pool_free(pool);
}

/* Every share times every size is a multiple of 1/20, so the grid integrates exactly. */
static void counts_are_rounded_shares_and_exact_on_average(void **state)
{
    (void)state;
    enum { GRID = 200 };
    const double shares[] = {0.15, 0.25, 0.6};
    for (uint32_t size = 0; size < 70; size++) {
        double totals[3] = {0};
        for (int i = 0; i < GRID; i++) {
            uint32_t counts[3];
            pap_arm_counts(shares, 3, size, (i + 0.5) / GRID, counts);
            assert_int_equal(counts[0] + counts[1] + counts[2], size);
            for (size_t arm = 0; arm < 3; arm++) {
                assert_true(fabs((double)counts[arm] - three_arms[arm].share * (double)size) < 1);
                totals[arm] += (double)counts[arm] / GRID;
            }
        }
        for (size_t arm = 0; arm < 3; arm++)
            assert_near(totals[arm], three_arms[arm].share * (double)size, 1e-10);
    }
}

static void shares_that_divide_are_never_rounded(void **state)
{
    (void)state;
    const double shares[] = {0.1, 0.2, 0.7};
    const double extremes[] = {0, 1 - 0x1p-53};
    for (size_t i = 0; i < PAP_COUNT(extremes); i++) {
        uint32_t counts[3];
        pap_arm_counts(shares, 3, 30, extremes[i], counts);
        assert_memory_equal(counts, ((uint32_t[]){3, 6, 21}), sizeof counts);
    }
}

static void each_clusters_chance_of_each_arm_is_its_share(void **state)
{
    (void)state;
    enum { CLUSTERS = 10, DRAWS = 40000 };
    static const uint32_t blocks[CLUSTERS] = {2, 0, 2, 1, 2, 2, 1, 2, 2, 2};
    const pap_layout layout = {.clusters = CLUSTERS,
                               .blocks = 3,
                               .cluster_labels = labels_of(CLUSTERS),
                               .block_labels = labels_of(3),
                               .cluster_block = blocks};
    for (int kind = 0; kind < 3; kind++) {
        const pap_design design = {.type = kind ? PAP_COMPLETE : PAP_BERNOULLI,
                                   .arms = three_arms,
                                   .arm_count = 3,
                                   .remainders_cancel = kind == 2};
        double seen[CLUSTERS][3] = {{0}};
        pap_arena arena = {0};
        for (int draw = 0; draw < DRAWS; draw++) {
            const pap_digest seed = pap_sha256(&draw, sizeof draw);
            const uint8_t *arms = pap_assignment_draw(&arena, &design, &layout, &seed, NULL);
            for (size_t c = 0; c < CLUSTERS; c++)
                seen[c][arms[c]] += 1.0 / DRAWS;
        }
        for (size_t c = 0; c < CLUSTERS; c++)
            for (size_t arm = 0; arm < 3; arm++) {
                const double p = three_arms[arm].share;
                assert_near(seen[c][arm], p, 4 * sqrt(p * (1 - p) / DRAWS));
            }
        pap_arena_free(&arena);
    }
}

/* Random designs, with shares that differ by block. */
static void remainders_cancel_and_each_count_is_fair(void **state)
{
    (void)state;
    enum { MOST_BLOCKS = 12, MOST_ARMS = 7, DRAWS = 2000 };
    const pap_digest key = pap_sha256("rounding", 8);
    pap_random random;
    pap_random_start(&random, &key, 0);
    for (int design = 0; design < 40; design++) {
        const size_t arms = 2 + pap_random_below(&random, MOST_ARMS - 1);
        const size_t blocks = 1 + pap_random_below(&random, MOST_BLOCKS);
        double shares[MOST_BLOCKS][MOST_ARMS], means[MOST_BLOCKS][MOST_ARMS] = {{0}};
        uint32_t sizes[MOST_BLOCKS], counts[MOST_BLOCKS][MOST_ARMS];
        for (size_t b = 0; b < blocks; b++) {
            double total = 0;
            for (size_t a = 0; a < arms; a++)
                total += shares[b][a] = design % 2 ? 1 : 1 + pap_random_below(&random, 9);
            for (size_t a = 0; a < arms; a++)
                shares[b][a] /= total;
            sizes[b] = 1 + pap_random_below(&random, 11);
        }
        for (int draw = 0; draw < DRAWS; draw++) {
            pap_rounding *rounding = pap_rounding_start(arms, &random);
            for (size_t b = 0; b < blocks; b++)
                pap_rounding_add(rounding, shares[b], sizes[b], counts[b]);
            pap_rounding_finish(rounding);
            double excess[MOST_ARMS] = {0};
            for (size_t b = 0; b < blocks; b++) {
                uint32_t given = 0;
                for (size_t a = 0; a < arms; a++) {
                    assert_true(fabs(counts[b][a] - shares[b][a] * sizes[b]) < 0.999);
                    excess[a] += counts[b][a] - shares[b][a] * sizes[b];
                    means[b][a] += (double)counts[b][a] / DRAWS;
                    given += counts[b][a];
                }
                assert_int_equal(given, sizes[b]);
            }
            for (size_t a = 0; a < arms; a++)
                assert_true(fabs(excess[a]) < (design % 2 ? 0.999 : 1));
        }
        for (size_t b = 0; b < blocks; b++)
            for (size_t a = 0; a < arms; a++)
                assert_near(means[b][a], shares[b][a] * sizes[b], 4.5 * 0.5 / sqrt(DRAWS));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_is_that_of_whole_keys_at_every_width),
        cmocka_unit_test(counts_are_rounded_shares_and_exact_on_average),
        cmocka_unit_test(remainders_cancel_and_each_count_is_fair),
        cmocka_unit_test(shares_that_divide_are_never_rounded),
        cmocka_unit_test(each_clusters_chance_of_each_arm_is_its_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
