/* The rules on evidence and the sample hold for terms of formulas too. */
#include "tests/support/scores.h"

#define TERM(formula, term, more)                                                                  \
    HYPOTHESES("{'id': 'y', 'model': {'formula': '" formula "'" more "}, 'term': '" term "'}")

static const char *evidence_of(const char *plan, const char *roster, const char *statement)
{
    begin_scores(pap_arena_printf(&test_arena, DRAWN ", %s", plan));
    draw_scores(1, 200, roster);
    run_scores(statement);
    return text_at(judge_scores(0, FINDS_Y, NULL), "evidence");
}

static void a_control_must_be_pinned_or_not_needed(void **state)
{
    (void)state;
    assert_string_equal(evidence_of(TERM("y ~ d + z", "d", ""), "name", "y = score(6, 1) + 10 * z"),
                        "self_declared");
    assert_string_equal(evidence_of(TERM("y ~ d + z", "d", ""), "name", "y = score(6, 1) + z / 2"),
                        "randomized");
    assert_string_equal(evidence_of(TERM("y ~ d | flag", "d", ""), "name",
                                    "flag = z > 0; y = score(6, 1) + 30 * flag"),
                        "self_declared");
    assert_string_equal(evidence_of(TERM("y ~ d + x", "d", ""), "x", "y = score(6, 131) + x"),
                        "randomized");
}

static void a_moderator_must_be_pinned(void **state)
{
    (void)state;
    const char *plan = TERM("y ~ d * x", "d + 50 * d:x", "");
    assert_string_equal(evidence_of(plan, "name", "y = score(9, 131)"), "self_declared");
    assert_string_equal(evidence_of(plan, "x", "y = score(9, 131)"), "randomized");
}

static void a_row_that_lacks_anything_is_lost(void **state)
{
    (void)state;
    static const char *const ways[][2] = {
        {TERM("y ~ d", "d", ""), "y = \"\""},
        {TERM("y ~ d + z", "d", ""), "z = \"\""},
        {TERM("y ~ d", "d", ", 'where': 'flag == 1'"), "flag = \"\""},
        {TERM("y ~ d", "d", ", 'weights': 'w'"), "w = 0"},
        {TERM("y ~ 1 | took ~ d", "took", ""), "took = \"\""}};
    for (size_t i = 0; i < PAP_COUNT(ways); i++)
        for (int strong = 0; strong < 2; strong++) {
            begin_scores(ways[i][0]);
            run_scores(pap_arena_printf(&test_arena, "y = score(%g, 1); if (d && r < 17) %s",
                                        strong ? 8 : 0.6, ways[i][1]));
            assert_check(judge_scores(strong ? 0 : 3, FINDS_Y, NULL), "unbiased",
                         strong ? "note" : "unproven", "17 of 100 treated");
        }
}

static void only_the_arms_in_the_term_are_compared(void **state)
{
    (void)state;
    const char *data = "y = score(6, 131); arm = !d ? \"none\" : r % 2 ? \"cash\" : \"loan\"; "
                       "if (arm == \"loan\" && r < 60) y = \"\"; d = arm";
    begin_scores(TERM("y ~ d", "d[cash]", ", 'reference': {'d': 'none'}"));
    run_scores(data);
    judge_scores(0, FINDS_Y, "'attrition': 0");
    begin_scores(TERM("y ~ d", "d[loan]", ", 'reference': {'d': 'none'}"));
    run_scores(data);
    assert_check(judge_scores(3, FINDS_Y, NULL), "unbiased", "unproven", "loan against none");
}

static void a_control_or_a_filter_that_follows_treatment_is_unproven(void **state)
{
    (void)state;
    const char *plans[] = {TERM("y ~ d + z", "d", ""), TERM("y ~ d", "d", ", 'where': 'z > 0.7'")};
    for (size_t i = 0; i < PAP_COUNT(plans); i++)
        for (int follows = 0; follows < 2; follows++) {
            begin_scores(plans[i]);
            run_scores(follows ? "z = score(10, 131)" : "z = score(1, 131)");
            judge_scores(follows ? 3 : 0, NULL, NULL);
        }
}

static void each_outcome_answers_for_the_control_that_it_shares(void **state)
{
    (void)state;
    begin_scores(HYPOTHESES("{'for': {'v': ['a', 'y']}, 'id': '{v}', 'term': 'd', "
                            "'model': {'formula': '{v} ~ d + factor(flag)'}}"));
    run_scores("y = score(9, 131); flag = r < (d ? 80 : 20)");
    const json_t *verdict = judge_scores(3, FINDS_Y, NULL);
    assert_check(verdict, "assignment", "unproven", "flag=1");
    for (size_t i = 0; i < 2; i++)
        assert_string_equal(
            text_at(json_array_get(json_at(verdict, "result.hypotheses"), i), "guarantee"),
            "assumed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_outcome_answers_for_the_control_that_it_shares),
        scratch_test(a_control_must_be_pinned_or_not_needed),
        scratch_test(a_moderator_must_be_pinned),
        scratch_test(a_row_that_lacks_anything_is_lost),
        scratch_test(only_the_arms_in_the_term_are_compared),
        scratch_test(a_control_or_a_filter_that_follows_treatment_is_unproven)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
