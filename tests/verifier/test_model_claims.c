/* Claims on a model's statistics and on descriptions, and the option that explains a miss. The
 * printed numbers are R's, on the trial of tests/estimators/models. */
#include "tests/support/paper.h"

#include <string.h>

static void run_plan(const char *members)
{
    begin_paper(pap_arena_printf(
        &test_arena, "'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x']}, %s", members));
    answer(0, "cp '%s' trial.csv && pap run $STUDY trial.csv",
           source_path("tests/estimators/models/trial.csv"));
}

#define ABOUT_D(model) "'hypotheses': [{'id': 'y', 'term': 'd', 'model': {" model "}}]"

static void statistics_and_means_are_checked(void **state)
{
    (void)state;
    static const char *const rows[][3] = {{"y", "statistic", "3.93"},
                                          {"y", "df", "238"},
                                          {"y", "d", "0.51"},
                                          {"y", "control_mean", "2.17"},
                                          {"y", "treated_mean", "3.13"},
                                          {"arms", "statistic", "0.10"},
                                          {"arms", "df", "237"},
                                          {"arms", "eta2", "0.001"},
                                          {"older", "estimate", "0.442"}};
    run_plan("'hypotheses': [{'id': 'y', 'term': 'd', 'model': {'formula': 'y ~ d', 'se': "
             "'classical'}}, {'id': 'arms', 'terms': ['arm[*]'], 'model': {'formula': 'y ~ arm', "
             "'se': 'classical'}}], 'describe': [{'id': 'older', 'value': 'mean(age > 40)'}]");
    for (size_t i = 0; i < PAP_COUNT(rows); i++)
        for (int doctored = 0; doctored < 2; doctored++)
            judge_claims(doctored,
                         pap_arena_printf(&test_arena, "id,se,%s\ny,0.244,\n%s,,%s%s\n", rows[i][1],
                                          rows[i][0], doctored ? "1" : "", rows[i][2]));
}

static void descriptions_alone_prove_no_finding(void **state)
{
    (void)state;
    run_plan(ABOUT_D("'formula': 'y ~ d'") ", 'describe': [{'id': 'older', 'value': "
                                           "'mean(age > 40)'}]");
    judge_claims(3, "id,estimate\nolder,0.442\n");
}

/* lme4 stops its search sooner than pap, and often prints another last digit. */
static void a_mixed_models_last_digit_may_be_one_off(void **state)
{
    (void)state;
    run_plan(ABOUT_D("'type': 'mixed', 'formula': 'y ~ d + (1 | arm)'"));
    const double estimate =
        number_at(answer(0, "pap estimate plan.json trial.csv"), "hypotheses.0.estimate");
    for (int units = 0; units < 3; units++)
        judge_claims(units == 2, pap_arena_printf(&test_arena, "id,estimate\ny,%.4f\n",
                                                  estimate + units * 1e-4));
    judge_claims(1, pap_arena_printf(&test_arena, "id,estimate\ny,%.1f\n", estimate + 0.1));
}

static void another_programs_bootstrap_refutes_nothing(void **state)
{
    (void)state;
    run_plan(ABOUT_D("'formula': 'y ~ d', 'cluster': 'village', 'inference': 'wild'"));
    const json_t *found = json_at(answer(0, "pap run $STUDY trial.csv"), "hypotheses.0");
    const double errors_off[] = {0, 0.05, 0.5};
    const int statuses[] = {0, 3, 1};
    for (size_t i = 0; i < PAP_COUNT(statuses); i++)
        judge_claims(statuses[i], pap_arena_printf(&test_arena, "id,ci_high\ny,%.4f\n",
                                                   number_at(found, "ci.1") +
                                                       errors_off[i] * number_at(found, "se")));
}

/* R gives 2.174 for all controls; x has gaps, so the model's rows have another mean. */
static void a_control_mean_of_all_rows_refutes_nothing(void **state)
{
    (void)state;
    run_plan(ABOUT_D("'formula': 'y ~ d + x'"));
    assert_contains(text_at(judge_claims(3, "id,p,control_mean\ny,<0.05,2.17\n"), "reasons.0.ask"),
                    "rows that the model used");
    judge_claims(1, "id,p,control_mean\ny,<0.05,1.17\n");
}

static void a_profile_interval_refutes_nothing(void **state)
{
    (void)state;
    run_plan("'hypotheses': [{'id': 'y', 'term': 'd', 'exponentiate': true, 'model': {'type': "
             "'logit', 'formula': 'y > 2 ~ d', 'se': 'classical', 'inference': 'usual'}}]");
    judge_claims(0, "id,ci_high\ny,2.913\n");
    judge_claims(3, "id,ci_high\ny,2.927\n");
    judge_claims(1, "id,ci_high\ny,9.999\n");
}

static void a_where_may_leave_an_arm_out(void **state)
{
    (void)state;
    begin_paper("'data': {'id': 'id', 'treatment': 'arm'}, 'hypotheses': [{'id': 'y', 'term': "
                "'took', 'model': {'formula': 'y ~ 1 | took ~ arm', 'where': 'arm != "
                "\\u0027cash\\u0027'}}]");
    answer(0, "cp '%s' trial.csv && pap run $STUDY trial.csv",
           source_path("tests/estimators/models/trial.csv"));
    assert_check(judge_paper(0, "--data trial.csv"), "assignment", "pass", "");
}

static void a_miss_names_the_option_that_would_match(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {ABOUT_D("'formula': 'y ~ d'"), "0.96042,0.24536", "\"se\": \"hc3\""},
        {ABOUT_D("'formula': 'y ~ d | village', 'cluster': 'village', 'se': 'cr1'"),
         "1.03259,0.22329", "\"se\": \"cr1_nested\""},
        {ABOUT_D("'formula': 'y ~ d', 'cluster': 'village'"), "0.96042,0.24536",
         "\"se\": \"hc3\" and \"cluster\": []"},
        {ABOUT_D("'formula': 'y ~ d + x'"), "0.91773,0.22646", "\"missing\": \"indicator\""},
        {ABOUT_D("'formula': 'y ~ d + x', 'missing': 'indicator'"), "0.96356,0.23082",
         "(\"missing\": \"drop\"), and \"se\": \"hc1\""},
        {"'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'ols'}}]",
         "0.96356,0.23082", "as a model with a formula drops them, and \"se\": \"hc1\""}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        enter_scratch(NULL);
        run_plan(cases[i][0]);
        assert_check(
            judge_claims(1, pap_arena_printf(&test_arena, "id,estimate,se\ny,%s\n", cases[i][1])),
            "claims", "fail", cases[i][2]);
    }
    assert_check(judge_claims(1, "id,estimate,se\ny,9.1,0.2\n"), "claims", "fail", "9.1");
    assert_null(strstr(shell("pap verify bundle.json --data trial.csv --claims claims.csv").out,
                       "numbers match"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(statistics_and_means_are_checked),
                                       scratch_test(descriptions_alone_prove_no_finding),
                                       scratch_test(a_mixed_models_last_digit_may_be_one_off),
                                       scratch_test(another_programs_bootstrap_refutes_nothing),
                                       scratch_test(a_control_mean_of_all_rows_refutes_nothing),
                                       scratch_test(a_profile_interval_refutes_nothing),
                                       scratch_test(a_where_may_leave_an_arm_out),
                                       scratch_test(a_miss_names_the_option_that_would_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
