/* What a client notices, and the commands for keys, audits and mirrors. */
#include <string.h>

#include "registry/store/store.h"
#include "tests/support/registry.h"

static const pap_registry_methods *honest;
static enum { WRONG_INDEX, WRONG_PROOF, WRONG_CHECKPOINT, ANOTHER_RECEIPT, LIES } lie;
static pap_receipt earlier;
static const char *other_study;

static pap_status append_and_lie(pap_registry *registry, const pap_submission *submission,
                                 pap_arena *arena, pap_receipt *out, pap_error *err)
{
    const pap_status status = honest->append(registry, submission, arena, out, err);
    const pap_receipt truth = *out;
    if (earlier.checkpoint && lie == WRONG_INDEX)
        out->leaf.index--;
    else if (earlier.checkpoint && lie == WRONG_PROOF)
        out->leaf.proof.hashes[0].bytes[0] ^= 1;
    else if (earlier.checkpoint && lie == WRONG_CHECKPOINT)
        out->checkpoint = earlier.checkpoint;
    else if (earlier.checkpoint)
        *out = earlier;
    earlier = truth;
    return status;
}

static pap_status give_another_study(pap_registry *registry, const char *name, pap_bundle *out,
                                     pap_error *err)
{
    (void)name;
    return honest->study(registry, other_study, out, err);
}

static void a_false_answer_is_refuted(void **state)
{
    (void)state;
    pap_error err;
    pap_client *client = open_client("r.db");
    pap_registry *registry = pap_client_registry(client);
    pap_registry_methods lying = *(honest = registry->methods);
    lying.append = append_and_lie;
    lying.study = give_another_study;
    registry->methods = &lying;
    const pap_hex first = pap_digest_hex(&commit_titled(client, person(0), "A")->id);
    for (lie = 0; lie < LIES; lie++) {
        pap_draft draft = {.statement = {.kind = PAP_KIND_REVOKE}};
        const pap_entry *entry;
        assert_int_equal(pap_client_append(client, person(1 + lie), NULL, &draft, &entry, &err),
                         PAP_REFUTED);
        assert_contains(err.message, "receipt");
        pap_draft_free(&draft);
    }
    other_study = first.text;
    pap_record record = {0};
    assert_int_equal(pap_client_study(client, "0123456789", &record, &err), PAP_REFUTED);
    pap_record_free(&record);
    pap_client_free(client);
}

static void grow(const char *path, unsigned from, unsigned to, const char *title)
{
    pap_client *client = open_client(path);
    for (unsigned i = from; i < to; i++)
        commit_titled(client, person(i), title);
    pap_client_free(client);
}

static void a_log_that_shrinks_forks_or_changes_its_key_is_noticed(void **state)
{
    (void)state;
    grow("r.db", 0, 2, "A");
    shell("cp r.db old.db; cp r.db fork.db");
    grow("r.db", 2, 3, "A");
    grow("fork.db", 2, 5, "B");
    grow("other.db", 0, 5, "A");
    shell("pap log checkpoint --registry r.db | sed 's/$/\r/' > seen.txt");
    answer(0, "pap audit --registry r.db --since seen.txt");
    static const char *const cases[][3] = {{"old.db", "shrunk", "shrunk"},
                                           {"fork.db", "rewritten", "rewritten"},
                                           {"other.db", "its key was", "not signed by the key"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        shell("cp %s r.db", cases[i][0]);
        assert_contains(text_at(answer(1, "pap log checkpoint --registry r.db"), "error"),
                        cases[i][1]);
        assert_contains(
            text_at(answer(1, "PAP_HOME=new%zu pap audit --registry r.db --since seen.txt", i),
                    "error"),
            cases[i][2]);
    }
    refused("not a checkpoint", "pap audit --registry old.db --since /dev/null");
}

static void a_mirror_grows_and_is_audited(void **state)
{
    (void)state;
    static const unsigned sizes[] = {0, 3, 256, 300};
    for (size_t i = 1; i < PAP_COUNT(sizes); i++) {
        grow("r.db", sizes[i - 1], sizes[i], pap_arena_printf(&test_arena, "Plan %zu", i));
        assert_int_equal(number_at(answer(0, "pap log tiles m --registry r.db"), "added"),
                         sizes[i] - sizes[i - 1]);
        assert_int_equal(number_at(answer(0, "pap audit --registry m"), "entries"), sizes[i]);
        shell("cp m/checkpoint checkpoint.%u", sizes[i]);
    }
    /* A reader of an older checkpoint may find that its partial tiles have given way to full ones.
     */
    shell("cp -r m pruned; rm -r pruned/tile/*/000.p; cp checkpoint.3 pruned/checkpoint");
    assert_int_equal(number_at(answer(0, "pap audit --registry pruned"), "entries"), 3);
    assert_string_equal(shell("cd m; find tile -type f | LC_ALL=C sort | xargs").out,
                        "tile/0/000 tile/0/000.p/3 tile/0/001.p/44 tile/1/000.p/1 tile/entries/000 "
                        "tile/entries/000.p/3 tile/entries/001.p/44\n");
    refused("is a mirror", "pap list --registry m");
    grow("other.db", 0, 1, "A");
    refused("another log", "pap log tiles m --registry other.db");
    static const char *const harms[] = {"rm tile/0/000",
                                        "echo >> tile/entries/000",
                                        "truncate -s -1 tile/entries/001.p/44",
                                        "rm v1/files/*",
                                        "head -c 32 /dev/zero > tile/1/000.p/1",
                                        "cp tile/entries/000.p/3 tile/entries/001.p/44"};
    for (size_t i = 0; i < PAP_COUNT(harms); i++) {
        shell("rm -rf bad; cp -r m bad; cd bad; %s", harms[i]);
        answer(1, "pap audit --registry bad");
    }
}

static void the_audit_lists_overdue_embargoes(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    static const char *const ends[] = {"2001-01-01", "9000-01-01", NULL};
    for (size_t i = 0; i < PAP_COUNT(ends); i++) {
        pap_error err;
        pap_draft draft = {.statement = {.until = ends[i]}};
        const pap_entry *entry;
        pap_draft_add(&draft, PAP_HOLDS_PLAN, person(1), "{}", 2);
        assert_ok(pap_client_append(client, person(1), NULL, &draft, &entry, &err), &err);
        pap_draft_free(&draft);
    }
    pap_client_free(client);
    const json_t *audit = answer(0, "pap audit --registry r.db");
    assert_int_equal(number_at(audit, "overdue"), 1);
    assert_int_equal(json_array_size(json_at(audit, "studies")), 3);
    assert_true(json_is_true(json_at(audit, "studies.0.overdue")));
    assert_contains(shell("pap audit --registry r.db").out, "past their promised end: 1");
}

static void a_withdrawn_study_can_still_end_its_embargo(void **state)
{
    (void)state;
    write_plan_named("Marmalade");
    answer(0, "pap keygen --no-password");
    const char *study = text_at(answer(0, "pap commit Marmalade.json --embargo"), "study");
    answer(0, "pap withdraw %s --reason 'no funds'", study);
    assert_contains(shell("pap show %s", study).out, "may still `pap publish`");
    answer(0, "pap keygen --no-password -o stranger");
    refused("only an author", "pap publish %s --key stranger", study);
    answer(0, "pap publish %s", study);
    assert_string_equal(text_at(answer(0, "pap list marmalade"), "studies.0.stage"), "withdrawn");
    write_plan_named("Jam");
    refused("withdrawn", "pap amend %s Jam.json --reason 'new funds'", study);
    assert_int_equal(number_at(answer(0, "pap audit"), "entries"), 3);
}

static void a_rotated_key_carries_on_in_every_registry(void **state)
{
    (void)state;
    write_plan_named("a");
    answer(0, "pap keygen --no-password");
    refused("starts with https://", "pap commit a.json --registry registry.example.org");
    assert_int_equal(shell("PAP_HOME=a.json pap init --registry far.db").status, PAP_ESYSTEM);
    const char *study = text_at(answer(0, "pap commit a.json"), "study"),
               *far = text_at(answer(0, "pap commit a.json --registry far.db"), "study");
    const json_t *rotation = answer(0, "pap key rotate");
    const char *old = text_at(rotation, "old_file");
    assert_contains(read_text("home/key.pub"), text_at(rotation, "public_key"));
    refused("was replaced", "pap withdraw %s --reason done --key %s", study, old);
    refused("was replaced", "pap key rotate --key %s --to spare", old);
    assert_int_not_equal(shell("test -e spare").status, 0);
    answer(0, "pap withdraw %s --reason done", study);
    refused("not among", "pap withdraw %s --reason done --registry far.db", far);
    answer(0, "pap key rotate --key %s --to home/key --registry far.db", old);
    answer(0, "pap key revoke --registry far.db");
    refused("was revoked", "pap withdraw %s --reason done --registry far.db", far);
    answer(0, "pap audit --registry far.db");
}

static void a_bundle_is_compared_with_the_registry(void **state)
{
    (void)state;
    pap_error err;
    pap_client *client = open_client("r.db");
    const pap_hex study = pap_digest_hex(&commit_titled(client, person(1), "A")->id);
    pap_record then = {0}, now = {0};
    pap_check current = {0}, stale = {0};
    pap_draft end = {.statement = {.kind = PAP_KIND_WITHDRAWAL, .reason = "no funds"}};
    const pap_entry *entry;
    assert_ok(pap_client_study(client, study.text, &then, &err), &err);
    commit_titled(client, person(2), "B");
    assert_ok(pap_client_check_current(client, &then, &current, &err), &err);
    assert_int_equal(current.grade, PAP_CHECK_PASS);
    assert_ok(pap_client_study(client, study.text, &now, &err), &err);
    assert_ok(pap_client_append(client, person(1), &now, &end, &entry, &err), &err);
    assert_ok(pap_client_check_current(client, &then, &stale, &err), &err);
    assert_int_equal(stale.grade, PAP_CHECK_UNPROVEN);
    assert_contains(stale.detail.data, "withdrawal");
    pap_buffer_free(&current.detail);
    pap_buffer_free(&stale.detail);
    pap_draft_free(&end);
    pap_record_free(&then);
    pap_record_free(&now);
    pap_client_free(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_false_answer_is_refuted),
        scratch_test(a_log_that_shrinks_forks_or_changes_its_key_is_noticed),
        scratch_test(a_mirror_grows_and_is_audited),
        scratch_test(the_audit_lists_overdue_embargoes),
        scratch_test(a_withdrawn_study_can_still_end_its_embargo),
        scratch_test(a_rotated_key_carries_on_in_every_registry),
        scratch_test(a_bundle_is_compared_with_the_registry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
