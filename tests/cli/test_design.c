#include "tests/support/families.h"

#include <unistd.h>

#include "mechanism/plan/resolver.h"

#define NORMAL "'model': 'normal', 'availability': [0.9, 0.5], 'mean': [1, 1], "
#define BINARY "'model': 'binary', 'null': 0.1, 'prior': {'beta': [1, 1]}, "

static void pose(const char *keys)
{
    write_json("problem.json", json_of("{%s}", keys));
}

static void the_test_pastes_into_a_plan_and_holds_its_size(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"gl", NORMAL "'covariance': [[2, 1], [1, 2]], 'null_covariance': [[2, 0.6], [0.6, 1]], "
                      "'names': ['a', 'b']"},
        {"tt", NORMAL "'covariance': [[3, 2], [2, 3]], 'monotone': false, 'names': ['a', 'b']"},
        {"ggg", BINARY "'availability': [0.9, 0.7, 0.5], 'names': ['a', 'b', 'c']"},
    };
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        pose(cases[c][1]);
        const json_t *found = answer(0, "pap design problem.json -o test.json");
        json_t *json = family_json(cases[c][0], "'rule': 'holm'");
        json_array_set(json_at(json, "tests"), 0, read_json("test.json"));
        assert_true(json_equal(json_at(json, "tests.0"), json_at(found, "test")));

        pap_plan *plan = NULL;
        pap_error err;
        assert_ok(pap_plan_resolve(json, "plan.json", &plan, &err), &err);
        pap_result *result = pap_result_new(plan);
        assert_string_equal(text_at(family_prove(result, false), "status"), "pass");
        assert_contains(text_at(family_prove(result, false), "detail"), "has size 0.05 ");
        family_free(result);
    }
}

static void the_region_is_drawn_in_the_terminal_and_as_svg(void **state)
{
    (void)state;
    pose(BINARY "'availability': [0.5, 0.9], 'names': ['rare', 'a<b']");
    const char *out = shell("pap design problem.json --svg region.svg").out;
    assert_contains(out, "     1 |    .    #\n     0 |    .  44%\n");
    assert_contains(out, "successes in a<b");
    assert_contains(read_text("region.svg"), "successes in a&lt;b");

    pose("'model': 'normal', 'availability': [1], 'mean': [1], 'covariance': [[1]], 'steps': 10");
    assert_contains(shell("pap design problem.json").out, "......++++++#############\n");
}

static void threads_do_not_change_the_answer(void **state)
{
    (void)state;
    pose("'model': 'normal', 'availability': [0.9, 0.7, 0.5], 'mean': [1, 1, 1], 'covariance': "
         "[[2, 1, 1], [1, 2, 1], [1, 1, 2]]");
    assert_true(json_equal(answer(0, "pap design problem.json --threads 1"),
                           answer(0, "pap design problem.json --threads 3")));
}

static void bad_problems_are_refused_and_nothing_is_written(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"covariance is not positive definite", NORMAL "'covariance': [[1, 2], [2, 1]]"},
        {"null_covariance is not positive definite",
         NORMAL "'covariance': [[1, 0], [0, 1]], 'null_covariance': [[1, 1], [1, 1]]"},
        {"not symmetric", NORMAL "'covariance': [[1, 0.2], [0.3, 1]]"},
        {"2 lists of 2 numbers", NORMAL "'covariance': [1, 1]"},
        {"covariance is missing", NORMAL "'alpha': 0.05"},
        {"the most that fit is 512", NORMAL "'covariance': [[1, 0], [0, 1]], 'steps': 100000"},
        {"the most that fit is 5", "'model': 'normal', 'availability': [1, 1, 1, 1, 1, 1]"},
        {"the most that fit is 14",
         BINARY "'monotone': false, 'availability': [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]"},
        {"steps belongs to the normal model", BINARY "'availability': [1], 'steps': 10"},
        {"availability[1] must be a number from 0 to 1", BINARY "'availability': [1, 90]"},
        {"availability is empty", BINARY "'availability': []"},
        {"names lists 1", BINARY "'availability': [1, 1], 'names': ['a']"},
    };
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        pose(cases[c][1]);
        refused(cases[c][0], "pap design problem.json -o test.json");
    }
    assert_int_equal(access("test.json", F_OK), -1);
    pose("'availability': [1], 'effects': [1, 0]");
    refused("effects[1] must be above", "pap design problem.json --compare");
}

static void the_manuals_comparison_is_what_pap_computes(void **state)
{
    (void)state;
    static const char *const examples[] = {"docs/examples/design/two.json",
                                           "docs/examples/design/ten.json"};
    const char *manual = read_text(source_path("docs/optimal-test.md"));
    for (size_t i = 0; i < PAP_COUNT(examples); i++) {
        const outcome table =
            shell("pap design '%s' --compare | sed '/^$/,$d'", source_path(examples[i]));
        assert_contains(table.out, "With plan");
        assert_contains(manual, table.out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_test_pastes_into_a_plan_and_holds_its_size),
        scratch_test(the_region_is_drawn_in_the_terminal_and_as_svg),
        scratch_test(threads_do_not_change_the_answer),
        scratch_test(bad_problems_are_refused_and_nothing_is_written),
        scratch_test(the_manuals_comparison_is_what_pap_computes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
