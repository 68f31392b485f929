/* What a verdict makes of the guard, and of plans that lack it. */
#include "tests/support/paper.h"

#define HOURS_BY(options)                                                                          \
    "'hypotheses': [{'id': 'hours', 'outcome': 'hours', 'estimator': {" options "}}]"

/* No event among 20 treated units, and one in every 15 controls. */
static void run_rare(const char *members)
{
    begin_paper(members);
    vary_trial("rare.csv", "$2 = NR <= 21; $9 = NR > 21 && NR % 15 == 0");
    assert_int_equal(shell("mv rare.csv trial.csv").status, 0);
    answer(0, "pap run $STUDY trial.csv");
}

static void a_claim_may_print_either_p_but_rejects_by_the_guarded_one(void **state)
{
    (void)state;
    run_rare(HOURS_BY("'method': 'difference'"));
    judge_claims(0, "id,p,reject\nhours,>0.2,no\nhours,<0.001,no\n");
    assert_check(judge_claims(3, "id,p\nhours,<0.001\n"), "claims", "unproven",
                 "the usual one, which alone is significant");
    assert_check(judge_claims(3, "id,ci_high\nhours,<0\n"), "claims", "unproven", "the usual one");
    judge_claims(1, "id,reject\nhours,yes\n");
    judge_claims(1, "id,p,reject\nhours,<0.001***,no\n");
}

static void a_usual_rejection_that_the_guard_overturns_is_unproven(void **state)
{
    (void)state;
    run_rare(HOURS_BY("'method': 'difference', 'version': 1"));
    assert_check(judge_claims(3, "id,reject\nhours,yes\n"), "size", "unproven",
                 "half the guarded p: hours");
    assert_check(judge_paper(3, "--data trial.csv"), "size", "unproven", "hours");
}

static void a_usual_rejection_that_the_guard_upholds_is_verified(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'earnings', 'outcome': 'earnings', 'estimator': {'learner': "
              "'ols', 'inference': 'usual'}}]");
    judge_claims(0, "id,reject\nearnings,yes\n");
}

static void a_first_version_known_p_that_splits_blocks_is_unproven(void **state)
{
    (void)state;
    run_paper("'design': {'type': 'complete', 'p': 0.5}, " HOURS_BY(
        "'learner': 'ols', 'known_p': true, 'version': 1"));
    assert_check(judge_paper(3, "--data trial.csv"), "unbiased", "unproven", "known_p is biased");
}

static void a_first_version_cross_fit_of_observational_data_is_unproven(void **state)
{
    (void)state;
    run_paper("'design': {'type': 'observational'}, " HOURS_BY(
        "'method': 'crossfit', 'learner': 'ols', 'version': 1"));
    assert_check(judge_paper(3, "--data trial.csv"), "unbiased", "unproven", "confounding");
}

static void independent_draws_of_a_second_treatment_need_its_share(void **state)
{
    (void)state;
    write_paper_plan("'design': {'type': 'bernoulli', 'p': 0.2}, 'hypotheses': [{'id': 'hours',"
                     " 'outcome': 'hours', 'treatment': 'offered', 'estimator': {'method': 'ols',"
                     " 'inference': 'randomization', 'version': 1}}]");
    refused("design.factors", "pap check plan.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_claim_may_print_either_p_but_rejects_by_the_guarded_one),
        scratch_test(a_usual_rejection_that_the_guard_overturns_is_unproven),
        scratch_test(a_usual_rejection_that_the_guard_upholds_is_verified),
        scratch_test(a_first_version_known_p_that_splits_blocks_is_unproven),
        scratch_test(a_first_version_cross_fit_of_observational_data_is_unproven),
        scratch_test(independent_draws_of_a_second_treatment_need_its_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
