/* A study of the first release, amended today. */
#include "tests/support/support.h"

static void later_defaults_are_no_change(void **state)
{
    (void)state;
    assert_int_equal(shell("cp -R '%s'/. . && cp -R '%s'/. .", source_path("tests/frozen/format1"),
                           source_path("tests/frozen/plans"))
                         .status,
                     0);
    for (const char *const *name = (const char *const[]){"estimators", "learners", NULL}; *name;
         name++) {
        const char *bundle =
            source_path(pap_arena_printf(&test_arena, "tests/frozen/format1/%s.json", *name));
        const char *study = text_at(answer(3, "pap verify '%s'", bundle), "study");
        json_t *plan = read_json(pap_arena_printf(&test_arena, "%s.json", *name));
        json_object_set_new(plan, "title", json_string("A better title"));
        write_json("again.json", plan);
        answer(0,
               "pap amend %s again.json --reason wording --key key --registry registry.db --attach "
               "'%s'",
               study, bundle);
        const json_t *changes =
            json_at(answer(0, "pap diff %s --registry registry.db", study), "changes");
        const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
        assert_contains(text_at(last, "changes.0"), "changed title");
        assert_null(json_at(last, "changes.1"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(later_defaults_are_no_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
