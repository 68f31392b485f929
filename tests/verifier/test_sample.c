/* The size of the sample, and who it lost: each rule is broken once, beside an honest twin. */
#include "tests/support/scores.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BY(estimator) HYPOTHESES("{'id': 'y', 'outcome': 'y', 'estimator': {" estimator "}}")
#define FLAGGED ", 'where': {'column': 'flag', 'equals': 1}"

static void a_sample_far_from_the_planned_size_proves_no_finding(void **state)
{
    (void)state;
    begin_scores("'design': {'type': 'complete', 'units': 240}");
    write_scores("trial.csv", "y = score(5, 1)");
    assert_contains(shell("pap run $STUDY trial.csv").err, "pap amend");
    run_scores("y = score(5, 1)");
    assert_check(judge_scores(3, FINDS_Y, NULL), "assignment", "unproven", "240");
    amend_scores("'design': {'type': 'complete', 'units': 200}");
    judge_scores(3, FINDS_Y, NULL);
    begin_scores("'design': {'type': 'complete', 'units': 240}");
    run_scores("");
    assert_check(judge_scores(0, FINDS_NO_Y, NULL), "assignment", "note", "240");
    begin_scores("'design': {'type': 'complete', 'p': 0.5, 'units': 240}");
    draw_scores(1, 200, "name");
    run_scores("y = score(5, 1)");
    judge_scores(0, FINDS_Y, NULL);
}

static void several_rosters_need_a_planned_size(void **state)
{
    (void)state;
    for (int planned = 0; planned < 2; planned++) {
        begin_scores(planned ? "'design': {'type': 'bernoulli', 'p': 0.5, 'units': 200}"
                             : "'design': {'type': 'bernoulli', 'p': 0.5}");
        draw_scores(1, 100, "name");
        draw_scores(101, 200, "name");
        run_scores("y = score(5, 1)");
        judge_scores(planned ? 0 : 3, FINDS_Y, NULL);
    }
}

static void a_look_must_come_when_it_was_planned(void **state)
{
    (void)state;
    for (int early = 0; early < 2; early++) {
        begin_scores(pap_arena_printf(
            &test_arena,
            "'design': {'type': 'complete', 'units': %d}, 'datasets': ['first', "
            "'last'], " HYPOTHESES(ON("y", ", 'dataset': 'first'") "," ON(
                "z", ", 'dataset': 'last'")) ", 'tests': [{'id': 't', 'rule': 'sequential', 'of': "
                                             "['y', 'z'], 'information': [0.5, 1]}]",
            early ? 600 : 400));
        run_more("first.csv", "y = score(5, 1)", "--dataset first");
        assert_check(judge_scores(early ? 3 : 0, FINDS_Y, NULL), "assignment",
                     early ? "unproven" : "pass", early ? "planned for 300" : "fits");
    }
}

static void empty_rows_that_pad_a_sample_reach_the_headline(void **state)
{
    (void)state;
    begin_scores("'design': {'type': 'complete', 'units': 200}");
    run_scores("y = r < 70 ? score(5, 131) : \"\"");
    assert_contains(text_at(judge_scores(0, FINDS_Y, NULL), "headline"), "units: y (30%)");
}

static void lose(const char *plan, double t, const char *who, const char *loss)
{
    begin_scores(plan);
    run_scores(pap_arena_printf(
        &test_arena, "y = score(%g, 1); took = d * (r %% 10 != 1); if (%s) %s", t, who, loss));
}

static void every_way_to_lose_a_unit_is_attrition(void **state)
{
    (void)state;
    static const char *const ways[][2] = {
        {"", "y = \"\""},
        {HYPOTHESES(ON("y", FLAGGED)), "flag = \"\""},
        {BY("'method': 'difference', 'weights': 'w'"), "w = 0"},
        {BY("'method': 'iv', 'endogenous': 'took'"), "took = \"\""}};
    for (size_t i = 0; i < PAP_COUNT(ways); i++) {
        lose(ways[i][0], 0.4, "d && r < 17", ways[i][1]);
        assert_check(judge_scores(3, FINDS_Y, NULL), "unbiased", "unproven", "17 of 100 treated");
        lose(ways[i][0], 3.2, "r < 15", ways[i][1]);
        judge_scores(0, FINDS_Y, "'attrition': 0.15");
        assert_check(judge_scores(3, FINDS_Y, "'attrition': 0.1"), "policy", "unproven", "15.0%");
    }
    lose("", 8, "d && r < 17", "y = \"\"");
    judge_scores(0, FINDS_Y, NULL);
    lose("", -2, "d && r < 17", "y = \"\"");
    judge_scores(0, FINDS_NO_Y, NULL);
}

static void a_combination_cannot_hide_its_parts_attrition(void **state)
{
    (void)state;
    const char *plan =
        HYPOTHESES("{'id': 'part', 'outcome': 'y', 'role': 'secondary', " BY_DIFFERENCE
                   "}, {'id': 'y', 'combine': {'part': -2}}");
    lose(plan, 0.4, "d && r < 17", "y = \"\"");
    assert_check(judge_scores(3, FINDS_Y, NULL), "unbiased", "unproven", "combine");
    lose(plan, 8, "d && r < 17", "y = \"\"");
    judge_scores(0, FINDS_Y, NULL);
}

static void bounds_of(const json_t *verdict, double bounds[2])
{
    char *at = strstr(text_at(verdict, "checks.8.detail"), "estimate are ");
    assert_non_null(at);
    bounds[0] = strtod(at + strlen("estimate are "), &at);
    bounds[1] = strtod(at + strlen(" to "), NULL);
}

static void lees_bounds_are_around_the_estimate_that_is_shown(void **state)
{
    (void)state;
    /* Trimming 20 of 100 evenly spaced scores moves their mean by 10 steps. */
    const double step = 1 / sqrt(100.0 * 101 / 12);
    double bounds[2];
    lose("", 5, "!d && r % 5 == 2", "y = \"\"");
    bounds_of(judge_scores(3, NULL, "'attrition': 0"), bounds);
    assert_near(bounds[0], 5 * sqrt(0.02) - 10 * step, 1e-3);
    assert_near(bounds[1], 5 * sqrt(0.02) + 10 * step, 1e-3);

    const char *plans[] = {
        HYPOTHESES(
            "{'id': 'y', 'outcome': 'y', 'covariates': ['x'], 'estimator': {'method': 'ols'}}"),
        BY("'method': 'difference', 'weights': 'w'")};
    for (size_t i = 0; i < PAP_COUNT(plans); i++) {
        begin_scores(plans[i]);
        run_scores(i ? "w = 1 + 9 * (x > 80); y = id == 1 ? \"\" : z + 3 * d * (x > 80)"
                     : "y = id == 1 ? \"\" : z + d + x");
        const json_t *verdict = judge_scores(0, NULL, NULL);
        const double estimate = number_at(verdict, "result.hypotheses.0.estimate");
        bounds_of(verdict, bounds);
        assert_true(bounds[0] <= estimate && estimate <= bounds[1]);
        assert_near(bounds[0], bounds[1], 0.1);
    }
}

static void a_subgroup_that_differs_by_arm_is_assumed(void **state)
{
    (void)state;
    begin_scores(HYPOTHESES(ON("y", FLAGGED)));
    run_scores("y = score(8, 131); flag = r < (d ? 42 : 70)");
    const json_t *verdict = judge_scores(0, FINDS_Y, NULL);
    assert_check(verdict, "assignment", "note", "subgroup");
    assert_check(verdict, "data", "pass", "ready-made too: flag");
    judge_scores(3, FINDS_Y, "'guarantee': ['exact']");
    begin_scores(HYPOTHESES(ON("y", FLAGGED)));
    run_scores("y = score(8, 131); flag = r < (d ? 60 : 70)");
    judge_scores(0, FINDS_Y, "'guarantee': ['exact']");
}

static void weights_and_fixed_effects_must_be_balanced_too(void **state)
{
    (void)state;
    const char *weighted = BY("'method': 'difference', 'weights': 'w'");
    begin_scores(weighted);
    run_scores("w = 10 + score(8, 131)");
    assert_check(judge_scores(3, NULL, NULL), "assignment", "unproven", "weights");
    begin_scores(weighted);
    run_scores("w = d ? 2 : 3");
    judge_scores(0, NULL, NULL);
    for (int follows = 0; follows < 2; follows++) {
        begin_scores(BY("'method': 'ols', 'fixed_effects': ['flag']"));
        run_scores(follows ? "flag = score(10, 131) > 0.7" : "flag = score(1, 131) > 0");
        judge_scores(follows ? 3 : 0, NULL, NULL);
    }
}

static void a_warning_reaches_the_verdict(void **state)
{
    (void)state;
    begin_scores(BY("'method': 'iv', 'endogenous': 'took'"));
    run_scores("took = score(1.1, 131)");
    assert_check(judge_scores(0, NULL, NULL), "unbiased", "note", "instruments are weak");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_sample_far_from_the_planned_size_proves_no_finding),
        scratch_test(several_rosters_need_a_planned_size),
        scratch_test(a_look_must_come_when_it_was_planned),
        scratch_test(empty_rows_that_pad_a_sample_reach_the_headline),
        scratch_test(every_way_to_lose_a_unit_is_attrition),
        scratch_test(a_combination_cannot_hide_its_parts_attrition),
        scratch_test(lees_bounds_are_around_the_estimate_that_is_shown),
        scratch_test(a_subgroup_that_differs_by_arm_is_assumed),
        scratch_test(weights_and_fixed_effects_must_be_balanced_too),
        scratch_test(a_warning_reaches_the_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
