/* Each check fails on a study made to break it. */
#include "tests/support/paper.h"

#include <string.h>

#include "mechanism/plan/resolver.h"
#include "registry/store/store.h"
#include "study/plan/commit.h"
#include "study/run/run.h"
#include "verifier/verification.h"

/* A researcher with another program, which signs what pap would not. */
typedef struct {
    pap_workspace workspace;
    pap_home *home;
    pap_secret_key *key;
} forger;

static void open_forger(forger *f)
{
    pap_error err;
    pap_registry *registry;
    *f = (forger){.home = pap_home_new("home")};
    assert_ok(pap_secret_key_read(f->home->key, NULL, &f->key, &err), &err);
    assert_ok(pap_store_open(f->home->registry, &registry, &err), &err);
    f->workspace = (pap_workspace){.home = f->home, .key = f->key};
    assert_ok(pap_client_new(registry, f->home, &f->workspace.client, &err), &err);
    assert_ok(pap_workspace_open(&f->workspace, getenv("STUDY"), &err), &err);
}

static void close_forger(forger *f)
{
    pap_client *client = f->workspace.client;
    pap_workspace_close(&f->workspace);
    pap_client_free(client);
    pap_secret_key_free(f->key);
    pap_home_free(f->home);
}

/* Logs the file, then its result with the member at `path` replaced. */
static void forge_result(const char *data, const char *reason, const char *path, const char *key,
                         json_t *value)
{
    forger f;
    open_forger(&f);
    pap_error err;
    pap_step step;
    pap_result *result;
    pap_run run = {.study_data = {.files = {&data, 1, 1}, .reason = reason}};
    assert_ok(pap_run_prepare(&f.workspace, &run, &err), &err);
    assert_ok(pap_study_data_log(&f.workspace, &run.study_data, &step, &err), &err);
    assert_ok(pap_inputs_analyse(run.study_data.inputs, &result, &err), &err);
    json_t *json = keep(pap_logged_json(f.workspace.history, result));
    if (path) {
        json_object_set_new(json_at(json, path), key, value);
        pap_buffer text = {0};
        pap_json_write(json, PAP_JSON_COMPACT, &text);
        pap_draft draft = {.statement = {.kind = PAP_KIND_RESULT, .data = step.entry->id}};
        pap_draft_add(&draft, PAP_HOLDS_RESULT, f.key, text.data, text.size);
        assert_ok(pap_workspace_log(&f.workspace, &draft, &step, &err), &err);
        pap_draft_free(&draft);
        pap_buffer_free(&text);
    }
    pap_result_free(result);
    pap_run_free(&run);
    close_forger(&f);
}

static json_t *verify_altered(const json_t *bundle)
{
    write_json("altered.json", bundle);
    return answer(1, "PAP_HOME=journal pap verify altered.json --data trial.csv --trust \"$KEY\"");
}

static json_t *honest_bundle(void)
{
    answer(0, "pap export $STUDY -o bundle.json");
    return read_json("bundle.json");
}

static void an_honest_study_passes_every_check(void **state)
{
    (void)state;
    run_paper("");
    answer(0, "pap claims $STUDY -o claims.csv");
    const json_t *verdict = judge_paper(0, "--data trial.csv --claims claims.csv");
    assert_int_equal(json_array_size(json_at(verdict, "checks")), 11);
    for (size_t i = 0; i < 11; i++)
        assert_string_equal(text_at(json_array_get(json_at(verdict, "checks"), i), "status"),
                            "pass");
    assert_check(verdict, "unbiased", "pass", "left that fold's adjustment unchanged");
}

static void trust_needs_the_registrars_key(void **state)
{
    (void)state;
    run_paper("");
    honest_bundle();
    assert_check(answer(3, "PAP_HOME=journal pap verify bundle.json --data trial.csv"), "trust",
                 "unproven", "");
    const char *origin = text_at(answer(0, "pap init"), "origin");
    const char *other =
        text_at(answer(0, "PAP_HOME=other pap init --origin %s", origin), "verifier_key");
    assert_check(answer(1, "PAP_HOME=journal pap verify bundle.json --trust '%s'", other), "trust",
                 "fail", "");
}

static void log_and_complete_need_the_whole_record(void **state)
{
    (void)state;
    run_paper("");
    json_t *bundle = honest_bundle(), *files = json_at(bundle, "files");
    json_object_del(files, json_object_iter_key(json_object_iter(files)));
    const json_t *verdict = verify_altered(bundle);
    assert_check(verdict, "log", "fail", "lacks");
    assert_check(verdict, "replay", "unproven", "Not checked");

    bundle = honest_bundle();
    json_array_remove(json_at(bundle, "entries.1.proof"), 0);
    assert_check(verify_altered(bundle), "log", "fail", "");

    amend_paper("'hypotheses': [" EARNINGS "]");
    bundle = honest_bundle();
    json_array_remove(json_at(bundle, "entries"), 3);
    assert_check(verify_altered(bundle), "complete", "fail", "");
}

/* A registrar that logs a study's three leaves, whatever they are, and is trusted. */
static void notarise(pap_record *record)
{
    pap_bundle *bundle = &record->bundle;
    pap_signer signer;
    pap_signer_from_seed(record->head.key.name, (const unsigned char[32]){1}, &signer);
    pap_digest leaves[3];
    for (size_t i = 0; i < 3; i++)
        leaves[i] = pap_merkle_leaf(bundle->leaves[i].leaf, strlen(bundle->leaves[i].leaf));
    const pap_digest pair = pap_merkle_node(&leaves[0], &leaves[1]);
    bundle->leaves[0].proof = (pap_proof){{leaves[1], leaves[2]}, 2};
    bundle->leaves[1].proof = (pap_proof){{leaves[0], leaves[2]}, 2};
    bundle->leaves[2].proof = (pap_proof){{pair}, 1};
    record->head.key = signer.key;
    record->head.checkpoint.root = pap_merkle_node(&pair, &leaves[2]);
    pap_buffer checkpoint = {0}, head = {0}, text = {0};
    pap_checkpoint_sign(&signer, &record->head.checkpoint, &checkpoint);
    pap_head_sign(&signer, &record->head, &head);
    bundle->checkpoint = checkpoint.data;
    bundle->head = head.data;
    pap_bundle_write(bundle, &text);
    write_text("altered.json", text.data);
    setenv("KEY", pap_verifier_key_text(&signer.key).text, 1);
    pap_buffer_free(&checkpoint);
    pap_buffer_free(&head);
    pap_buffer_free(&text);
}

static void signatures_hold_even_against_the_registrar(void **state)
{
    (void)state;
    run_paper("");
    forger f;
    open_forger(&f);
    pap_proven_leaf *leaves = f.workspace.record.bundle.leaves;
    json_t *first = keep(json_loads(leaves[0].leaf, 0, NULL));
    json_t *last = keep(json_loads(leaves[2].leaf, 0, NULL));
    json_object_set(last, "signature", json_at(first, "signature"));
    pap_buffer text = {0};
    pap_json_write(last, PAP_JSON_COMPACT, &text);
    leaves[2].leaf = text.data;
    notarise(&f.workspace.record);
    const json_t *verdict = answer(1, "PAP_HOME=journal pap verify altered.json --trust \"$KEY\"");
    assert_string_not_equal(text_at(verdict, "checks.1.status"), "fail");
    assert_check(verdict, "signatures", "fail", "");
    close_forger(&f);
    pap_buffer_free(&text);
}

static void data_must_be_the_logged_content(void **state)
{
    (void)state;
    run_paper("");
    vary_trial("other.csv", "if (NR == 9) $8 += 1");
    assert_check(judge_paper(1, "--data other.csv"), "data", "fail", "in earnings");
    assert_check(judge_paper(1, "--data trial.csv --data other.csv"), "data", "fail", "other.csv");
    assert_check(judge_paper(3, ""), "data", "unproven", "--data");
    vary_trial("unused.csv", "$6 = \"moon\"");
    judge_paper(0, "--data unused.csv");
    vary_trial("words.csv", "if (NR == 9) $8 = \"much\"");
    refused("much", "pap verify bundle.json --data words.csv");
}

static void assignment_must_fit_the_design(void **state)
{
    (void)state;
    run_paper("'design': {'type': 'bernoulli', 'p': 0.2}");
    assert_check(judge_paper(1, "--data trial.csv"), "assignment", "fail", "300 of 600");
}

static void replay_catches_each_forged_member(void **state)
{
    (void)state;
    const struct {
        const char *path, *key, *value;
    } forgeries[] = {
        {"hypotheses.0", "estimate", "1234.5"}, {"hypotheses.1", "p", "0.001"},
        {"hypotheses.1", "n", "599"},           {"hypotheses.1", "status", "'unreported'"},
        {"hypotheses.1", "bounds", "[1, 2]"},   {"tests.0", "rejected", "['earnings', 'hours']"},
        {"tests.0", "adjusted_p", "{}"}};
    for (size_t i = 0; i < PAP_COUNT(forgeries); i++) {
        enter_scratch(state);
        begin_paper("");
        forge_result("trial.csv", NULL, forgeries[i].path, forgeries[i].key,
                     json_incref(json_at(json_of("{'v': %s}", forgeries[i].value), "v")));
        assert_check(judge_paper(1, "--data trial.csv"), "replay", "fail", forgeries[i].key);
    }
}

static void replay_allows_rounding_and_other_wording(void **state)
{
    (void)state;
    const json_t *logged = json_of("{'hypotheses': [{'id': 'a', 'estimate': 1e-17, 'se': 1.0, "
                                   "'assumption': 'old words'}]}");
    const char *form = "{'hypotheses': [{'id': 'a', 'estimate': -1e-17, 'se': %s, "
                       "'assumption': 'new words', 'added': 1}]}";
    assert_int_equal(
        pap_results_differ(&test_arena, logged, json_of(form, "1.000000005"), false).count, 0);
    assert_int_equal(
        pap_results_differ(&test_arena, logged, json_of(form, "1.00000002"), false).count, 1);
}

static void a_forged_first_result_cannot_excuse_a_correction(void **state)
{
    (void)state;
    begin_paper("");
    vary_trial("flat.csv", "$8 -= 500 * $2");
    forge_result("flat.csv", NULL, "hypotheses.0", "p", json_real(1e-9));
    answer(0, "pap run $STUDY trial.csv --reason recoded");
    assert_check(judge_paper(3, "--data trial.csv"), "order", "unproven", "as logged");
    answer(0, "pap claims $STUDY -o claims.csv");
    assert_check(judge_paper(1, "--data trial.csv --data flat.csv --claims claims.csv"), "replay",
                 "fail", "result 1 of 2");
}

static void a_first_version_cannot_go_without_its_result(void **state)
{
    (void)state;
    begin_paper("");
    vary_trial("flat.csv", "$8 -= 690 * $2");
    forge_result("flat.csv", NULL, NULL, NULL, NULL);
    assert_check(judge_paper(3, "--data flat.csv"), "replay", "unproven", "no result is logged");
    answer(0, "pap run $STUDY trial.csv --reason recoded");
    assert_check(judge_paper(3, "--data trial.csv"), "order", "unproven", "has no logged result");
}

static void size_is_proved_again_at_the_journal(void **state)
{
    (void)state;
    begin_paper("");
    write_paper_plan("'hypotheses': [{'id': 'hours', 'outcome': 'hours', 'alternative': "
                     "'greater', " BY_DIFFERENCE
                     "}], 'tests': [{'id': 't', 'rule': 'table', 'of': ['hours'], "
                     "'cuts': [[0]], 'values': [0, 1]}]");
    answer(1, "pap commit plan.json");
    forger f;
    open_forger(&f);
    pap_error err;
    pap_plan *plan;
    const pap_entry *entry;
    assert_ok(pap_plan_load("plan.json", &plan, &err), &err);
    assert_ok(pap_commit(f.workspace.client, f.key, plan, (pap_privacy){0}, &entry, &err), &err);
    setenv("STUDY", pap_digest_hex(&entry->id).text, 1);
    pap_plan_free(plan);
    close_forger(&f);
    answer(0, "pap run $STUDY trial.csv");
    assert_check(judge_paper(1, "--data trial.csv"), "size", "fail", "0.5");
}

static void the_probe_catches_an_adjustment_that_depends_on_its_fold(void **state)
{
    (void)state;
    begin_paper("");
    forger f;
    open_forger(&f);
    pap_error err;
    pap_result *result;
    pap_run run = {.study_data = {.files = {(const char *[]){"trial.csv"}, 1, 1}}};
    assert_ok(pap_run_prepare(&f.workspace, &run, &err), &err);
    run.study_data.inputs->analysis.wants_units = true;
    assert_ok(pap_inputs_analyse(run.study_data.inputs, &result, &err), &err);
    for (size_t row = 0; row < result->rows; row++)
        result->findings[0].phi[row] += 1e-6 * run.study_data.inputs->frame->views[0].y[row];
    pap_check check = {.id = "unbiased"};
    pap_probe_leak(&(pap_verification){.err = &err}, run.study_data.inputs, result, &check);
    assert_int_equal(check.grade, PAP_CHECK_FAIL);
    pap_buffer_free(&check.detail);
    pap_result_free(result);
    pap_run_free(&run);
    close_forger(&f);
}

static void missing_outcomes_bring_attrition_and_bounds(void **state)
{
    (void)state;
    begin_paper("");
    vary_trial("lost.csv", "if ($2 == 1 && ++lost <= 30) $8 = \"\"");
    answer(0, "pap run $STUDY lost.csv");
    const json_t *verdict = judge_paper(0, "--data lost.csv");
    assert_check(verdict, "unbiased", "note", "30 of 300 treated and 0 of 300 control");
    assert_check(verdict, "unbiased", "note", "Lee's bounds");
    write_text("policy.json", "{\"guarantee\": [\"exact\"]}");
    assert_check(judge_paper(3, "--data lost.csv --policy policy.json"), "policy", "unproven",
                 "\"earnings\" is assumed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_honest_study_passes_every_check),
        scratch_test(trust_needs_the_registrars_key),
        scratch_test(log_and_complete_need_the_whole_record),
        scratch_test(signatures_hold_even_against_the_registrar),
        scratch_test(data_must_be_the_logged_content),
        scratch_test(assignment_must_fit_the_design),
        scratch_test(replay_catches_each_forged_member),
        scratch_test(replay_allows_rounding_and_other_wording),
        scratch_test(a_forged_first_result_cannot_excuse_a_correction),
        scratch_test(a_first_version_cannot_go_without_its_result),
        scratch_test(size_is_proved_again_at_the_journal),
        scratch_test(the_probe_catches_an_adjustment_that_depends_on_its_fold),
        scratch_test(missing_outcomes_bring_attrition_and_bounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
