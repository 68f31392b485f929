/* did and rd against R (reference.R), and what they say of data that they cannot use. */
#include "tests/support/support.h"

#define DID "'type': 'did', 'outcome': 'jobs', 'time': 'year', 'first_treated': 'first_grant'"
#define RD "'type': 'rd', 'formula': 'jobs ~ poverty', 'where': 'year == 2020'"

/* `edit` is a program of awk, which the example's rows pass through. */
static void prepare(const char *edit, const char *model, const char *term)
{
    shell("awk -F, -v OFS=, 'NR == 1 {print $0, \"third\"; next} %s {print $0, $1 %% 3}' '%s' "
          ">towns.csv",
          edit, source_path("docs/examples/rollout/towns.csv"));
    write_json(
        "plan.json",
        json_of(
            "{'pap': 1, 'title': 't', 'data': {'id': 'town'}, 'design': {'type': 'observational'},"
            " 'hypotheses': [{'id': 'h', 'model': {%s}, 'term': '%s'}]}",
            model, term));
}

static const json_t *found(const char *edit, const char *model, const char *term)
{
    prepare(edit, model, term);
    return json_at(answer(0, "pap estimate plan.json towns.csv"), "hypotheses.0");
}

static void did_agrees_with_callaway_and_santanna(void **state)
{
    (void)state;
    static const struct {
        const char *model, *term;
        double estimate, se;
    } cases[] = {{DID, "att", 2.70335283963, 0.121976005776},
                 {DID, "event[1]", 2.52931450715, 0.127308466049},
                 {DID ", 'controls': 'not_yet', 'covariates': ['third']", "att", 2.68868105746,
                  0.124524235857},
                 {DID ", 'controls': 'not_yet', 'covariates': ['third']", "event[1]", 2.48525167626,
                  0.140411629559}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        const json_t *finding = found("", cases[i].model, cases[i].term);
        assert_close(number_at(finding, "estimate"), cases[i].estimate, 1e-8);
        assert_close(number_at(finding, "se"), cases[i].se, 1e-7);
    }
}

static void a_unit_that_lacks_a_period_is_dropped_and_counted(void **state)
{
    (void)state;
    const json_t *lacking = found("$1 == 5 && $2 == 2016 {next}", DID, "att");
    assert_int_equal(number_at(lacking, "dropped_units"), 1);
    assert_close(number_at(lacking, "estimate"),
                 number_at(found("$1 == 5 {next}", DID, "att"), "estimate"), 1e-12);
}

static void a_broken_panel_names_its_column(void **state)
{
    (void)state;
    prepare("$1 == 5 && $2 == 2016 {$2 = 2015}", DID, "att");
    refused("year", "pap estimate plan.json towns.csv");
    prepare("$1 == 5 && $2 == 2016 {$3 = 2018}", DID, "att");
    refused("first_grant", "pap estimate plan.json towns.csv");
}

/* With one bandwidth for both, the corrected estimate is that of local quadratics. */
static void rd_is_the_jump_between_weighted_fits(void **state)
{
    (void)state;
    const json_t *finding = found("", RD ", 'cutoff': 20, 'bandwidth': 8", "effect");
    assert_close(number_at(finding, "estimate"), 3.326870783, 1e-9);
    assert_close(number_at(finding, "corrected.estimate"), 2.91044478535, 1e-9);
}

static void a_cutoff_outside_the_data_or_with_few_rows_is_named(void **state)
{
    (void)state;
    prepare("", RD ", 'cutoff': 50", "effect");
    refused("the cutoff 50 is not inside the range of poverty", "pap estimate plan.json towns.csv");
    const json_t *finding = found("", RD ", 'cutoff': 20, 'bandwidth': 0.05", "effect");
    assert_string_equal(text_at(finding, "status"), "unreported");
    assert_contains(text_at(finding, "reason"), "too few");
}

static void a_plan_with_no_treatment_is_put_in_words(void **state)
{
    (void)state;
    prepare("", DID, "att");
    assert_contains(shell("pap check plan.json").out, "An observational study.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(did_agrees_with_callaway_and_santanna),
        scratch_test(a_unit_that_lacks_a_period_is_dropped_and_counted),
        scratch_test(a_broken_panel_names_its_column),
        scratch_test(rd_is_the_jump_between_weighted_fits),
        scratch_test(a_cutoff_outside_the_data_or_with_few_rows_is_named),
        scratch_test(a_plan_with_no_treatment_is_put_in_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
