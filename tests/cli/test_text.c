/* What commands print for people, where other tests read only their JSON. */
#include "tests/support/people.h"

#include <string.h>

static void a_list_cuts_long_titles_between_letters(void **state)
{
    (void)state;
    assert_contains(shell(ANN "list").out, "There are no studies.");
    write_study_plan("plan.json", "'title': 'Secret'");
    commit_study("--embargo");
    pap_buffer title = {0};
    for (int i = 0; i < 100; i++)
        pap_buffer_puts(&title, i ? "é" : "x");
    write_study_plan("plan.json", "'title': '%s'", title.data);
    pap_buffer_free(&title);
    commit_study("");
    const char *list = shell(ANN "list").out;
    assert_contains(list, "éé…");
    assert_contains(list, "(under embargo)");
    assert_null(strstr(list, "Secret"));
    assert_contains(shell(ANN "list --limit 1").out, "add --before 1.");
    assert_contains(shell(ANN "list zebras").out, "No public plan has all of those words.");
}

static void a_diff_gives_the_reason_and_the_time(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    const char *study = commit_study("");
    assert_contains(shell(ANN "diff %s", study).out, "The plan has not been amended.");
    write_study_plan("plan.json", "'title': 'Better'");
    answer(0, ANN "amend %s plan.json --reason clearer", study);
    const char *diff = shell(ANN "diff %s", study).out;
    assert_contains(diff, "before the data: \"clearer\"");
    assert_contains(diff, "Better");
}

static void a_batch_totals_its_verdicts_and_names_causes(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    write_units("data.csv", 96, NULL);
    write_units("fewer.csv", 48, NULL);
    const char *study = commit_study("");
    answer(0, ANN "run %s data.csv", study);
    answer(0, ANN "export %s -o bundle.json", study);
    write_text("papers.csv",
               "bundle,data\nbundle.json,fewer.csv\nbundle.json,fewer.csv\nabsent.json,data.csv\n");
    const outcome done = shell(ANN "verify --batch papers.csv");
    assert_int_equal(done.status, PAP_EINPUT);
    assert_contains(done.out, "2 refuted, 1 bad_input.");
    assert_contains(done.out, "Row 3: cannot open");
}

static void publication_prints_its_fit(void **state)
{
    (void)state;
    const char *studies = source_path("docs/examples/selection/studies.csv");
    const char *text = shell("pap publication '%s'", studies).out;
    const json_t *fit = answer(0, "pap publication '%s'", studies);
    assert_contains(text, pap_arena_printf(&test_arena, "Log likelihood %.2f.",
                                           number_at(fit, "log_likelihood")));
    assert_contains(text, "Relative chance of publication");
}

int main(void)
{
    const struct CMUnitTest tests[] = {people_test(a_list_cuts_long_titles_between_letters),
                                       people_test(a_diff_gives_the_reason_and_the_time),
                                       people_test(a_batch_totals_its_verdicts_and_names_causes),
                                       scratch_test(publication_prints_its_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
