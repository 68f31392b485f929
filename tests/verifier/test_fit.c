/* Data that does not look like a draw from the design: before it is logged, and in the verdict. */
#include "tests/support/paper.h"

#include <stdlib.h>

#include "mechanism/plan/dataset.h"
#include "mechanism/plan/resolver.h"
#include "verifier/sample/fit.h"

static void a_covariate_that_follows_treatment_is_unproven(void **state)
{
    (void)state;
    begin_paper("");
    static const char *const ages[][2] = {{"if (!$2) $3 = \"\"", "\"age (missing)\""},
                                          {"$3 = $2 && NR % 2", "the covariate \"age\""},
                                          {"$3 += 15 * $2", "the covariate \"age\""}};
    for (size_t i = 0; i < PAP_COUNT(ages); i++) {
        vary_trial("late.csv", ages[i][0]);
        assert_contains(shell("pap check plan.json --data late.csv").err, ages[i][1]);
        assert_contains(shell("pap estimate plan.json late.csv").err, ages[i][1]);
        const outcome run = shell("pap run $STUDY late.csv");
        assert_int_equal(run.status, 2);
        assert_contains(run.err, "does not fit the plan's design");
    }
    assert_null(json_at(answer(0, "pap show $STUDY"), "entries.1"));
    assert_int_equal(shell("pap run $STUDY late.csv --yes").status, 0);
    assert_check(judge_paper(3, "--data late.csv"), "assignment", "unproven", "after treatment");
}

static void a_subgroup_that_follows_treatment_is_unproven(void **state)
{
    (void)state;
    begin_paper("'hypotheses': [{'id': 'stayed', 'outcome': 'hours', 'where': {'column': 'female', "
                "'equals': 1}, " BY_DIFFERENCE "}]");
    assert_string_equal(shell("pap check plan.json --data trial.csv").err, "");
    vary_trial("late.csv", "$4 = $2 || NR % 3 == 0");
    answer(0, "pap run $STUDY late.csv");
    assert_check(judge_paper(3, "--data late.csv"), "assignment", "unproven", "subgroup of");
}

static void a_wrong_share_stops_an_unattended_run(void **state)
{
    (void)state;
    begin_paper("'design': {'type': 'complete', 'p': 0.2}");
    const outcome run = shell("pap run $STUDY trial.csv");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "300 of 600");
}

static void a_file_with_no_outcome_stops_an_unattended_run(void **state)
{
    (void)state;
    begin_paper("");
    vary_trial("baseline.csv", "$8 = $9 = \"\"");
    const outcome run = shell("pap run $STUDY baseline.csv");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "none of the plan's outcomes");
    assert_int_equal(shell("pap run $STUDY trial.csv").status, 0);
}

/* Pairs of clusters of three. `shift` is added to the treated clusters' covariate `x`; `rare` is 1
 * in one cluster, and `site` is constant in each pair. */
static pap_grade grade_of_pairs(const pap_plan *plan, unsigned pairs, double shift,
                                unsigned short seed[3], pap_check *check)
{
    pap_buffer text = {0};
    pap_buffer_puts(&text, "id,pair,village,treated,x,rare,site,hours\n");
    for (unsigned pair = 0; pair < pairs; pair++) {
        const unsigned first = erand48(seed) < 0.5;
        for (unsigned village = 2 * pair; village < 2 * pair + 2; village++) {
            const unsigned treated = (village + first) % 2;
            const double x = (shift > 0 ? 0 : 1 / erand48(seed)) + shift * treated;
            for (unsigned unit = 3 * village; unit < 3 * village + 3; unit++)
                pap_buffer_printf(&text, "%u,%u,%u,%u,%.6f,%d,%u.1,%u\n", unit, pair, village,
                                  treated, x, !village, pair, unit % 7);
        }
    }
    write_text("pairs.csv", text.data);
    pap_buffer_free(&text);
    pap_dataset data = {0};
    pap_error err;
    assert_ok(pap_dataset_read(plan, NULL, &(pap_names){(const char *[]){"pairs.csv"}, 1, 1}, NULL,
                               &data, &err),
              &err);
    pap_fit_balance(data.frame, "pairs", check, NULL);
    pap_dataset_free(&data);
    return check->grade;
}

static void true_draws_pass_and_clusters_count_once(void **state)
{
    (void)state;
    write_paper_plan("'design': {'type': 'complete', 'block': 'pair', 'cluster': 'village'}, "
                     "'hypotheses': [{'id': 'a', 'outcome': 'hours'}], 'data': {'id': 'id', "
                     "'treatment': 'treated', 'covariates': ['x', 'rare', 'site']}");
    pap_plan *plan = NULL;
    pap_error err;
    assert_ok(pap_plan_load("plan.json", &plan, &err), &err);
    unsigned short seed[3] = {1, 2, 3};
    pap_check check = {0};
    for (unsigned pairs = 2; pairs < 100; pairs++)
        assert_int_equal(grade_of_pairs(plan, pairs, 0, seed, &check), PAP_CHECK_PASS);
    /* The sign test, for each of 3 covariates: 3 × 2 / 2^16 = 9e-5, and with 26 pairs 9e-8. */
    assert_int_equal(grade_of_pairs(plan, 16, 1, seed, &check), PAP_CHECK_NOTE);
    assert_contains(check.detail.data, "by 2.00 standard deviations");
    assert_int_equal(grade_of_pairs(plan, 26, 1, seed, &check), PAP_CHECK_UNPROVEN);
    pap_buffer_free(&check.detail);

    pap_check large = {0};
    assert_int_equal(grade_of_pairs(plan, 6000, 1, seed, &large), PAP_CHECK_UNPROVEN);
    pap_buffer_free(&large.detail);
    pap_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_covariate_that_follows_treatment_is_unproven),
                                       scratch_test(a_subgroup_that_follows_treatment_is_unproven),
                                       scratch_test(a_wrong_share_stops_an_unattended_run),
                                       scratch_test(a_file_with_no_outcome_stops_an_unattended_run),
                                       scratch_test(true_draws_pass_and_clusters_count_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
