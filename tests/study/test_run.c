/* commit, amend, run, claims, export and the steps that end a study, as a researcher takes them. */
#include <string.h>

#include "tests/support/people.h"

static const char *start(void)
{
    write_study_plan("plan.json", "");
    write_units("data.csv", 96, NULL);
    return commit_study("");
}

static void the_logged_result_is_the_estimate_on_the_logged_folds(void **state)
{
    (void)state;
    const char *study = start();
    const json_t *logged = answer(0, ANN "run %s data.csv --units units.csv", study);
    shell("cut -d, -f1,2 units.csv >folds.csv");
    write_study_plan("fixed.json", "'folds': {'count': 5, 'file': 'folds.csv'}");
    const json_t *plain = answer(0, ANN "estimate fixed.json data.csv");
    assert_close(number_at(logged, "hypotheses.0.estimate"),
                 number_at(plain, "hypotheses.0.estimate"), 1e-12);
    assert_near(number_at(logged, "hypotheses.0.estimate"), 3, 0.3);
    answer(0, ANN "claims %s -o claims.csv", study);
    assert_string_equal(cell_of("claims.csv", "y", "reject"), "yes");
    assert_string_equal(
        check_of(verdict_of(0, "ann", study, "--data data.csv --claims claims.csv"), "claims"),
        "pass");
}

static void a_repeated_step_logs_nothing_more(void **state)
{
    (void)state;
    const char *study = start();
    write_study_plan("second.json", "'title': 'Second'");
    write_study_plan("third.json", "'title': 'Third'");
    const char *const steps[] = {"amend %s second.json --reason a",
                                 "amend %s third.json --reason b", "run %s data.csv", "publish %s",
                                 "withdraw %s --reason over"};
    for (size_t i = 0; i < PAP_COUNT(steps); i++) {
        const char *step = pap_arena_printf(&test_arena, steps[i], study);
        assert_true(json_equal(answer(0, ANN "%s", step), answer(0, ANN "%s", step)));
    }
    assert_string_equal(commit_study(""), study);
    assert_int_equal(number_at(answer(0, ANN "amend %s second.json --reason a", study), "index"),
                     1);
    assert_int_equal(logged_entries(), 7);
}

static void bad_input_logs_nothing(void **state)
{
    (void)state;
    const char *study = start();
    shell("sed '3s/,1,[^,]*,/,1,many,/' data.csv >word.csv; cut -d, -f1-3,5- data.csv >narrow.csv");
    refused("many", ANN "run %s word.csv", study);
    refused("\"x\"", ANN "run %s narrow.csv", study);
    refused("names no datasets", ANN "run %s data.csv --dataset late", study);
    refused("nowhere", ANN "run %s data.csv --units nowhere/units.csv", study);
    refused("nothing to amend", ANN "amend %s plan.json --reason same", study);
    refused("--reason", ANN "withdraw %s --reason ' '", study);
    refused("no result yet", ANN "claims %s -o claims.csv", study);
    refused("nothing to publish", ANN "publish %s", study);
    refused("--embargo", ANN "commit plan.json --until 2999-01-01");
    refused("has passed", ANN "commit plan.json --embargo --until 2001-01-01");
    write_study_plan("plan.json", "'people': {'authors': ['Bo']}");
    refused("people.authors", ANN "commit plan.json");
    assert_int_equal(logged_entries(), 1);
}

static void data_that_an_estimator_refuses_are_not_logged(void **state)
{
    (void)state;
    write_study_plan("plan.json",
                     "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'ols'}}]");
    write_units("data.csv", 96, NULL);
    shell("awk -F, -v OFS=, 'NR > 1 {$4 = 2 * $5} 1' data.csv >twin.csv");
    refused("(x)", ANN "run %s twin.csv", commit_study(""));
    assert_int_equal(logged_entries(), 1);
}

static void data_that_a_model_refuses_are_not_logged(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'formula': 'y ~ d', 'weights': 'x - 100'}", "negative"},
        {"{'formula': 'y ~ d', 'inference': 'wild', 'cluster': []}", "wild"},
        {"{'formula': 'y ~ d', 'type': 'logit'}", "a logit model is 1 or 0"},
        {"{'formula': 'y ~ d', 'type': 'logit', 'missing': 'impute'}", "a logit model is 1 or 0"}};
    write_units("data.csv", 96, NULL);
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_study_plan("plan.json",
                         pap_arena_printf(&test_arena,
                                          "'hypotheses': [{'id': 'y', 'term': 'd', 'model': %s}]",
                                          cases[i][0]));
        refused(cases[i][1], ANN "run %s data.csv", commit_study(""));
        assert_int_equal(logged_entries(), i + 1);
    }
}

static void many_hypotheses_log_their_correlation_only_for_a_test(void **state)
{
    (void)state;
    const char *numbers = "0";
    for (int k = 1; k <= 100; k++)
        numbers = pap_arena_printf(&test_arena, "%s, %d", numbers, k);
    write_units("data.csv", 96, NULL);
    for (int needed = 0; needed < 2; needed++) {
        write_study_plan("plan.json",
                         "'hypotheses': [{'for': {'k': [%s]}, 'id': 'y{k}', 'outcome': 'y', "
                         "'estimator': {'method': 'difference'}}], "
                         "'tests': [{'id': 't', 'of': ['y0', 'y1'], 'rule': '%s'}]",
                         numbers, needed ? "max_t" : "holm");
        const char *study = commit_study("");
        const json_t *result = answer(0, ANN "run %s data.csv", study);
        assert_int_equal(json_array_size(json_at(result, "correlation")), needed ? 101 : 0);
        /* The second study is of the first one's units, and does not say so. */
        assert_string_equal(
            check_of(verdict_of(needed ? 3 : 0, "ann", study, "--data data.csv"), "replay"),
            "pass");
    }
}

static void a_failed_script_leaves_a_run_that_finishes_when_repeated(void **state)
{
    (void)state;
    const char *here = shell("printf %%s \"$PWD\"").out;
    write_text("learn.sh", pap_arena_printf(&test_arena,
                                            "test -e '%s/ready' || exit 1\n"
                                            "awk -F, 'NR == 1 {print \"id,prediction\"; next}"
                                            " {print $1 \",\" 2 * $2}' \"$2\" >\"$3\"\n",
                                            here));
    write_study_plan(
        "plan.json",
        "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'learner': {"
        "'type': 'external', 'command': ['sh', 'learn.sh'], 'files': ['learn.sh']}}}]");
    write_units("data.csv", 96, NULL);
    const char *study = commit_study("");
    refused("--allow-exec", ANN "run %s data.csv", study);
    assert_int_equal(logged_entries(), 1);
    const outcome failed = shell("PAP_CONFINE=no " ANN "run %s data.csv --allow-exec", study);
    assert_int_equal(failed.status, PAP_UNPROVEN);
    assert_contains(failed.err, "logged as entry 1");
    write_text("ready", "");
    answer(0, "PAP_CONFINE=no " ANN "run %s data.csv --allow-exec", study);
    assert_int_equal(logged_entries(), 3);
}

static void a_correction_keeps_every_fold_and_deals_new_clusters_after(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'design': {'type': 'complete', 'cluster': 'village'}");
    write_units("data.csv", 88, NULL);
    write_units("all.csv", 100, NULL);
    shell("sed 2,6d all.csv >mended.csv");
    const char *study = commit_study("");
    const json_t *first = answer(0, ANN "run %s data.csv --units before.csv", study);
    refused("--reason", ANN "run %s mended.csv", study);
    const json_t *second =
        answer(0, ANN "run %s mended.csv --reason late --units after.csv", study);
    assert_string_equal(text_at(first, "seed"), text_at(second, "seed"));
    for (int id = 6; id <= 88; id++) {
        const char *key = pap_arena_printf(&test_arena, "%d", id);
        assert_string_equal(cell_of("before.csv", key, "fold"), cell_of("after.csv", key, "fold"));
    }
    /* 22 villages ended on the second fold. */
    assert_string_equal(
        shell("awk -F, '$1 + 0 > 88 {print $2}' after.csv | sort -u | tr -d '\\r\\n'").out, "345");
    assert_string_equal(
        text_at(verdict_of(3, "ann", study, "--data mended.csv"), "hypotheses.0.standing"),
        "corrected");
    assert_true(json_equal(first, answer(0, ANN "run %s data.csv", study)));
}

static const char two_waves[] =
    "'datasets': ['mid', 'end'], 'hypotheses': ["
    "{'id': 'y', 'outcome': 'y', 'dataset': 'mid', 'estimator': {'learner': '%s'}},"
    "{'id': 'z', 'outcome': 'z', 'dataset': 'end', 'estimator': {'learner': 'ols'}}]";

static void a_dataset_is_carried_over_until_its_hypotheses_change(void **state)
{
    (void)state;
    write_study_plan("plan.json", two_waves, "ols");
    write_units("data.csv", 96, NULL);
    const char *study = commit_study("");
    refused("mid, end", ANN "run %s data.csv", study);
    const json_t *mid = answer(0, ANN "run %s data.csv --dataset mid", study);
    const json_t *both = answer(0, ANN "run %s data.csv --dataset end", study);
    assert_string_equal(text_at(mid, "hypotheses.1.status"), "pending");
    assert_true(number_at(mid, "hypotheses.0.se") == number_at(both, "hypotheses.0.se"));
    write_study_plan("plan.json", two_waves, "mean");
    answer(0, ANN "amend %s plan.json --reason simpler", study);
    assert_string_equal(
        text_at(answer(0, ANN "run %s data.csv --dataset end", study), "hypotheses.0.status"),
        "pending");
    const json_t *diff = answer(0, ANN "diff %s", study);
    assert_string_equal(text_at(diff, "changes.0.after"), "data");
    assert_contains(text_at(diff, "changes.0.changes.0"),
                    "hypothesis \"y\": changed estimator.learner from ols to mean");
}

static void claims_call_a_late_hypothesis_exploratory(void **state)
{
    (void)state;
    const char *study = start();
    answer(0, ANN "run %s data.csv", study);
    write_study_plan(
        "plan.json",
        "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'ols'}},"
        "{'id': 'z', 'outcome': 'z', 'role': 'secondary', 'estimator': {'learner': 'ols'}}]");
    answer(0, ANN "amend %s plan.json --reason referee", study);
    refused("the plan reads z", ANN "run %s data.csv", study);
    answer(0, ANN "run %s data.csv --reason referee", study);
    answer(0, ANN "claims %s -o claims.csv", study);
    assert_string_equal(cell_of("claims.csv", "y", "exploratory"), "");
    assert_string_equal(cell_of("claims.csv", "z", "exploratory"), "yes");
    verdict_of(0, "ann", study, "--data data.csv --claims claims.csv");
}

static void nothing_private_reaches_the_registry_until_it_is_published(void **state)
{
    (void)state;
    write_text("notes.txt", "Quince");
    write_study_plan("plan.json", "'title': 'Marmalade', 'documents': ['notes.txt']");
    const char *study = commit_study("--embargo --until 2999-01-01");
    write_units("plain.csv", 96, NULL);
    shell("sed '2,$s/^/Pupil/' plain.csv >data.csv");
    answer(0, ANN "run %s data.csv", study);
    assert_int_equal(shell("grep -aq 'Marmalade\\|Quince\\|Pupil\\|\"estimate\"' log.db*").status,
                     1);
    assert_true(json_is_null(json_at(answer(0, AS("bo") "show %s", study), "title")));
    refused("--attach", AS("bo") "export %s -o bundle.json", study);
    answer(0, ANN "publish %s", study);
    assert_string_equal(text_at(answer(0, AS("bo") "show %s", study), "title"), "Marmalade");
    answer(0, AS("bo") "claims %s -o claims.csv", study);
    assert_int_equal(shell("grep -aq Quince log.db*").status, 0);
    assert_int_equal(shell("grep -aq Pupil log.db*").status, 1);
}

static void a_coauthor_takes_over_on_another_machine(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'people': {'authors': ['%s']}", new_person("bo"));
    write_units("data.csv", 96, NULL);
    write_units("more.csv", 100, NULL);
    const char *study = commit_study("--embargo");
    answer(0, ANN "run %s data.csv", study);
    refused("--attach", AS("bo") "run %s more.csv --reason late", study);
    refused("neither a bundle", AS("bo") "show %s --attach plan.json", study);
    answer(0, ANN "export %s --colleague -o files.json", study);
    refused("pap cosign", AS("bo") "run %s more.csv --reason late --attach files.json", study);
    assert_true(
        json_equal(answer(0, AS("bo") "cosign %s", study), answer(0, AS("bo") "cosign %s", study)));
    answer(0, AS("bo") "run %s more.csv --reason late", study);
    answer(0, AS("bo") "claims %s -o claims.csv", study);
    verdict_of(0, "bo", study, "--data more.csv --data data.csv --claims claims.csv");
    refused("--attach", ANN "export %s -o mine.json", study);
    answer(0, ANN "export %s -o mine.json --attach bundle.json", study);
}

static void a_lost_home_is_rebuilt_by_repeating_each_step(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    write_study_plan("wider.json",
                     "'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'learner': 'ols'}},"
                     "{'id': 'z', 'outcome': 'z', 'estimator': {'learner': 'mean'}}]");
    write_roster("roster.csv", 96);
    const char *study = commit_study("--embargo");
    answer(0, ANN "assign %s roster.csv -o draw.csv", study);
    write_units("data.csv", 96, "draw.csv");
    shell("sed 5d data.csv >mended.csv");
    answer(0, ANN "run %s data.csv", study);
    answer(0, ANN "amend %s wider.json --reason wider", study);
    answer(0, ANN "run %s mended.csv --reason consent", study);
    answer(0, ANN "export %s -o before.json", study);

    shell("mv ann lost; mkdir ann; cp lost/key ann/");
    refused("repeat that `pap commit`", ANN "export %s -o after.json", study);
    commit_study("--embargo");
    answer(0, ANN "amend %s wider.json --reason wider", study);
    answer(0, ANN "assign %s roster.csv -o again.csv", study);
    assert_string_equal(read_text("again.csv"), read_text("draw.csv"));
    answer(0, ANN "run %s data.csv --restore", study);
    answer(0, ANN "run %s mended.csv --restore", study);
    answer(0, ANN "export %s -o after.json", study);
    assert_true(json_equal(json_at(read_json("before.json"), "files"),
                           json_at(read_json("after.json"), "files")));
    assert_int_equal(logged_entries(), 7);
}

static void people_read_what_happened_and_what_comes_next(void **state)
{
    (void)state;
    const char *study = start();
    const char *first = shell(ANN "run %.8s data.csv", study).out;
    assert_contains(first, "96 rows");
    assert_contains(first, "Logged this result as entry 2");
    assert_contains(shell(ANN "run %.8s data.csv", study).out, "already has this result");
    const char *shown = shell(ANN "show %.8s", study).out;
    assert_contains(shown, "Logged the data (96 rows).");
    assert_contains(shown, "Next: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(the_logged_result_is_the_estimate_on_the_logged_folds),
        people_test(a_repeated_step_logs_nothing_more),
        people_test(bad_input_logs_nothing),
        people_test(data_that_an_estimator_refuses_are_not_logged),
        people_test(data_that_a_model_refuses_are_not_logged),
        people_test(many_hypotheses_log_their_correlation_only_for_a_test),
        people_test(a_failed_script_leaves_a_run_that_finishes_when_repeated),
        people_test(a_correction_keeps_every_fold_and_deals_new_clusters_after),
        people_test(a_dataset_is_carried_over_until_its_hypotheses_change),
        people_test(claims_call_a_late_hypothesis_exploratory),
        people_test(nothing_private_reaches_the_registry_until_it_is_published),
        people_test(a_coauthor_takes_over_on_another_machine),
        people_test(a_lost_home_is_rebuilt_by_repeating_each_step),
        people_test(people_read_what_happened_and_what_comes_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
