/* An output replaces an older one of its kind, and nothing else. */
#include "tests/support/people.h"

#include <string.h>

#include "base/file.h"

static void each_output_replaces_its_own_kind_alone(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'design': {'type': 'complete', 'p': 0.5}");
    write_text("roster.csv", "id\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n15\n16\n");
    write_text("estimates.csv", "estimate,se\n0.5,0.2\n0.7,0.2\n");
    const char *study = commit_study("");
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    shell("awk -F, 'NR == 1 { print \"id,d,x,y\" } NR > 1 { print $1 \",\" $2 \",\" $1 %% 5 \",\" "
          "$1 }' "
          "draw.csv >data.csv; cp data.csv other.csv; cp plan.json other.json;"
          "echo '\\documentclass{article}' >paper.tex; echo '<!DOCTYPE html>' >mine.html");
    answer(0, ANN "run %s data.csv", study);

    static const char *const outputs[][2] = {{"assign $STUDY roster.csv -o", "draw.csv"},
                                             {"export $STUDY -o", "bundle.json"},
                                             {"claims $STUDY -o", "claims.csv"},
                                             {"schema -o", "schema.json"},
                                             {"estimate plan.json data.csv --units", "units.csv"},
                                             {"estimate plan.json data.csv --table", "table.csv"},
                                             {"estimate plan.json data.csv --table", "table.tex"},
                                             {"estimate plan.json data.csv --table", "table.md"},
                                             {"check plan.json --html", "plan.html"},
                                             {"screen estimates.csv --plot", "plot.svg"},
                                             {"screen estimates.csv -o", "corrected.csv"}};
    for (size_t i = 0; i < 2 * PAP_COUNT(outputs); i++)
        answer(0, "STUDY=%s; " ANN "%s %s", study, outputs[i / 2][0], outputs[i / 2][1]);

    const char *before = shell("cat ann/key* *.csv *.json *.tex *.html | cksum").out;
    static const char *const victims[] = {"ann/key",    "ann/key.pub", "log.db",
                                          "log.db-wal", "other.csv",   "other.json",
                                          "paper.tex",  "mine.html",   "-"};
    for (size_t i = 0; i < PAP_COUNT(outputs); i++)
        for (size_t k = 0; k < PAP_COUNT(victims); k++)
            if (shell("STUDY=%s; " ANN "%s %s", study, outputs[i][0], victims[k]).status != 2)
                fail_msg("%s %s was not refused", outputs[i][0], victims[k]);
    refused("not a file of the kind", ANN "claims %s -o bundle.json", study);
    refused("never written over", ANN "export %s -o ann/key", study);
    refused("named twice", ANN "estimate plan.json data.csv --table ./data.csv");
    assert_string_equal(shell("cat ann/key* *.csv *.json *.tex *.html | cksum").out, before);

    answer(0, ": >empty; " ANN "export %s -o empty", study);
    answer(0, ANN "export %s -o /dev/null", study);
}

static void a_new_key_spares_anothers_public_half(void **state)
{
    (void)state;
    shell("cp ann/key.pub kim.pub");
    refused("kim.pub exists", "pap keygen --no-password -o kim");
    refused("standard output", "pap keygen --no-password -o -");
    refused("standard output", ANN "log tiles -");
}

static void a_table_replaces_only_one_with_its_header(void **state)
{
    (void)state;
    pap_error err;
    write_text("t.csv", "id,x\n1,2\n");
    assert_int_equal(pap_file_write("t.csv", "id,x,y\n", 7, PAP_FILE_SAME_HEADER, &err),
                     PAP_EINPUT);
    assert_int_equal(pap_file_write("t.csv", "id\n", 3, PAP_FILE_SAME_HEADER, &err), PAP_EINPUT);
    assert_string_equal(shell("cat t.csv*").out, "id,x\n1,2\n");
    assert_ok(pap_file_write("t.csv", "id,x\n3,4\n", 9, PAP_FILE_SAME_HEADER, &err), &err);
    assert_string_equal(shell("cat t.csv*").out, "id,x\n3,4\n");
}

static void a_retry_removes_a_killed_writers_part_but_no_live_ones(void **state)
{
    (void)state;
    pap_error err;
    pap_output live;
    write_text("out.pap0.part", "left by a kill");
    write_text("out.part", "somebody's download");
    assert_ok(pap_output_open("out", PAP_FILE_PLAIN, &live, &err), &err);
    fputs("slow", live.stream);
    assert_ok(pap_file_write("out", "quick", 5, PAP_FILE_PLAIN, &err), &err);
    assert_string_equal(read_text("out"), "quick");
    assert_ok(pap_output_finish(&live, &err), &err);
    assert_string_equal(read_text("out"), "slow");
    assert_string_equal(shell("ls").out, "out\nout.part\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(each_output_replaces_its_own_kind_alone),
        people_test(a_new_key_spares_anothers_public_half),
        scratch_test(a_table_replaces_only_one_with_its_header),
        scratch_test(a_retry_removes_a_killed_writers_part_but_no_live_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
