/* The editor's workspace: reports, policies and batches. */
#include "tests/support/paper.h"

#include <string.h>

static void the_report_is_signed_and_its_text_stays_text(void **state)
{
    (void)state;
    run_paper("'title': '<b>Bold</b>'");
    write_text("claims.csv", "id,reject,location\nhours,no,<i>Table</i>\n");
    answer(0, "PAP_HOME=journal pap keygen --no-password");
    judge_paper(0, "--data trial.csv --claims claims.csv --html report.html --sign");
    const char *page = read_text("report.html");
    assert_null(strstr(page, "<b>"));
    assert_null(strstr(page, "<i>"));
    assert_contains(page, "Verified.");
    assert_true(strstr(page, "Verified.") < strstr(page, "The paper against the plan"));
    assert_contains(page, "the paper leaves out: earnings");
    needs_program("minisign");
    assert_int_equal(shell("minisign -Vm report.html -p journal/key.pub").status, 0);
    assert_int_equal(
        shell("echo >> report.html; minisign -Vm report.html -p journal/key.pub").status, 1);
    refused("--html", "pap verify bundle.json --sign");
    refused("named twice", "pap verify bundle.json --data trial.csv --html ./trial.csv");
}

static void the_anonymous_report_names_nobody(void **state)
{
    (void)state;
    run_paper("'title': 'Marmalade', 'about': {'authors': 'Paddington'}");
    write_paper_plan("'title': 'A sibling'");
    const char *sibling = text_at(answer(0, "pap commit plan.json"), "study");
    vary_trial("peru.csv", "if (NR == 2) $9 += 1");
    answer(0, "pap run $STUDY peru.csv --reason 'Lucy mistyped'");
    write_text("windsor.csv", "id,n\nhours,599\n");
    const char *secrets[] = {"Marmalade",
                             "Paddington",
                             "Lucy",
                             "peru",
                             "windsor",
                             pap_arena_printf(&test_arena, "%.8s", getenv("STUDY")),
                             pap_arena_printf(&test_arena, "%.8s", sibling),
                             text_at(answer(0, "pap init"), "origin")};
    judge_paper(1, "--data peru.csv --claims windsor.csv --html open.html");
    judge_paper(1, "--data peru.csv --claims windsor.csv --html blind.html --anonymous");
    for (size_t i = 0; i < PAP_COUNT(secrets); i++) {
        assert_contains(read_text("open.html"), secrets[i]);
        if (strstr(read_text("blind.html"), secrets[i]))
            fail_msg("The blind page has %.200s", strstr(read_text("blind.html"), secrets[i]));
    }
}

static void a_policy_that_lists_registries_accepts_those_alone(void **state)
{
    (void)state;
    run_paper("");
    answer(0, "pap export $STUDY -o bundle.json");
    write_json("own.json", json_of("{'trust': '%s'}", getenv("KEY")));
    answer(0, "PAP_HOME=journal pap verify bundle.json --data trial.csv --policy own.json");
    write_json("other.json", json_of("{'trust': '%s'}",
                                     text_at(answer(0, "PAP_HOME=x pap init"), "verifier_key")));
    answer(3, "pap verify bundle.json --data trial.csv --policy other.json");
    write_json("bad.json", json_of("{'evidence': ['randomised']}"));
    refused("randomized", "pap verify bundle.json --policy bad.json");
    write_json("strict.json", json_of("{'alpha': 0.01}"));
    assert_check(answer(3, "pap check plan.json --policy strict.json"), "policy", "unproven",
                 "0.01");
}

static void an_outsider_is_sent_for_the_bundle_and_a_stale_one_shows(void **state)
{
    (void)state;
    run_paper("");
    refused("bundle", "PAP_HOME=journal pap verify $STUDY --registry home/registry.db");
    judge_paper(0, "--data trial.csv --registry home/registry.db");
    answer(0, "pap withdraw $STUDY --reason 'an error'");
    assert_int_not_equal(
        shell(
            "PAP_HOME=journal pap verify bundle.json --data trial.csv --registry home/registry.db")
            .status,
        0);
}

static void one_bad_paper_never_stops_a_batch(void **state)
{
    (void)state;
    run_paper("");
    answer(0, "pap export $STUDY -o bundle.json");
    write_text("wrong.csv", "id,n\nhours,1\n");
    assert_int_equal(shell("mkdir workspace").status, 0);
    write_text("workspace/papers.csv",
               "bundle,data,claims\n../bundle.json,../trial.csv; ../trial.csv,\n"
               "=absent.json,../trial.csv,\n"
               "../bundle.json,../trial.csv,../wrong.csv\n../bundle.json,,\n");
    const json_t *all = answer(2, "pap verify --batch workspace/papers.csv --summary summary.csv");
    const char *verdicts[] = {"verified", "bad_input", "refuted", "unproven"};
    for (size_t i = 0; i < PAP_COUNT(verdicts); i++)
        assert_string_equal(text_at(json_array_get(json_at(all, "verdicts"), i), "verdict"),
                            verdicts[i]);
    assert_contains(read_text("summary.csv"), "2,'=absent.json,bad_input");
    assert_near(number_at(answer(1, "pap verify --batch workspace/papers.csv --shard 1/2"),
                          "verdicts.1.row"),
                3, 0);
    assert_null(
        json_at(answer(0, "pap verify --batch workspace/papers.csv --shard 9/9"), "verdicts.0"));
    refused("I/N", "pap verify --batch workspace/papers.csv --shard 0/2");

    const char *script = source_path("docs/examples/verify-archive.sbatch");
    assert_int_equal(shell("PAP=$PAP_BIN SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_MAX=4 sh '%s' "
                           "workspace/papers.csv",
                           script)
                         .status,
                     0);
    assert_contains(read_text("verdicts-3.csv"), "3,../bundle.json,refuted");
    assert_int_equal(shell("PAP=$PAP_BIN SHARD=1 SHARDS=1 sh '%s' absent.csv", script).status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_report_is_signed_and_its_text_stays_text),
        scratch_test(the_anonymous_report_names_nobody),
        scratch_test(a_policy_that_lists_registries_accepts_those_alone),
        scratch_test(an_outsider_is_sent_for_the_bundle_and_a_stale_one_shows),
        scratch_test(one_bad_paper_never_stops_a_batch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
