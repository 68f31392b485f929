/* For every rule: hiding never helps, and the size holds against an analyst who tries to. */
#include "tests/support/families.h"

#include <math.h>
#include <string.h>

#include "mechanism/rules/looks.h"
#include "mechanism/rules/rule.h"

static const struct {
    const char *sides, *test;
    size_t draws;
    double least, most; /* the size under independence is within these, but for chance */
} CASES[] = {
    {"ggg", "'rule': 'each', 'alpha': 0.016", 4000, 0.047, 0.048},
    {"gtl", "'rule': 'bonferroni'", 4000, 0.049, 0.05},
    {"ttt", "'rule': 'holm'", 4000, 0.049, 0.05},
    {"ggg", "'rule': 'hochberg'", 4000, 0.049, 0.051},
    {"gtl",
     "'rule': 'graph', 'weights': [0.7, 0.3, 0], 'transitions': {'a': {'b': 0.4, 'c': 0.6}, 'b': "
     "{'a': 1}, 'c': {'a': 0.5, 'b': 0.5}}",
     4000, 0.049, 0.05},
    {"ggg", "'rule': 'sequential', 'information': [0.4, 0.75, 1]", 1000, 0.05, 0.05},
    {"ttt", "'rule': 'sequential', 'information': [0.4, 0.75, 1], 'spending': 'pocock'", 1000, 0.05,
     0.05},
    {"ggg", "'rule': 'sequence'", 4000, 0.05, 0.05},
    {"ggg", "'rule': 'all'", 4000, 0, 0.05},
    {"ggg", "'rule': 'k_of_n', 'k': 2", 4000, 0.003, 0.05},
    {"ggg", "'rule': 'fdr'", 4000, 0.027, 0.05},
    {"ggg", "'rule': 'fdr', 'method': 'bh'", 4000, 0.05, 0.05},
    {"ttt", "'rule': 'fdr', 'method': 'sharpened'", 4000, 0.047, 0.05},
    {"ggl", "'rule': 'index', 'weights': [3, 1, 1]", 4000, 0.05, 0.05},
    {"ttt", "'rule': 'index', 'weights': [1, -1, 2]", 4000, 0.05, 0.05},
    {"ggg", "'rule': 'max_t'", 600, 0.05, 0.05},
    {"ttt", "'rule': 'best'", 400, 0.045, 0.05},
    {"ggg", "'rule': 'table', 'cuts': [[2], [1.8], [1.8]], 'values': [0, 0, 0.25, 1, 1, 1, 1, 1]",
     4000, 0.03, 0.05},
};

static void every_rule_is_tried(void **state)
{
    (void)state;
    for (const pap_rule *const *rule = pap_rules; *rule; rule++) {
        const char *name = pap_arena_printf(&test_arena, "'rule': '%s'", (*rule)->name);
        size_t c = 0;
        while (c < PAP_COUNT(CASES) && !strstr(CASES[c].test, name))
            c++;
        assert_true(c < PAP_COUNT(CASES));
    }
}

static void draw(pap_random *random, pap_result *result, double correlation, double effect)
{
    double z[3];
    const pap_boundaries *looks = pap_test_boundaries(result->plan->tests);
    family_draw(random, 3, looks ? 0 : correlation, z);

    /* Looks are related by the data that they share, whatever the correlation asked for. */
    for (size_t i = 1; looks && i < 3; i++) {
        const double shared = looks->information[i - 1] / looks->information[i];
        z[i] = sqrt(shared) * z[i - 1] + sqrt(1 - shared) * z[i];
    }
    for (size_t i = 0; i < 3; i++)
        z[i] += result->plan->hypotheses[i].alternative == PAP_LESS ? -effect : effect;
    family_report(result, z, correlation);
    result->seed = pap_sha256(z, sizeof z);
}

static void hiding_never_helps(void **state)
{
    (void)state;
    for (size_t c = 0; c < PAP_COUNT(CASES); c++) {
        pap_result *result = family_new(CASES[c].sides, CASES[c].test);
        pap_random random = family_random(c);
        size_t rejections = 0;
        for (size_t d = 0; d < CASES[c].draws / 10; d++) {
            draw(&random, result, 1.4 * pap_random_uniform(&random) - 0.5,
                 3.5 * pap_random_uniform(&random));
            unsigned rejected[8];
            double adjusted[8][3];
            for (unsigned hidden = 0; hidden < 8; hidden++) {
                const pap_decision *decision = family_decide(result, hidden);
                rejected[hidden] = 8 * decision->reject + 4 * decision->rejected[2] +
                                   2 * decision->rejected[1] + decision->rejected[0];
                memcpy(adjusted[hidden], decision->adjusted_p, sizeof adjusted[hidden]);
                assert_false(rejected[hidden] & hidden);
                for (unsigned fewer = 0; fewer < hidden; fewer++)
                    for (size_t i = 0; !(fewer & ~hidden) && i < 3; i++) {
                        assert_false(rejected[hidden] & ~rejected[fewer]);
                        assert_false(adjusted[hidden][i] < adjusted[fewer][i] * (1 - 1e-14));
                    }
            }
            rejections += rejected[0] > 0;
        }
        assert_true(rejections > CASES[c].draws / 100);
        family_free(result);
    }
}

/* How often some subset rejects, with no effect. */
static double gamed_size(pap_result *result, double correlation, size_t draws, uint64_t stream)
{
    pap_random random = family_random(stream);
    double rejections = 0;
    for (size_t d = 0; d < draws; d++) {
        draw(&random, result, correlation, 0);
        bool rejects = false;
        for (unsigned hidden = 8; hidden-- > 0 && !rejects;)
            rejects = family_decide(result, hidden)->reject;
        rejections += rejects;
    }
    return rejections / (double)draws;
}

static double margin(size_t draws)
{
    return 3.3 * sqrt(0.05 * 0.95 / (double)draws);
}

static void size_holds_when_the_analyst_reports_the_best_subset(void **state)
{
    (void)state;
    static const double correlations[] = {-0.5, 0, 0.5, 0.9};
    const size_t levels = PAP_COUNT(correlations);
    for (size_t c = 0; c < PAP_COUNT(CASES); c++) {
        pap_result *result = family_new(CASES[c].sides, CASES[c].test);
        double mean = 0;
        for (size_t r = 0; r < levels; r++) {
            const double size =
                gamed_size(result, correlations[r], CASES[c].draws, 100 + 10 * c + r);
            assert_true(size <= CASES[c].most + margin(CASES[c].draws));
            assert_true(correlations[r] != 0 || size >= CASES[c].least - margin(CASES[c].draws));
            mean += size / (double)levels;
        }
        assert_true(mean <= CASES[c].most + margin(levels * CASES[c].draws));
        family_free(result);
    }
}

/* The simulation can tell: a table that rewards silence shows the true size that its proof gives.
 */
static void a_gamed_table_has_the_size_in_its_counter_example(void **state)
{
    (void)state;
    pap_result *result =
        family_new("ggg", "'rule': 'table', 'cuts': [[1], [1], [1]], 'values': [0, 0, 0, 0, 0, 0, "
                          "0, 1], 'partial': {'reported': ['a'], 'values': [0, 1]}, "
                          "'null_covariance': [[1, 0.3, 0.3], [0.3, 1, 0.3], [0.3, 0.3, 1]]");
    assert_contains(text_at(family_prove(result, false), "detail"), "true size is 0.1587");
    assert_near(gamed_size(result, 0.3, 4000, 1), 0.1587, 0.02);
    family_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_is_tried),
        cmocka_unit_test(hiding_never_helps),
        cmocka_unit_test(size_holds_when_the_analyst_reports_the_best_subset),
        cmocka_unit_test(a_gamed_table_has_the_size_in_its_counter_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
