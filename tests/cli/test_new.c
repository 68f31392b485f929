#include "tests/support/support.h"

/* The header, then 40 rows that awk prints from i. */
static const json_t *plan_from(const char *header, const char *row)
{
    shell("rm -f plan.json; (printf '%s\\n'; awk 'BEGIN { OFS = \",\"; for (i = 1; i <= 40; i++) "
          "print %s }') > pilot.csv",
          header, row);
    return json_at(answer(0, "pap new plan.json --from pilot.csv"), "plan");
}

static void assert_json(const json_t *plan, const char *path, const char *want)
{
    if (!json_equal(json_at(plan, path), json_at(json_of("{'x': %s}", want), "x")))
        fail_msg("%s is not %s in %s", path, want, read_text("plan.json"));
}

static void a_trials_design_is_guessed(void **state)
{
    (void)state;
    const json_t *plan = json_at(
        answer(0, "sed 1s/district/stratum/ '%s' > pilot.csv; pap new plan.json --from pilot.csv",
               source_path("docs/examples/field-trial/endline.csv")),
        "plan");
    assert_json(plan, "design",
                "{'type': 'complete', 'block': 'stratum', 'cluster': 'village', 'units': 864}");
    assert_json(plan, "data.id", "'household'");
    assert_json(plan, "data.missing", "[-99]");
    assert_json(plan, "hypotheses.0.contrast", "['cash', 'control']");
    assert_json(plan, "hypotheses.1.contrast", "['training', 'control']");
    answer(0, "pap check plan.json --data pilot.csv");
}

static void columns_that_cannot_serve_are_left_out(void **state)
{
    (void)state;
    const json_t *plan =
        plan_from("Name,Treated,pay19,Pay 2 (é),pay21,region,same,odd,x,x,\\351",
                  "\"n\" i % 30, i % 2 ? \"yes\" : \"no\", i * i % 7, i % 5, i % 11, "
                  "i % 3 ? \"north\" : \"south\", 1, \"\\351\" i % 2, i, i, i");
    assert_json(plan, "data",
                "{'id': '_n', 'treatment': 'Treated', 'covariates': ['pay19', 'Pay 2 (é)', "
                "'region'], 'categorical': ['region']}");
    assert_json(plan, "hypotheses.0.outcome", "'pay21'");
    answer(0, "pap estimate plan.json pilot.csv");
}

static void what_follows_treatment_is_no_covariate(void **state)
{
    (void)state;
    const json_t *plan =
        plan_from("id,voucher,score,log_score,age,score_pre,sessions",
                  "i, i % 2, i % 7, i % 7 / 9, 20 + i % 9, i % 5, i % 2 ? i % 3 : \"\"");
    assert_json(plan, "data",
                "{'id': 'id', 'treatment': 'voucher', 'covariates': ['age', 'score_pre']}");
    assert_json(plan, "hypotheses.0.outcome", "'score'");
}

static void a_yes_or_no_after_the_treatment_is_an_outcome(void **state)
{
    (void)state;
    const json_t *plan = plan_from("id,voucher,enrolled,credits,village,distance,age",
                                   "i, i % 2, (i % 3 > 0), i % 7, i, i / 7, 20 + i % 9");
    assert_json(plan, "data.covariates", "['distance', 'age']");
    assert_json(plan, "hypotheses.0.outcome", "'enrolled'");
    assert_json(plan, "hypotheses.1.outcome", "'credits'");
    plan = plan_from("id,voucher,radio,village,credits", "i, i % 2, (i % 3 > 0), i, i % 7");
    assert_json(plan, "hypotheses.0.outcome", "'credits'");
}

static void a_baseline_gives_a_plan_to_assign_from(void **state)
{
    (void)state;
    const json_t *plan = plan_from("hh_id,age,treatment,strata", "i, 20 + i % 9, i / 7, i % 2");
    assert_json(plan, "design", "{'type': 'complete', 'p': 0.5, 'block': 'strata', 'units': 40}");
    assert_json(plan, "data.treatment", "'new_treatment'");
    answer(0, "pap keygen --no-password");
    answer(0, "pap assign %s pilot.csv -o arms.csv",
           text_at(answer(0, "pap commit plan.json"), "study"));
}

static void nothing_is_overwritten_or_written_in_vain(void **state)
{
    (void)state;
    answer(0, "pap new plan.json");
    answer(0, "pap check plan.json");
    refused("exists", "pap new plan.json");
    refused("no rows", "echo id,y > empty.csv; pap new other.json --from empty.csv");
    assert_int_equal(shell("test -e other.json").status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_trials_design_is_guessed),
                                       scratch_test(what_follows_treatment_is_no_covariate),
                                       scratch_test(a_yes_or_no_after_the_treatment_is_an_outcome),
                                       scratch_test(columns_that_cannot_serve_are_left_out),
                                       scratch_test(a_baseline_gives_a_plan_to_assign_from),
                                       scratch_test(nothing_is_overwritten_or_written_in_vain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
