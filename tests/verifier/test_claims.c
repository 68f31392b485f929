/* By hand, the differences in means are 688.66 (se 218.39) for earnings and 0.52333 (se 0.61280)
 * for hours. */
#include "tests/support/paper.h"

#define PLAIN                                                                                      \
    "'hypotheses': [{'id': 'earnings', 'outcome': 'earnings', " BY_DIFFERENCE "}, " HOURS "]"

static void numbers_hold_as_printed(void **state)
{
    (void)state;
    run_paper(PLAIN);
    const json_t *verdict = judge_claims(0, "id,estimate,se,p,n,reject,scale\n"
                                            "earnings,689***,(218),<0.01,600,yes,\n"
                                            "hours,52.3,(61.3),0.39,600,no,100\n"
                                            "primary,,,,,yes,\n");
    assert_check(verdict, "claims", "pass", "11 of the 11");
    const char *wrong[] = {"id,estimate\nearnings,688\n",
                           "id,estimate\nhours,-0.52\n",
                           "id,se\nearnings,(21.8)\n",
                           "id,p\nhours,<0.05\n",
                           "id,reject\nhours,yes\n",
                           "id,reject\nearnings,no\n",
                           "id,reject\nprimary,no\n",
                           "id,adjusted_p\nhours,0.01\n",
                           "id,ci_low\nhours,0.1\n",
                           "id,n\nhours,600\nhours,599\n",
                           "id,n\njobs,600\n",
                           "id,p\nhours,0\n",
                           "id,n\nhours,1e3\n",
                           "id,reject\nhours,Rejected\n",
                           "id,reject\nearnings,not rejected\n",
                           "id,n,exploratory\nhours,599,yes\n"};
    for (size_t i = 0; i < PAP_COUNT(wrong); i++)
        assert_check(judge_claims(1, wrong[i]), "claims", "fail", "claims.csv, line");
}

static void a_near_miss_is_named(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'pay', 'outcome': 'earnings', 'alternative': "
              "'greater', " BY_DIFFERENCE "}, " HOURS "]");
    static const char *const slips[][2] = {
        {"id,estimate\nhours,52.3\n", "put 100 under scale"},
        {"id,estimate\nhours,0.52 pp\n", "put 1 under scale"},
        {"id,estimate\nhours,-0.52\n", "Only the sign"},
        {"id,se\npay,(3.15)\n", "the t statistic"},
        {"id,p\nhours,0.20\n", "matches a one-sided p"},
        {"id,p\npay,0.0017\n", "matches the adjusted p"},
        {"id,adjusted_p\npay,0.0008\n", "matches the unadjusted p"},
        {"id,estimate\npay,0.689\n", "put 0.001 under scale"},
        {"id;estimate\npay;688,660\n", "write a decimal point"},
        {"id,n\nearnings,600\n", "give its hypothesis's id: pay"},
        {"id,reject\nprimry,yes\n", "Did you mean \"primary\"?"}};
    for (size_t i = 0; i < PAP_COUNT(slips); i++)
        assert_check(judge_claims(1, slips[i][0]), "claims", "fail", slips[i][1]);
    judge_claims(0, "id,p,reject\nPay,0,rejected\nHOURS,0.4,Not rejected\n");
}

/* With no outcome missing nothing is trimmed, and both bounds are the difference in means. */
static void lees_bounds_are_claimed_in_their_own_columns(void **state)
{
    (void)state;
    run_paper("'hypotheses': [" HOURS
              ", {'id': 'lee', 'outcome': 'hours', 'estimator': {'method': 'lee_bounds'}}]");
    judge_claims(0, "id,bound_low,bound_high\nlee,0.523,0.523\n");
    assert_check(judge_claims(1, "id,bound_high\nlee,0.6\n"), "claims", "fail", "bound_high");
    assert_check(judge_claims(1, "id,bound_low\nhours,0.523\n"), "claims", "fail",
                 "no such number");
    assert_check(judge_claims(1, "id,estimate\nlee,0.1\n"), "claims", "fail", "under bound_low");
}

static void the_headline_counts_only_what_was_checked(void **state)
{
    (void)state;
    run_paper(PLAIN);
    assert_contains(text_at(judge_paper(0, "--data trial.csv"), "headline"),
                    "No paper was checked");
    assert_contains(
        text_at(judge_claims(0, "id,estimate,exploratory\nhours,0.52,\njobs,7,yes\n"), "headline"),
        "Of the 2 numbers claimed, the registered plan gives 1");
}

static void what_goes_unchecked_is_named(void **state)
{
    (void)state;
    run_paper(PLAIN);
    assert_check(judge_claims(0, "id,estimate,exploratory\nhours,0.52,\njobs,7,yes\n"), "claims",
                 "note", "not checked: jobs");
    assert_check(judge_claims(0, "id,estimate\nhours,<5\n"), "claims", "note", "coarsely");
    assert_check(judge_claims(0, "id,estimate,scale\nhours,1.57,3\n"), "claims", "note",
                 "hours (times 3)");
    assert_check(judge_claims(0, "id,estimate,scale\nhours,5.2,10\n"), "claims", "note",
                 "hours (times 10)");
    assert_check(judge_paper(0, "--data trial.csv"), "claims", "note", "No paper was checked");
}

static void a_rejection_must_survive_what_is_left_out(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'a', 'outcome': 'earnings', " BY_DIFFERENCE "}, "
              "{'id': 'b', 'outcome': 'earnings', 'estimator': {'method': 'ols'}}], "
              "'tests': [{'id': 'chain', 'rule': 'sequence', 'of': ['a', 'b']}]");
    judge_claims(0, "id,n,reject\na,600,yes\nb,600,yes\n");
    assert_check(judge_claims(0, "id,n,reject\nb,600,no\n"), "claims", "note",
                 "whole result rejects");
    for (const char *const *claims = (const char *const[]){"id,n,reject\nb,600,yes\n",
                                                           "id,n,reject\na,,\nb,600,yes\n", NULL};
         *claims; claims++) {
        const json_t *verdict = judge_claims(1, *claims);
        assert_string_equal(text_at(verdict, "omitted.0"), "a");
        assert_check(verdict, "claims", "fail", "on what the paper reports");
    }
}

static void what_pap_cannot_run_is_unproven(void **state)
{
    (void)state;
    run_paper("'hypotheses': [" HOURS ", {'id': 'gone', 'outcome': 'gone'}, "
              "{'id': 'model', 'estimator': {'method': 'manual', 'text': 'a structural model'}}]");
    assert_check(judge_claims(3, "id,estimate\nmodel,1.5\n"), "claims", "unproven", "manual");
    assert_check(judge_claims(1, "id,estimate\ngone,1.5\n"), "claims", "fail", "no outcome");
    assert_check(judge_claims(0, "id,estimate\nhours,0.52\n"), "claims", "note",
                 "in the data: gone");
}

static void a_lone_winner_is_corrected(void **state)
{
    (void)state;
    run_paper("'hypotheses': [" HOURS ", {'id': 'school', 'outcome': 'schooling', " BY_DIFFERENCE
              "}]");
    const json_t *verdict = judge_claims(0, "id,estimate\nhours,0.52\n");
    assert_string_equal(text_at(verdict, "winners.0.id"), "hours");
    assert_true(number_at(verdict, "winners.0.corrected") < 0.45);
    assert_true(number_at(verdict, "winners.0.ci.0") < 0.5233 - 1.96 * 0.6128);
    assert_check(verdict, "claims", "note", "winner's curse");
    assert_null(json_at(judge_claims(0, "id,reject\nhours,no\nschool,no\n"), "winners.0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(numbers_hold_as_printed),
                                       scratch_test(a_near_miss_is_named),
                                       scratch_test(lees_bounds_are_claimed_in_their_own_columns),
                                       scratch_test(the_headline_counts_only_what_was_checked),
                                       scratch_test(what_goes_unchecked_is_named),
                                       scratch_test(a_rejection_must_survive_what_is_left_out),
                                       scratch_test(what_pap_cannot_run_is_unproven),
                                       scratch_test(a_lone_winner_is_corrected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
