/* Corrections, amendments and other studies: each rule is broken once, beside an honest twin. */
#include "tests/support/scores.h"

#include <stdlib.h>
#include <string.h>

#define MID ", 'dataset': 'mid'"
#define END ", 'dataset': 'end'"
#define WAVES "'datasets': ['mid', 'end'], "

static void correct(const char *first, const char *second)
{
    begin_scores("");
    run_scores(first);
    run_more("second.csv", second, "--reason 'a slip'");
}

static void a_correction_may_not_make_or_inflate_a_finding(void **state)
{
    (void)state;
    correct("y = score(1.7, 1)", "y = score(2.3, 1)");
    assert_check(judge_scores(3, FINDS_Y, NULL), "order", "unproven", "first version");
    correct("y = score(3.2, 1)", "y = score(5, 1)");
    judge_scores(3, "id,estimate,se\ny,0.707,0.141\n", NULL);
    correct("y = score(4.5, 1)", "y = score(5, 1)");
    judge_scores(0, "id,estimate,se\ny,0.707,0.141\n", NULL);
    assert_check(judge_paper(3, "--data second.csv"), "order", "unproven", "researcher's word");
    correct("y = score(2.3, 1)", "y = score(1.7, 1)");
    judge_scores(0, "id,estimate,reject\ny,0.240,no\n", NULL);
}

static void late_outcomes_complete_the_data_only_if_all_arrive(void **state)
{
    (void)state;
    const char *early = "y = (d ? r > 94 : r < 5) ? \"\" : score(2.6, 1)";
    correct(early, "y = score(2.6, 1)");
    assert_check(judge_scores(0, FINDS_Y, NULL), "order", "note", "registered result");
    correct(early, "y = !d && r == 4 ? \"\" : score(2.6, 1)");
    judge_scores(3, FINDS_Y, NULL);
}

static void a_removed_hypothesis_keeps_its_share_of_the_level(void **state)
{
    (void)state;
    for (int strong = 0; strong < 2; strong++) {
        begin_scores(WAVES HYPOTHESES(ON("y", END) "," ON("a", MID) "," ON("b", MID)));
        run_more("mid.csv", "y = 0", "--dataset mid");
        amend_scores(WAVES HYPOTHESES(ON("y", END)));
        run_more("end.csv", strong ? "y = score(5, 1)" : "y = score(2.3, 1)", "--dataset end");
        judge_scores(strong ? 0 : 3, FINDS_Y, NULL);
    }
}

static void a_hypothesis_chosen_after_the_midline_is_a_follow_up(void **state)
{
    (void)state;
    begin_scores(WAVES HYPOTHESES(ON("z", END) "," ON("a", MID)));
    run_more("mid.csv", "", "--dataset mid");
    amend_scores(WAVES HYPOTHESES(ON("y", END) "," ON("a", MID)));
    run_more("end.csv", "y = score(5, 1)", "--dataset end");
    judge_scores(3, FINDS_Y "a,no\n", NULL);
    const json_t *verdict = judge_scores(0, "id,reject,follow_up\ny,yes,yes\na,no,\n", NULL);
    assert_string_equal(text_at(verdict, "hypotheses.0.standing"), "follow_up");
}

static void an_earlier_dataset_cannot_be_skipped(void **state)
{
    (void)state;
    begin_scores(WAVES HYPOTHESES(ON("y", END) "," ON("a", MID)));
    run_more("end.csv", "y = score(5, 1)", "--dataset end");
    assert_check(judge_scores(3, FINDS_Y, NULL), "order", "unproven", "pending");
    run_more("mid.csv", "", "--dataset mid");
    judge_scores(0, FINDS_Y "a,no\n", NULL);
}

static void a_withdrawal_comes_first(void **state)
{
    (void)state;
    begin_scores("");
    run_scores("y = score(5, 1)");
    assert_contains(text_at(judge_scores(0, FINDS_Y, NULL), "headline"), "later entries");
    answer(0, "pap withdraw $STUDY --reason invented");
    assert_contains(text_at(judge_scores(3, FINDS_Y, NULL), "reasons.0.reason"), "invented");
}

static const char *relating(const char *members, const char *study)
{
    return pap_arena_printf(&test_arena, "%s, 'related': ['%.12s']", members, study);
}

static void a_second_draw_on_one_roster_must_be_declared(void **state)
{
    (void)state;
    begin_scores(DRAWN ", 'title': 'Marmalade'");
    const char *first = pap_arena_printf(&test_arena, "%s", getenv("STUDY"));
    draw_scores(1, 200, "name,x");
    begin_sibling(DRAWN);
    draw_scores(1, 200, "name");
    run_scores("y = score(5, 1)");
    assert_check(judge_scores(3, FINDS_Y, NULL), "complete", "unproven",
                 "\"Marmalade\" (assigned)");
    judge_paper(3, "--data trial.csv --anonymous --html blind.html");
    assert_null(strstr(read_text("blind.html"), "Marmalade"));
    amend_scores(relating(DRAWN, first));
    const json_t *verdict = judge_scores(0, FINDS_Y, NULL);
    assert_check(verdict, "complete", "note", "add up to 0.1.");
    assert_string_equal(text_at(verdict, "evidence"), "randomized");
}

static void other_people_with_the_same_numbers_are_no_second_draw(void **state)
{
    (void)state;
    begin_scores(DRAWN ", 'title': 'Marmalade'");
    draw_scores(1, 200, "x");
    begin_sibling(DRAWN);
    draw_scores(1, 200, "name");
    run_scores("y = score(5, 1)");
    assert_check(judge_scores(0, FINDS_Y, NULL), "complete", "note", "Marmalade");
}

static void either_plan_may_declare_a_second_study_of_one_trial(void **state)
{
    (void)state;
    begin_scores("");
    const char *first = pap_arena_printf(&test_arena, "%s", getenv("STUDY"));
    run_scores("y = score(5, 1)");
    judge_scores(0, FINDS_Y, NULL);
    begin_sibling(HYPOTHESES(ON("z", "")));
    const char *second = pap_arena_printf(&test_arena, "%s", getenv("STUDY"));
    run_more("other.csv", "d = 1 - d", "");
    const char *stale =
        "pap verify bundle.json --data trial.csv --trust \"$KEY\" --registry home/registry.db";
    assert_check(answer(3, "%s", stale), "complete", "unproven", "same units");
    assert_check(judge_scores(0, NULL, NULL), "complete", "note", "neither plan");
    setenv("STUDY", first, 1);
    judge_paper(3, "--data trial.csv");
    setenv("STUDY", second, 1);
    amend_scores(relating(HYPOTHESES(ON("z", "")), first));
    setenv("STUDY", first, 1);
    judge_paper(0, "--data trial.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_correction_may_not_make_or_inflate_a_finding),
        scratch_test(late_outcomes_complete_the_data_only_if_all_arrive),
        scratch_test(a_removed_hypothesis_keeps_its_share_of_the_level),
        scratch_test(a_hypothesis_chosen_after_the_midline_is_a_follow_up),
        scratch_test(an_earlier_dataset_cannot_be_skipped),
        scratch_test(a_withdrawal_comes_first),
        scratch_test(a_second_draw_on_one_roster_must_be_declared),
        scratch_test(other_people_with_the_same_numbers_are_no_second_draw),
        scratch_test(either_plan_may_declare_a_second_study_of_one_trial)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
