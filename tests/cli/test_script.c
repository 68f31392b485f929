/* External learners: what a script is handed, and what comes of its failing. */
#include "base/platform/process.h"
#include "tests/support/experiment.h"

#include <string.h>

#define ESTIMATE "mkdir -p tmp && TMPDIR=$PWD/tmp pap estimate plan.json data.csv --allow-exec"
/* For a script that reports to the test, through files in $HERE. */
#define UNCONFINED "export PAP_CONFINE=no HERE=$PWD; "
#define ANSWER "awk -F, 'NR == 1 { print \"id,prediction\" } NR > 1 { print $1 \",\" $2 }' $2 >$3\n"

static void write_study(const char *learner)
{
    const experiment e = experiment_new(200);
    pap_buffer csv = experiment_table(&e);
    write_text("data.csv", csv.data);
    pap_buffer_free(&csv);
    write_json(
        "plan.json",
        json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete', 'p': 0.5},"
                " 'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x1', 'town', 'x3']},"
                " 'folds': {'count': 2},"
                " 'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'learner': %s}}]}",
                learner));
}

static void write_script(const char *text)
{
    assert_int_equal(shell("mkdir -p code").status, 0);
    write_text("code/learn.sh", text);
    write_study("{'type': 'external', 'command': ['sh', 'code/learn.sh'],"
                " 'files': ['code/learn.sh'], 'time_limit': 20}");
}

static void a_script_gets_its_files_a_seed_and_no_held_out_outcome(void **state)
{
    (void)state;
    write_script(
        "{ find . -type f; head -n 1 $1; head -n 1 $2; cat $1 $2 | cut -d, -f1 | sort -u | "
        "wc -l; wc -l <$2; echo \"[$PAP_HOME]\"; } >$HERE/seen.$PAP_SEED\n" ANSWER);
    const json_t *result = answer(0, UNCONFINED ESTIMATE);
    assert_string_equal(text_at(result, "hypotheses.0.guarantee"), "assumed");
    assert_true(number_at(result, "hypotheses.0.r2") > 0.3);
    assert_int_equal(number_at(answer(0, UNCONFINED ESTIMATE), "hypotheses.0.n"), 200);
    assert_string_equal(shell("ls seen.* | wc -l; ls tmp").out, "2\n");
    assert_string_equal(shell("cat seen.* | head -n 6").out,
                        "./code/learn.sh\nid,x1,town,x3,x3_missing,outcome,treated,weight\n"
                        "id,x1,town,x3,x3_missing\n201\n101\n[]\n");
}

static void only_a_script_of_version_1_sees_ids(void **state)
{
    (void)state;
    write_script("cut -d, -f1 $2 | sed -n 2,3p >$HERE/ids; cut -d, -f2 $2 "
                 ">$HERE/x.$VERSION.$PAP_SEED\n" ANSWER);
    const double want =
        number_at(answer(0, UNCONFINED "export VERSION=2; " ESTIMATE " --threads 1"),
                  "hypotheses.0.estimate");
    assert_string_equal(read_text("ids"), "101\n102\n");
    write_study("{'type': 'external', 'command': ['sh', 'code/learn.sh'], 'files': "
                "['code/learn.sh'], 'version': 1}");
    assert_close(number_at(answer(0, UNCONFINED "export VERSION=1; " ESTIMATE " --threads 1"),
                           "hypotheses.0.estimate"),
                 want, 1e-12);
    assert_contains(read_text("ids"), "u000");
    assert_string_equal(shell("cat x.1.* | sort").out, shell("cat x.2.* | sort").out);
    assert_string_not_equal(shell("cat x.1.*").out, shell("cat x.2.*").out);
}

static void a_failing_script_is_named_with_its_last_words(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"printf 'no \\033 package' >&2; exit 7\n", "status 7. It printed:\nno   package"},
        {"kill -9 $$\n", "signal 9"},
        {"true\n", "did not write OUT"},
        {"echo id,guess >$3; echo 1,2 >>$3\n", "prediction"},
        {"echo id,prediction >$3; echo u00000,1 >>$3\n", "no prediction for the id"},
        {ANSWER "sed -i '2s/,.*/,NA/' $3\n", "no prediction for the id"}};
    for (size_t c = 0; c < PAP_COUNT(cases); c++) {
        write_script(cases[c][0]);
        refused(cases[c][1], ESTIMATE);
        assert_string_equal(shell("ls tmp").out, "");
    }
    write_study("{'type': 'external', 'command': 'no-such-program'}");
    refused("cannot start", ESTIMATE);
    write_study("{'type': 'external', 'command': ['sh', '-c', 'exec sleep 60'], 'time_limit': 1}");
    refused("time_limit of 1 s", ESTIMATE);
}

/* The script's child shares a lock, which is free only once both have ended. */
#define LEAVE_A_CHILD "exec 9>>$HERE/lock; flock -s 9; sleep 100 & touch $HERE/begun\n"
#define ALL_ENDED "rm begun && flock -w 20 lock true"

static void nothing_that_a_script_starts_outlives_it(void **state)
{
    (void)state;
    write_script(LEAVE_A_CHILD ANSWER);
    answer(0, UNCONFINED ESTIMATE);
    assert_int_equal(shell(ALL_ENDED).status, 0);

    write_script(LEAVE_A_CHILD "wait\n");
    for (const char *const *signal = PAP_CHOICES("INT", "TERM", "KILL"); *signal; signal++) {
        shell(UNCONFINED "(timeout 20 sh -c 'until [ -e begun ]; do sleep 0.05; done'; "
                         "kill -s %s $(cat pid)) & TMPDIR=$PWD/tmp sh -c 'echo $$ >pid; "
                         "exec pap estimate plan.json data.csv --allow-exec'; wait",
              *signal);
        /* Only after a kill may the participants' rows outlast pap, by a moment. */
        if (strcmp(*signal, "KILL") == 0)
            shell("timeout 20 sh -c 'while [ \"$(ls tmp)\" ]; do sleep 0.05; done'");
        assert_string_equal(shell("ls tmp").out, "");
        assert_int_equal(shell(ALL_ENDED).status, 0);
    }

    assert_int_equal(shell("sed -i -E 's/(time_limit\": *)20/\\11/' plan.json").status, 0);
    refused("time_limit of 1 s", UNCONFINED ESTIMATE);
    assert_int_equal(shell(ALL_ENDED).status, 0);
}

static void a_confined_script_sees_software_and_nothing_private(void **state)
{
    (void)state;
    if (!pap_can_confine())
        skip();
    assert_int_equal(
        shell("mkdir -p user/R user/.local/bin user/.local/share/pap user/env/bin more && "
              "touch user/diary user/R/a user/.local/share/pap/key user/env/a more/a")
            .status,
        0);
    write_script("cd $HERE; find . -type f | sort; touch user/R/b 2>/dev/null && echo wrote\n"
                 "grep -c : /proc/net/dev; exit 1\n");
    refused("It printed:\n./more/a\n./user/R/a\n./user/env/a\n1\n",
            "export HERE=$PWD HOME=$PWD/user PAP_HOME= XDG_DATA_HOME= PAP_SCRIPT_FOLDERS=$PWD/more "
            "LC_ALL=C PATH=$PATH:$PWD:$PWD/user/.local/bin:$PWD/user/env/bin; "
            "pap estimate plan.json data.csv --allow-exec");

    write_script("ln -s $HERE/data.csv $3\n");
    refused("did not write OUT", "export HERE=$PWD; " ESTIMATE);
}

static void no_script_runs_unless_allowed(void **state)
{
    (void)state;
    write_script("touch $HERE/ran\n" ANSWER);
    refused("--allow-exec", UNCONFINED "pap estimate plan.json data.csv");
    assert_int_equal(shell("test -e ran").status, 1);
}

static void the_python_example_fits_as_least_squares_does(void **state)
{
    (void)state;
    const char *estimate = "sed -i 's/\"town\",//' plan.json && " ESTIMATE;
    write_study("'ols'");
    const double want = number_at(answer(0, "%s", estimate), "hypotheses.0.estimate");
    write_text("learn.py", read_text(source_path("docs/examples/script/learn.py")));
    write_study("{'type': 'external', 'command': ['python3', 'learn.py'], 'files': ['learn.py']}");
    assert_close(number_at(answer(0, "%s", estimate), "hypotheses.0.estimate"), want, 1e-6);
}

static pap_status predict_nothing(const pap_script *script, pap_buffer *out, pap_error *err)
{
    (void)script, (void)err;
    pap_buffer_puts(out, "id,prediction\n");
    for (int i = 0; i < 20; i++)
        pap_buffer_printf(out, "%d,0\n", i + 1);
    return PAP_OK;
}

static void a_script_is_exact_only_if_committed_before_the_draw(void **state)
{
    (void)state;
    experiment e = experiment_new(20);
    experiment_plan(&e, "'estimator': {'learner': {'type': 'external', 'command': 'learn'}}", "");
    e.services.run_script = predict_nothing;
    assert_int_equal(experiment_run(&e)->promise.guarantee, PAP_ASSUMED);
    e.services.scripts_precede_draw = true;
    assert_int_equal(experiment_run(&e)->promise.guarantee, PAP_EXACT);
    experiment_free(&e);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_script_gets_its_files_a_seed_and_no_held_out_outcome),
        scratch_test(only_a_script_of_version_1_sees_ids),
        scratch_test(a_failing_script_is_named_with_its_last_words),
        scratch_test(nothing_that_a_script_starts_outlives_it),
        scratch_test(a_confined_script_sees_software_and_nothing_private),
        scratch_test(no_script_runs_unless_allowed),
        scratch_test(the_python_example_fits_as_least_squares_does),
        cmocka_unit_test(a_script_is_exact_only_if_committed_before_the_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
