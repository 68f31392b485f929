/* A plan written as YAML, and back. */
#include "tests/support/support.h"

static void text_that_looks_like_something_else_stays_text(void **state)
{
    (void)state;
    json_t *plan = json_of("{'pap': 1, 'title': 'no', 'data': {'missing': ['-99', -99, '', 'null', "
                           "'1e3', '007', 'true', true, 0.1, 1e300]}, 'about': {'notes': "
                           "'a: b # c\\n  - [d]\\n', 'country': 'Côte d’Ivoire', 'keywords': []}}");
    write_json("plan.json", plan);
    answer(0, "pap convert plan.json plan.yaml");
    answer(0, "pap convert plan.yaml again.json");
    assert_true(json_equal(read_json("again.json"), plan));
    refused("again.json", "pap convert plan.yaml again.json");
}

static void both_forms_are_one_plan(void **state)
{
    (void)state;
    const char *example = source_path("docs/examples/training/plan.json");
    answer(0, "pap convert '%s' plan.yaml", example);
    assert_true(json_equal(json_at(answer(0, "pap check plan.yaml"), "plan"),
                           json_at(answer(0, "pap check '%s'", example), "plan")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(text_that_looks_like_something_else_stays_text),
                                       scratch_test(both_forms_are_one_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
