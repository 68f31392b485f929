/* What a verdict makes of the guard, and of plans that lack it. */
#include "tests/support/paper.h"

#include <string.h>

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

static void an_error_that_the_guard_belies_needs_a_p_or_a_decision(void **state)
{
    (void)state;
    run_rare(HOURS_BY("'method': 'difference'"));
    assert_check(judge_claims(3, "id,estimate,se\nhours,-0.07,0.0\n"), "claims", "unproven",
                 "by its standard error");
    judge_claims(3, "id,estimate,se\nhours,-0.07,\nhours,,0.0\n");
    judge_claims(0, "id,estimate,se,reject\nhours,-0.07,0.0,no\n");
    judge_claims(0, "id,estimate,se,p\nhours,-0.07,0.0,>0.2\n");
}

static void so_does_an_interval_that_randomisation_belies(void **state)
{
    (void)state;
    run_rare(HOURS_BY("'method': 'difference', 'inference': 'randomization'"));
    assert_check(judge_claims(3, "id,ci_high\nhours,-0.05\n"), "claims", "unproven",
                 "by its interval");
    judge_claims(0, "id,ci_high,reject\nhours,-0.05,no\n");
}

static void so_does_a_narrow_interval_that_alone_leaves_out_the_null(void **state)
{
    (void)state;
    run_rare("'hypotheses': [{'id': 'hours', 'outcome': 'hours', 'level': 0.1, 'estimator': "
             "{'method': 'difference'}}]");
    assert_check(judge_claims(3, "id,ci_high\nhours,-0.1\n"), "claims", "unproven",
                 "by its interval");
    judge_claims(0, "id,ci_high,p\nhours,-0.1,>0.2\n");
}

#define BEST_BY(options)                                                                           \
    "'hypotheses': [{'id': 'a', 'outcome': 'hours', 'alternative': 'less', 'estimator': "          \
    "{'method': 'difference'" options "}}, {'id': 'b', 'outcome': 'hours', 'alternative': "        \
    "'greater', 'estimator': {'method': 'ols'" options                                             \
    "}}], 'tests': [{'id': 't', 'rule': 'best', 'of': ['a', 'b']}]"

static void the_best_estimate_is_judged_by_its_guarded_p(void **state)
{
    (void)state;
    run_rare(BEST_BY(""));
    judge_claims(1, "id,reject\na,yes\nb,no\n");
    judge_claims(0, "id,reject\na,no\nb,no\n");
}

static void or_by_its_p_from_randomisation(void **state)
{
    (void)state;
    run_rare(BEST_BY(", 'inference': 'randomization'"));
    judge_claims(0, "id,reject\na,no\nb,no\n");
}

static void a_first_version_best_that_the_guard_overturns_is_unproven(void **state)
{
    (void)state;
    run_rare(BEST_BY(", 'version': 1"));
    assert_check(judge_claims(3, "id,reject\na,yes\nb,no\n"), "size", "unproven",
                 "half the guarded p");
}

static void as_is_one_that_randomisation_overturns(void **state)
{
    (void)state;
    run_rare(BEST_BY(", 'version': 1, 'inference': 'randomization'"));
    assert_check(judge_claims(3, "id,reject\na,yes\nb,no\n"), "size", "unproven", "usual p");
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

#define BY_STEPS(steps, estimator)                                                                 \
    "'sources': {'s': {}}, 'tables': {'t': [{'from': 's'}, " steps                                 \
    "]}, 'data': {'table': 't', 'id': 'id', 'treatment': 'treated'}, 'hypotheses': [{'id': "       \
    "'earnings', 'outcome': 'earnings', 'estimator': {'method': 'ols'" estimator "}}]"

static void assert_steered(const char *members, const char *cause)
{
    run_paper(members);
    const json_t *verdict = judge_claims(3, "id,reject\nearnings,yes\n");
    assert_check(verdict, "unbiased", "unproven", cause);
}

static void dropping_each_arms_own_outliers_leaves_a_finding_unproven(void **state)
{
    (void)state;
    assert_steered(BY_STEPS("{'set': 'z = (earnings - mean(earnings, na.rm = TRUE)) / sd(earnings, "
                            "na.rm = TRUE)', 'by': 'treated'}, {'keep': 'abs(z) < 2.5'}",
                            ""),
                   "no effect: step 3 of t");
}

static void as_do_weights_from_the_arm_and_the_outcome(void **state)
{
    (void)state;
    assert_steered(
        BY_STEPS("{'set': 'w = 1 + (treated == (earnings > 5000))'}", ", 'weights': 'w'"),
        "no effect: the column w");
}

static void and_a_models_where_on_both(void **state)
{
    (void)state;
    assert_steered(
        "'hypotheses': [{'id': 'earnings', 'term': 'treated', 'model': {'formula': 'earnings ~ "
        "treated + earnings_before', 'where': 'treated == 0 | earnings > 100'}}]",
        "no effect: where");
}

#define EARNINGS_AS(value) "{'set': 'earnings = " value "'"
#define IN_FORMULA(formula)                                                                        \
    "'hypotheses': [{'id': 'earnings', 'term': 'treated', 'model': {" formula "}}]"

/* Each is a study of its own, in a home of its own. */
static void try_outcomes(const char *const *plans, int status, const char *cause)
{
    for (; *plans; plans++) {
        assert_int_equal(shell("rm -rf home").status, 0);
        run_paper(*plans);
        const json_t *verdict = judge_claims(status, "id,reject\nearnings,yes\n");
        if (cause)
            assert_check(verdict, "unbiased", "unproven", cause);
        assert_int_equal(strstr(shell("pap check plan.json").out, "A finding on") != NULL,
                         cause != NULL);
    }
}

static void an_outcome_that_follows_its_own_arm_leaves_a_finding_unproven(void **state)
{
    (void)state;
    try_outcomes(
        (const char *const[]){
            BY_STEPS(EARNINGS_AS("ifelse(treated == 1 & earnings < 1500, NA, earnings)") "}", ""),
            BY_STEPS(
                EARNINGS_AS(
                    "pmin(earnings, quantile(earnings, 0.99, na.rm = TRUE))") ", 'by': 'treated'}",
                ""),
            BY_STEPS(
                "{'set': 'mine = mean(treated)', 'by': 'id'}, " EARNINGS_AS("earnings + mine") "}",
                ""),
            IN_FORMULA("'type': 'logit', 'formula': 'earnings + 500 * treated > 7000 ~ treated'"),
            NULL},
        3, "own treatment");
    try_outcomes(
        (const char *const[]){
            "'sources': {'s': {}}, 'tables': {'kept': [{'from': 's'}, {'keep': 'treated == 0 | "
            "earnings > 1500'}, {'set': 'y = earnings'}], 't': [{'from': 's'}, {'join': 'kept', "
            "'by': 'id', 'columns': ['y']}]}, 'data': {'table': 't', 'id': 'id', 'treatment': "
            "'treated'}, 'hypotheses': [{'id': 'earnings', 'outcome': 'y', " BY_DIFFERENCE "}]",
            NULL},
        3, "step 2 of kept");
}

static void one_that_is_scaled_by_the_control_arm_is_verified(void **state)
{
    (void)state;
    try_outcomes(
        (const char *const[]){
            BY_STEPS(EARNINGS_AS("earnings / sd(earnings[treated == 0], na.rm = TRUE)") "}", ""),
            BY_STEPS("{'set': 'control = ifelse(treated == 0, earnings, NA)'}, " EARNINGS_AS(
                         "earnings - mean(control, na.rm = TRUE)") ", 'by': 'region'}",
                     ""),
            "'derive': [{'name': 'z', 'op': 'standardize', 'of': 'earnings', 'control': "
            "0}], " IN_FORMULA("'formula': 'z ~ treated'"),
            NULL},
        0, NULL);
}

static void as_is_one_from_a_question_for_each_arm(void **state)
{
    (void)state;
    begin_paper(
        BY_STEPS("{'set': ['treated = is.na(plain)', 'earnings = coalesce(plain, framed)']}", ""));
    answer(0, "awk -F, -v OFS=, 'NR == 1 {print \"id,plain,framed\"; next} "
              "{print $1, $2 ? \"\" : $8, $2 ? $8 : \"\"}' trial.csv >survey.csv && "
              "mv survey.csv trial.csv && pap run $STUDY trial.csv");
    judge_claims(0, "id,reject\nearnings,yes\n");
}

static void one_rule_for_every_arm_is_verified(void **state)
{
    (void)state;
    run_paper(
        BY_STEPS("{'keep': 'treated < 2'}, {'set': 'z = (earnings - mean(earnings, na.rm = TRUE)) "
                 "/ sd(earnings, na.rm = TRUE)'}, {'keep': 'abs(z) < 3.5 & treated >= 0'}",
                 ""));
    judge_claims(0, "id,reject\nearnings,yes\n");
}

static void run_asks_nothing_of_a_plan_of_formulas_that_has_its_outcome(void **state)
{
    (void)state;
    begin_paper("'hypotheses': [{'id': 'hours', 'term': 'treated', 'model': {'formula': 'hours ~ "
                "treated'}}]");
    assert_contains(shell("cut -d, -f1-8 trial.csv > early.csv; pap run $STUDY early.csv").err,
                    "none of the plan's outcomes");
    assert_int_equal(shell("pap run $STUDY trial.csv").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_claim_may_print_either_p_but_rejects_by_the_guarded_one),
        scratch_test(an_error_that_the_guard_belies_needs_a_p_or_a_decision),
        scratch_test(so_does_an_interval_that_randomisation_belies),
        scratch_test(so_does_a_narrow_interval_that_alone_leaves_out_the_null),
        scratch_test(the_best_estimate_is_judged_by_its_guarded_p),
        scratch_test(or_by_its_p_from_randomisation),
        scratch_test(a_first_version_best_that_the_guard_overturns_is_unproven),
        scratch_test(as_is_one_that_randomisation_overturns),
        scratch_test(dropping_each_arms_own_outliers_leaves_a_finding_unproven),
        scratch_test(as_do_weights_from_the_arm_and_the_outcome),
        scratch_test(and_a_models_where_on_both),
        scratch_test(an_outcome_that_follows_its_own_arm_leaves_a_finding_unproven),
        scratch_test(one_that_is_scaled_by_the_control_arm_is_verified),
        scratch_test(as_is_one_from_a_question_for_each_arm),
        scratch_test(one_rule_for_every_arm_is_verified),
        scratch_test(run_asks_nothing_of_a_plan_of_formulas_that_has_its_outcome),
        scratch_test(a_usual_rejection_that_the_guard_overturns_is_unproven),
        scratch_test(a_usual_rejection_that_the_guard_upholds_is_verified),
        scratch_test(a_first_version_known_p_that_splits_blocks_is_unproven),
        scratch_test(a_first_version_cross_fit_of_observational_data_is_unproven),
        scratch_test(independent_draws_of_a_second_treatment_need_its_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
