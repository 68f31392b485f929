/* Every regression and lasso method against the values that reference.R computes. */
#include <math.h>

#include "tests/support/support.h"

static bool agrees(const json_t *got, const json_t *want)
{
    if (json_is_number(want))
        return fabs(json_number_value(got) / json_number_value(want) - 1) < 1e-8;
    if (!json_is_array(want))
        return json_equal(got, want);
    bool same = json_is_array(got) && json_array_size(got) == json_array_size(want);
    for (size_t i = 0; same && i < json_array_size(want); i++)
        same = agrees(json_array_get(got, i), json_array_get(want, i));
    return same;
}

static void findings_match_the_reference(void **state)
{
    (void)state;
    json_t *want;
    const json_t *cases =
        json_at(read_json(source_path("tests/estimators/regression/reference.json")), "cases");
    const char *key, *data = source_path("tests/estimators/regression/trial.csv");
    size_t wrong = 0;
    assert_true(json_array_size(cases) > 70);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one = json_array_get(cases, i);
        write_json("plan.json", json_at(one, "plan"));
        json_t *found = json_at(answer(0, "pap estimate plan.json '%s'", data), "hypotheses.0");
        json_object_update(found, json_object_get(found, "usual"));
        json_object_foreach (json_at(one, "expect"), key, want)
            if (!agrees(json_at(found, key), want)) {
                print_error("%s: %s is %.12g, not %.12g\n", text_at(one, "plan.title"), key,
                            json_number_value(json_at(found, key)), json_number_value(want));
                wrong++;
            }
    }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(findings_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
