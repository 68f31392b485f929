/* The search finds the best of all trees, whatever the kinds of covariate and their ties. */
#include "tests/support/support.h"

#include "base/random.h"
#include "estimators/varying/policy_tree.h"

enum { UNITS = 24, COLUMNS = 3, LEVELS = 4 };

typedef struct {
    double numbers[2][UNITS], rewards[UNITS];
    uint32_t codes[UNITS];
} sample;

static bool goes_first(const sample *s, size_t column, size_t at, size_t unit)
{
    return column < 2 ? s->numbers[column][unit] <= s->numbers[column][at]
                      : s->codes[unit] == s->codes[at];
}

/* For the units whose bits are set, by trying every tree. */
static double best_reward(const sample *s, uint32_t units, size_t depth)
{
    double sum = 0;
    for (size_t unit = 0; unit < UNITS; unit++)
        sum += units >> unit & 1 ? s->rewards[unit] : 0;
    double best = fmax(sum, 0);
    for (size_t column = 0; depth && column < COLUMNS; column++)
        for (size_t at = 0; at < UNITS; at++) {
            uint32_t first = 0;
            for (size_t unit = 0; unit < UNITS; unit++)
                first |= (uint32_t)goes_first(s, column, at, unit) << unit;
            best = fmax(best, best_reward(s, units & first, depth - 1) +
                                  best_reward(s, units & ~first, depth - 1));
        }
    return best;
}

static void assert_no_idle_split(const pap_policy *policy)
{
    if (!policy->column)
        return;
    assert_true(policy->then->count && policy->otherwise->count);
    assert_true(policy->then->column || policy->otherwise->column ||
                policy->then->treat != policy->otherwise->treat);
    assert_no_idle_split(policy->then);
    assert_no_idle_split(policy->otherwise);
}

static void no_tree_earns_more(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    for (size_t round = 0; round < 60; round++) {
        sample s;
        uint32_t rows[UNITS], some[UNITS], chosen = 0;
        size_t count = 0;
        for (uint32_t unit = 0; unit < UNITS; unit++) {
            s.numbers[0][unit] = pap_random_uniform(&random);
            s.numbers[1][unit] = pap_random_below(&random, 3);
            s.codes[unit] = pap_random_below(&random, LEVELS);
            s.rewards[unit] =
                pap_random_uniform(&random) - 0.5 + (s.codes[unit] == 2 ? 0.01 * (double)round : 0);
            rows[unit] = unit;
            if (round % 2 || pap_random_below(&random, 3)) {
                some[count++] = unit;
                chosen |= 1U << unit;
            }
        }
        const pap_feature items[COLUMNS] = {
            {PAP_FEATURE_NUMBER, "a", s.numbers[0]},
            {PAP_FEATURE_NUMBER, "b", s.numbers[1]},
            {PAP_FEATURE_CATEGORY, "c", .codes = s.codes, .label_count = LEVELS}};
        const pap_policy_problem problem = pap_policy_problem_of(
            &test_arena, &(pap_features){items, COLUMNS}, rows, s.rewards, UNITS, NULL);
        for (size_t depth = 1; depth <= 2; depth++) {
            const pap_policy *policy = pap_policy_search(&test_arena, &problem, some, count, depth);
            double earned = 0;
            for (size_t i = 0; i < count; i++)
                earned += pap_policy_treats(policy, some[i]) ? s.rewards[some[i]] : 0;
            assert_near(earned, best_reward(&s, chosen, depth), 1e-12);
            assert_no_idle_split(policy);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_tree_earns_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
