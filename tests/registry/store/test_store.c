#include <sqlite3.h>
#include <string.h>

#include "registry/store/parts.h"
#include "tests/support/registry.h"

static pap_admission *admission_of(const pap_registry *store, const pap_secret_key *key,
                                   pap_draft *draft, const char *origin)
{
    pap_buffer text = {0}, signature = {0};
    draft->statement.origin = origin;
    draft->statement.key = person(1)->public_key;
    pap_statement_write(&draft->statement, &text);
    pap_sign(key, text.data, text.size, "", &signature);
    pap_submission *submission = PAP_NEW(&draft->arena, pap_submission, 1);
    *submission = (pap_submission){text.data, signature.data, draft->files};
    pap_admission *admission = PAP_NEW(&test_arena, pap_admission, 1);
    admission->status =
        pap_admission_prepare(&store->key, submission, admission, &admission->error);
    pap_buffer_free(&text);
    pap_buffer_free(&signature);
    return admission;
}

static void check_refused(pap_admission *admission, const char *cause)
{
    assert_int_equal(admission->status, PAP_EINPUT);
    assert_contains(admission->error.message, cause);
    pap_admission_free(admission);
}

static void the_registry_checks_what_a_client_should_have(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    const pap_registry *store = pap_client_registry(client);
    pap_draft draft = {0};
    pap_draft_add(&draft, PAP_HOLDS_PLAN, NULL, "{}", 2);
    check_refused(admission_of(store, person(2), &draft, TEST_ORIGIN), "not signed");
    check_refused(admission_of(store, person(1), &draft, "elsewhere"), "another registry");
    pap_draft_add(&draft, PAP_HOLDS_FOLDS, person(1), "id,fold", 7);
    check_refused(admission_of(store, person(1), &draft, TEST_ORIGIN), "does not make public");
    pap_files_free(&draft.files);
    check_refused(admission_of(store, person(1), &draft, TEST_ORIGIN), "did not come");
    pap_draft_free(&draft);
    pap_client_free(client);
}

static void a_batch_takes_each_entry_on_its_merits(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    pap_registry *store = pap_client_registry(client);
    pap_draft plan = {0}, ends[2] = {{.statement = {.kind = PAP_KIND_WITHDRAWAL, .reason = "one"}},
                                     {.statement = {.kind = PAP_KIND_WITHDRAWAL, .reason = "two"}}};
    pap_draft_add(&plan, PAP_HOLDS_PLAN, NULL, "{}", 2);
    pap_admission *batch[4] = {admission_of(store, person(1), &plan, TEST_ORIGIN)};
    for (size_t i = 0; i < 2; i++) {
        ends[i].statement.study = ends[i].statement.previous = batch[0]->entry.id;
        batch[1 + i] = admission_of(store, person(1), &ends[i], TEST_ORIGIN);
    }
    batch[3] = admission_of(store, person(1), &plan, TEST_ORIGIN);
    pap_store_admit(store, batch, 4);
    assert_true(batch[0]->status == PAP_OK && !batch[0]->repeated);
    assert_true(batch[1]->status == PAP_OK && batch[1]->receipt.leaf.index == 1);
    check_refused(batch[2], "withdrawn");
    assert_true(batch[3]->status == PAP_OK && batch[3]->repeated);
    assert_string_equal(batch[3]->receipt.leaf.leaf, batch[0]->receipt.leaf.leaf);
    for (size_t i = 0; i < 4; i++)
        pap_admission_free(batch[i]);
    pap_draft_free(&plan);
    pap_draft_free(&ends[0]);
    pap_draft_free(&ends[1]);
    pap_client_free(client);
}

static size_t found(const char *words)
{
    return json_array_size(json_at(answer(0, "pap list --registry r.db %s", words), "studies"));
}

static void search_takes_words_as_people_type_them(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    commit_titled(client, person(1), "Cash Transfers in Kenya");
    commit_titled(client, person(1),
                  "Deworming\", \"about\": {\"authors\": [\"José O'Neil\"], "
                  "\"keywords\": [\"school-age\", \"Kenya\"]}, \"x\": \"");
    commit_titled(client, person(1), "NOT a drill: 农村现金转移支付的效果");
    pap_client_free(client);
    static const struct {
        const char *words;
        size_t count;
    } searches[] = {{"", 3},
                    {"kenya", 2},
                    {"transfer KENYA", 1},
                    {"jose", 1},
                    {"\"O'Neil\"", 1},
                    {"school-age", 1},
                    {"NOT", 1},
                    {"现金", 1},
                    {"效果 drill 农村", 1},
                    {"现金 城市", 0},
                    {"现金 kenya", 0},
                    {"kenya OR drill", 0},
                    {"'\"kenya'", 2},
                    {"'title:* ('", 0},
                    {"kenya '&' cash", 1},
                    {"\"$(printf '\\377')\"", 0}};
    for (size_t i = 0; i < PAP_COUNT(searches); i++)
        if (found(searches[i].words) != searches[i].count)
            fail_msg("%s found %zu", searches[i].words, found(searches[i].words));
    const json_t *page = answer(0, "pap list --registry r.db --limit 2");
    assert_string_equal(text_at(page, "studies.1.authors"), "José O'Neil");
    page = answer(0, "pap list --registry r.db --before %g", number_at(page, "before"));
    assert_string_equal(text_at(page, "studies.0.title"), "Cash Transfers in Kenya");
    assert_true(json_is_null(json_at(page, "before")));
}

static void commit_findable(const char *path)
{
    pap_client *client = open_client(path);
    commit_titled(client, person(1),
                  "Seeds\", \"about\": {\"authors\": [\"Łukasz Weiß\"], \"country\": [\"Malawi\"], "
                  "\"abstract\": \"Fertiliser on credit.\", \"registrations\": {\"aea\": "
                  "\"AEARCTR-0001234\", \"ridie\": 5521}}, \"x\": \"");
    commit_titled(client, person(1), "現金給付と子どもの学力");
    commit_titled(client, person(1), "ผลของเงินอุดหนุนต่อการเรียน");
    pap_client_free(client);
}

static void assert_all_is_found(void)
{
    for (const char *const *words =
             (const char *const[]){"malawi", "fertilisers", "AEARCTR-0001234", "0001234", "5521",
                                   "Lukasz", "łukasz weiss", "子ども", "給付", "学", "เงินอุดหนุน",
                                   NULL};
         *words; words++)
        if (found(*words) != 1)
            fail_msg("%s found %zu", *words, found(*words));
    assert_int_equal(found("金現"), 0);
    assert_int_equal(found("aea"), 0);
}

static void search_covers_all_that_describes_a_study_in_any_script(void **state)
{
    (void)state;
    commit_findable("r.db");
    assert_all_is_found();
}

/* The first format's index knew nothing of abstracts. Reading the log leaves the file as it is. */
static void a_file_of_the_first_format_gets_a_new_index(void **state)
{
    (void)state;
    commit_findable("r.db");
    edit_registry("r.db",
                  "CREATE TEMP TABLE old AS SELECT rowid AS n, title, authors FROM words;"
                  "DROP TABLE words; CREATE VIRTUAL TABLE words USING fts5(title, authors,"
                  " keywords, columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2');"
                  "INSERT INTO words(rowid, title, authors) SELECT * FROM old;"
                  "PRAGMA user_version = 1");
    shell("cp r.db old.db; cp '%s' frozen.db", source_path("tests/frozen/format1/registry.db"));
    const json_t *before = answer(0, "pap audit --registry r.db");
    assert_int_equal(shell("cmp r.db old.db").status, 0);
    assert_all_is_found();
    assert_true(json_equal(before, answer(0, "pap audit --registry r.db")));

    /* A write upgrades it too; and so does a search of a file that the first release wrote. */
    shell("rm -rf home r.db*; mv old.db r.db");
    pap_client *client = open_client("r.db");
    commit_titled(client, person(2), "Later");
    pap_client_free(client);
    assert_all_is_found();
    assert_int_equal(found("later"), 1);
    const json_t *listed = json_at(answer(0, "pap list --registry frozen.db"), "studies"), *study;
    size_t i;
    assert_int_equal(json_array_size(listed), 4);
    json_array_foreach (listed, i, study)
        assert_true(pap_json_flag(study, "embargoed") || pap_json_text(study, "title"));
    answer(0, "pap audit --registry frozen.db");
}

static int refuse_commit(void *context)
{
    (void)context;
    return 1;
}

static void a_failed_write_leaves_no_trace_in_later_proofs(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    for (unsigned i = 0; i < 127; i++)
        commit_titled(client, person(i), "A");
    pap_draft drafts[2] = {0};
    pap_admission *batch[2];
    for (size_t i = 0; i < 2; i++) {
        pap_draft_add(&drafts[i], PAP_HOLDS_PLAN, NULL, &i, sizeof i);
        batch[i] = admission_of(pap_client_registry(client), person(1), &drafts[i], TEST_ORIGIN);
    }
    sqlite3 *database = ((pap_store *)pap_client_registry(client))->database.handle;
    sqlite3_commit_hook(database, refuse_commit, NULL);
    pap_store_admit(pap_client_registry(client), batch, 2);
    sqlite3_commit_hook(database, NULL, NULL);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(batch[i]->status, PAP_ESYSTEM);
        pap_admission_free(batch[i]);
        pap_draft_free(&drafts[i]);
    }
    for (unsigned i = 127; i < 130; i++)
        assert_int_equal(commit_titled(client, person(i), "B")->index, i);
    pap_client_free(client);
}

static void the_log_cannot_be_changed_by_accident(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    commit_titled(client, person(1), "A");
    pap_client_free(client);
    sqlite3 *database;
    assert_int_equal(sqlite3_open("r.db", &database), SQLITE_OK);
    static const char *const edits[] = {"DELETE FROM entries", "UPDATE files SET bytes = ''",
                                        "DELETE FROM tree", "UPDATE registrar SET origin = 'x'"};
    for (size_t i = 0; i < PAP_COUNT(edits); i++)
        assert_int_equal(sqlite3_exec(database, edits[i], NULL, NULL, NULL), SQLITE_CONSTRAINT);
    sqlite3_close(database);
}

static void the_audit_names_each_edit(void **state)
{
    (void)state;
    pap_client *client = open_client("whole.db");
    for (unsigned i = 0; i < 260; i++)
        commit_titled(client, person(i), "Marmalade");
    pap_client_free(client);
    assert_int_equal(number_at(answer(0, "pap audit --registry whole.db"), "entries"), 260);
    static const char *const edits[][2] = {
        {"UPDATE files SET bytes = replace(bytes, 'lade', 'lady')", "has been changed"},
        {"DELETE FROM files", "is missing"},
        {"UPDATE entries SET leaf = replace(leaf, '\"time\":\"2', '\"time\":\"1') WHERE number = 0",
         "entry 0 does not match its hash"},
        {"UPDATE entries SET leaf = replace(leaf, 'example', 'exomple') WHERE number = 257",
         "entry 257 is false"},
        {"DELETE FROM entries WHERE number = 259", "does not hold its 4 entries"},
        {"DELETE FROM tree WHERE number = 7", "lacks all or part of tile/0/000"},
        {"UPDATE tree SET hashes = CAST(substr(hashes, 1, 256) || zeroblob(32) AS BLOB)"
         " WHERE number = 255",
         "entry 255"},
        {"UPDATE tree SET hashes = CAST(substr(hashes, 1, 32) || zeroblob(32) AS BLOB)"
         " WHERE number = 5",
         "entry 5"},
        {"DELETE FROM study_entries WHERE number = 3", "hide entry 3"},
        {"DELETE FROM authorships WHERE number = 4", "hide entry 4"},
        {"UPDATE latest SET checkpoint = replace(checkpoint, '\n260\n', '\n259\n')",
         "did not sign"},
        {"DELETE FROM latest", "checkpoint cannot be read"},
        {"UPDATE registrar SET seed = zeroblob(32)", "did not sign"}};
    for (size_t i = 0; i < PAP_COUNT(edits); i++) {
        shell("rm -rf home; cp whole.db edited.db");
        edit_registry("edited.db", edits[i][0]);
        assert_contains(text_at(answer(1, "pap audit --registry edited.db"), "error"), edits[i][1]);
    }
}

static void a_damaged_tree_is_never_signed(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    commit_titled(client, person(1), "A");
    pap_client_free(client);
    edit_registry("r.db", "UPDATE tree SET hashes = zeroblob(32)");
    answer(0, "pap keygen --no-password");
    assert_contains(text_at(answer(1, "pap key revoke --registry r.db"), "error"), "Restore it");
    assert_int_equal(number_at(answer(0, "pap log checkpoint --registry r.db"), "entries"), 1);
}

static void what_is_no_registry_is_named_and_left_alone(void **state)
{
    (void)state;
    write_text("data.csv", "id,y\n1,2\n");
    refused("data.csv", "pap init --registry data.csv");
    assert_string_equal(read_text("data.csv"), "id,y\n1,2\n");
    edit_registry("other.db", "CREATE TABLE t(x)");
    refused("is not a registry", "pap list --registry other.db");
    refused("is not a registry", "pap audit --registry .");
    refused("no registry at", "pap audit --registry absent.db");
    refused("no space", "pap init --origin 'my registry'");
    write_text("lost.db-wal", "entries");
    refused("is gone", "pap init --registry lost.db");
    answer(0, "pap init --registry new.db");
    edit_registry("new.db", "PRAGMA user_version = 3");
    refused("newer pap", "pap list --registry new.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_registry_checks_what_a_client_should_have),
        scratch_test(a_batch_takes_each_entry_on_its_merits),
        scratch_test(search_takes_words_as_people_type_them),
        scratch_test(search_covers_all_that_describes_a_study_in_any_script),
        scratch_test(a_file_of_the_first_format_gets_a_new_index),
        scratch_test(a_failed_write_leaves_no_trace_in_later_proofs),
        scratch_test(the_log_cannot_be_changed_by_accident),
        scratch_test(the_audit_names_each_edit),
        scratch_test(a_damaged_tree_is_never_signed),
        scratch_test(what_is_no_registry_is_named_and_left_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
