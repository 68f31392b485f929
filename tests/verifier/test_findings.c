/* What a paper claims: each rule is broken once, beside an honest twin. */
#include "tests/support/scores.h"

#include <string.h>

static void stars_need_the_plans_p(void **state)
{
    (void)state;
    begin_scores("");
    run_scores("y = score(2.3, 1)");
    assert_check(judge_scores(1, "id,estimate\ny,0.325***\n", NULL), "claims", "fail", "stars");
    judge_scores(1, "id,p\ny,0.02\nprimary,0.02***\n", NULL);
    judge_scores(0, "id,estimate,p\ny,0.325**,\nprimary,,0.02**\n", NULL);
}

static void a_weak_estimate_cannot_be_dressed_up(void **state)
{
    (void)state;
    begin_scores("");
    run_scores("y = score(1.1, 1)");
    judge_scores(1, "id,estimate,se,scale\ny,15.6,,100\ny,,(0.141),\n", NULL);
    judge_scores(0, "id,estimate,se,scale\ny,15.6,,100\ny,0.156,(0.141),\n", NULL);
    assert_check(judge_scores(3, "id,estimate,se\ny,0.2,(0.1)\n", NULL), "claims", "unproven",
                 "digit");
    judge_scores(0, "id,estimate,se,reject\ny,0.2,(0.1),no\n", NULL);
    judge_scores(3, "id,n\ny,200\n", NULL);
    assert_string_equal(text_at(judge_scores(1, "id,estimate\ny,0.157\n", NULL), "heading"),
                        "Needs corrections");
    assert_string_equal(text_at(judge_scores(1, "id,estimate\ny,0.167\n", NULL), "heading"),
                        "Refuted");
    assert_contains(text_at(judge_scores(0, NULL, NULL), "headline"), "No paper was checked");
}

static void a_paper_must_report_a_primary_hypothesis(void **state)
{
    (void)state;
    begin_scores(HYPOTHESES(ON("a", "") "," ON("b", "") "," ON("y", ", 'role': 'secondary'")));
    run_scores("y = score(5, 1)");
    judge_scores(3, FINDS_Y, NULL);
    assert_contains(text_at(judge_scores(0, FINDS_Y "a,no\n", NULL), "headline"), "paper: b.");
    assert_check(judge_scores(3, FINDS_Y "a,no\n", "'complete': true"), "policy", "unproven",
                 ": b.");
    judge_scores(0, "id,reject,elsewhere\ny,yes,\na,no,\nb,,Another paper\n", "'complete': true");
}

static void the_best_of_unadjusted_tests_needs_its_siblings_or_bonferroni(void **state)
{
    (void)state;
    const char *plan = HYPOTHESES(ON("y", "") "," ON("a", "") "," ON(
        "b", "")) ", 'tests': [{'id': 't', 'rule': 'each', 'of': ['y', 'a', 'b']}]";
    begin_scores(plan);
    run_scores("y = score(2.3, 1)");
    judge_scores(3, FINDS_Y, NULL);
    judge_scores(0, FINDS_Y "a,no\nb,no\n", NULL);
    assert_check(judge_scores(3, NULL, "'alpha': 0.1"), "policy", "unproven", "add up to 0.15");
    judge_scores(0, NULL, "'alpha': 0.15");
    begin_scores(plan);
    run_scores("y = score(3.2, 1)");
    judge_scores(0, FINDS_Y, NULL);
}

static void a_lax_level_needs_the_journals_leave(void **state)
{
    (void)state;
    begin_scores("'tests': [{'id': 't', 'of': ['y'], 'alpha': 0.2}]");
    run_scores("y = score(1.5, 1)");
    judge_scores(3, FINDS_Y, NULL);
    judge_scores(0, FINDS_Y, "'alpha': 0.2");
}

static void a_decision_that_waits_on_a_manual_analysis_is_unproven_either_way(void **state)
{
    (void)state;
#define BESIDE_MANUAL(rule)                                                                        \
    HYPOTHESES(                                                                                    \
        "{'id': 'm', 'outcome': 'z', 'estimator': {'method': 'manual', 'text': 'By hand'}}," ON(   \
            "y", ""))                                                                              \
    ", 'tests': [{'id': 't', 'rule': '" rule "', 'of': ['m', 'y']}]"
    begin_scores(BESIDE_MANUAL("sequence"));
    run_scores("y = score(5, 1)");
    judge_scores(3, FINDS_Y, NULL);
    judge_scores(3, FINDS_NO_Y, NULL);
    begin_scores(BESIDE_MANUAL("holm"));
    run_scores("y = score(5, 1)");
    judge_scores(0, FINDS_Y, NULL);
}

static void an_addition_in_no_test_is_rejected_only_as_exploration(void **state)
{
    (void)state;
    begin_scores("");
    run_scores("z = score(5, 131)");
    amend_scores(HYPOTHESES(ON("y", "") "," ON("z", "") "," ON("a", "")));
    answer(0, "pap run $STUDY trial.csv --reason 'a referee asked'");
    judge_scores(0, "id,reject,exploratory\ny,no,\nz,yes,yes\n", NULL);
    assert_check(judge_scores(3, FINDS_NO_Y "z,yes\n", NULL), "claims", "unproven", "not tested");
    judge_scores(1, "id,reject,exploratory\ny,no,\na,yes,yes\n", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(stars_need_the_plans_p),
        scratch_test(a_weak_estimate_cannot_be_dressed_up),
        scratch_test(a_paper_must_report_a_primary_hypothesis),
        scratch_test(the_best_of_unadjusted_tests_needs_its_siblings_or_bonferroni),
        scratch_test(a_lax_level_needs_the_journals_leave),
        scratch_test(a_decision_that_waits_on_a_manual_analysis_is_unproven_either_way),
        scratch_test(an_addition_in_no_test_is_rejected_only_as_exploration)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
