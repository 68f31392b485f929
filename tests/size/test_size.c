/* A quick part of `make size`: a cell for each way in which the usual p fails. */
#include "tests/size/size.h"

#include <string.h>

#include "tests/support/support.h"

enum { FILES = 15 };

static size_cell run(const char *design_name, const char *analysis_name)
{
    const size_design *design = size_designs;
    const size_analysis *analysis = size_analyses;
    while (strcmp(design->name, design_name) != 0)
        design++;
    while (strcmp(analysis->name, analysis_name) != 0 || !size_suits(design, analysis))
        analysis++;
    const size_cell cell = size_run(design, analysis, FILES, NULL);
    assert_true(cell.nulls > 0.9 * FILES * SIZE_NULLS);
    return cell;
}

static void the_guard_holds_the_level_where_the_usual_test_does_not(void **state)
{
    (void)state;
    static const char *const cells[][2] = {{"1 of 10 in 20 blocks, 5% events", "crossfit"},
                                           {"20 of 200, 5% events", "lin"},
                                           {"20 of 200, 5% events", "aipw"},
                                           {"20 of 200, 5% events", "joint"},
                                           {"20 of 200, 5% events", "across"},
                                           {"10 pairs of unequal clusters", "residual_balancing"},
                                           {"15 of 150, log-normal, one-sided", "difference"},
                                           {"30 of 200, weights, 5% events", "ols"},
                                           {"150 of 300, 100 categories", "lin"},
                                           {"4 of 24 unequal clusters", "ols, Stata's"},
                                           {"Weak instrument, one-sided", "iv"},
                                           {"Ten weak instruments", "iv"},
                                           {"5 of 100, normal", "cox"},
                                           {"5 of 100, normal", "kaplan_meier"}};
    for (size_t i = 0; i < PAP_COUNT(cells); i++) {
        const size_cell cell = run(cells[i][0], cells[i][1]);
        if (!size_exceeds(cell.usual.at_05, cell.nulls, 0.06) ||
            size_exceeds(cell.guarded.at_05, cell.nulls, 0.05) ||
            size_exceeds(cell.guarded.at_005, cell.nulls, 0.008))
            fail_msg("%s, %s: of %.0f, %.0f are rejected, and %.0f by the usual test", cells[i][0],
                     cells[i][1], cell.nulls, cell.guarded.at_05, cell.usual.at_05);
    }
}

static void the_guard_keeps_the_power_of_a_usual_test_that_is_right(void **state)
{
    (void)state;
    static const char *const cells[][2] = {{"100 of 200, normal", "crossfit"},
                                           {"100 of 200, normal", "lin"},
                                           {"100 of 200, 40% events", "difference"}};
    for (size_t i = 0; i < PAP_COUNT(cells); i++) {
        const size_cell cell = run(cells[i][0], cells[i][1]);
        assert_true(cell.usual.power > 0.5 * cell.effects);
        assert_true(cell.guarded.power >= cell.usual.power - 0.03 * cell.effects);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guard_holds_the_level_where_the_usual_test_does_not),
        cmocka_unit_test(the_guard_keeps_the_power_of_a_usual_test_that_is_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
