/* A home carried to another machine as one file. */
#include "tests/support/people.h"

static void a_study_goes_on_from_a_backup(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    write_units("data.csv", 96, NULL);
    const char *study = commit_study("--embargo");
    answer(0, ANN "backup ann.zip");
    answer(0, AS("laptop") "restore ann.zip");
    answer(0, AS("laptop") "restore ann.zip");
    const json_t *result = answer(0, AS("laptop") "run %s data.csv", study);
    assert_near(number_at(result, "hypotheses.0.estimate"), 3, 0.3);
    verdict_of(0, "laptop", study, "--data data.csv");
}

static void nothing_is_overwritten(void **state)
{
    (void)state;
    answer(0, ANN "backup ann.zip");
    new_person("bo");
    assert_int_equal(shell("cp -R bo before && cp ann.zip copy.zip").status, 0);
    refused("ann.zip", AS("bo") "backup ann.zip");
    refused("key", AS("bo") "restore ann.zip");
    assert_int_equal(shell("diff -r bo before && cmp ann.zip copy.zip").status, 0);
}

static void a_damaged_backup_restores_nothing(void **state)
{
    (void)state;
    answer(0, ANN "backup ann.zip");
    assert_int_equal(shell("head -c 90 ann.zip >cut.zip").status, 0);
    write_text("notes.zip", "not an archive\n");
    refused("cut.zip", AS("laptop") "restore cut.zip");
    refused("notes.zip", AS("laptop") "restore notes.zip");
    assert_string_equal(shell("find . -path './laptop/*' -type f").out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {people_test(a_study_goes_on_from_a_backup),
                                       people_test(nothing_is_overwritten),
                                       people_test(a_damaged_backup_restores_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
