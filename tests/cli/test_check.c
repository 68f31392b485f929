/* Slips in a plan, as people type them. */
#include "tests/support/paper.h"

static void a_file_that_is_not_json_is_explained(void **state)
{
    (void)state;
    write_text("data.csv", "id,y\n");
    refused("order of the arguments", "pap estimate data.csv plan.json");
    write_text("plan.json", "{\"documents\": \"C:\\Users\"}");
    refused("In a path, use /", "pap check plan.json");
}

static void a_formula_in_place_of_a_column_is_warned_of(void **state)
{
    (void)state;
    write_paper_plan("'hypotheses': [{'id': 'a', 'outcome': 'log(pay)', 'covariates': ['i.region', "
                     "'pay (baseline)']}]");
    assert_string_equal(
        shell("pap check plan.json 2>&1 | grep ^Warning | cut -d'\"' -f2 | sort").out,
        "i.region\nlog(pay)\n");
}

static void a_baseline_is_shown_before_it_has_a_treatment(void **state)
{
    (void)state;
    write_json(
        "plan.json",
        json_of(
            "{'pap': 1, 'title': 't', 'design': {'type': 'complete', 'p': 0.5},"
            " 'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x']},"
            " 'derive': [{'name': 'z', 'op': 'standardize', 'of': 'y', 'reference': 'control'}],"
            " 'models': [{'id': 'm', 'formula': 'y ~ d + x'}],"
            " 'hypotheses': [{'id': 'z', 'outcome': 'z'}, {'id': 'y', 'model': 'm', 'term': "
            "'d'}]}"));
    write_text("baseline.csv", "id,x,y\n1,2,1\n2,3,5\n3,5,2\n4,7,8\n");
    assert_contains(shell("pap check plan.json --data baseline.csv").out,
                    "\"d\" is not in the file");
    assert_int_equal(number_at(answer(0, "pap check plan.json --data baseline.csv"), "data.rows"),
                     4);
    refused("no column \"d\"", "pap estimate plan.json baseline.csv");
    write_text("baseline.csv", "id,y\n1,2\n");
    refused("no column \"x\"", "pap check plan.json --data baseline.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_baseline_is_shown_before_it_has_a_treatment),
                                       scratch_test(a_file_that_is_not_json_is_explained),
                                       scratch_test(a_formula_in_place_of_a_column_is_warned_of)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
