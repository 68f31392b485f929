/* The state machine, driven through a registry file. Whatever gets in must pass the audit. */
#include <string.h>

#include "base/random.h"
#include "tests/support/registry.h"

enum { AUTHOR, COAUTHOR, CUSTODIAN, ANALYST, SECOND_ANALYST, STRANGER, SUCCESSOR, PEOPLE = 9 };

static pap_client *client;
static pap_hex study_name;
static pap_digest data_id;
static pap_error why;

static pap_key_list keys_of(unsigned first, size_t count)
{
    const pap_key_list list = {PAP_NEW(&test_arena, pap_public_key, count), count};
    for (unsigned i = 0; i < count; i++)
        list.items[i] = person(first + i)->public_key;
    return list;
}

static void fill(pap_draft *draft, unsigned who, unsigned other)
{
    static const pap_holding holds[] = {[PAP_KIND_ROSTER] = PAP_HOLDS_ROSTER,
                                        [PAP_KIND_DATA] = PAP_HOLDS_MANIFEST,
                                        [PAP_KIND_RESULT] = PAP_HOLDS_RESULT,
                                        [PAP_KIND_PREDICTIONS] = PAP_HOLDS_PREDICTIONS};
    static unsigned serial;
    pap_statement *statement = &draft->statement;
    const pap_kind kind = statement->kind;
    serial++;
    if (pap_kind_is_version(kind)) {
        pap_draft_add(draft, PAP_HOLDS_PLAN, NULL, &serial, sizeof serial);
        statement->authors = keys_of(COAUTHOR, 1);
        statement->custodian = keys_of(CUSTODIAN, 1);
        statement->analysts = keys_of(ANALYST, 2);
        statement->folds = 2;
    } else if (kind <= PAP_KIND_PREDICTIONS && holds[kind]) {
        pap_draft_add(draft, holds[kind], person(who), &serial, sizeof serial);
    }
    if (kind >= PAP_KIND_RESULT && kind <= PAP_KIND_PREDICTIONS)
        statement->data = data_id;
    if (kind == PAP_KIND_RELEASE || kind == PAP_KIND_ROTATE)
        statement->recipient = person(other)->public_key;
    if (kind == PAP_KIND_ROTATE)
        statement->consent =
            pap_consent(&draft->arena, TEST_ORIGIN, &person(who)->public_key, person(other));
    if (kind == PAP_KIND_AMENDMENT || kind == PAP_KIND_WITHDRAWAL)
        statement->reason = "a reason";
}

/* `other` is a recipient or a successor. */
static pap_status step(unsigned who, unsigned other, pap_statement statement)
{
    const bool alone = statement.kind == PAP_KIND_PLAN || pap_kind_is_of_key(statement.kind);
    pap_draft draft = {.statement = statement};
    pap_record record = {0};
    const pap_entry *entry;
    fill(&draft, who, other);
    if (!alone)
        assert_ok(pap_client_study(client, study_name.text, &record, &why), &why);
    const pap_status status =
        pap_client_append(client, person(who), alone ? NULL : &record, &draft, &entry, &why);
    if (status == PAP_OK && statement.kind == PAP_KIND_PLAN)
        study_name = pap_digest_hex(&entry->id);
    if (status == PAP_OK && statement.kind == PAP_KIND_DATA)
        data_id = entry->id;
    pap_record_free(&record);
    pap_draft_free(&draft);
    return status;
}

#define STEP(who, other, ...) step(who, other, (pap_statement){.kind = PAP_KIND_##__VA_ARGS__})
#define may(who, other, ...) assert_ok(STEP(who, other, __VA_ARGS__), &why)
#define may_not(cause, who, other, ...)                                                            \
    (assert_int_equal(STEP(who, other, __VA_ARGS__), PAP_EINPUT),                                  \
     assert_contains(why.message, cause))

static int begin(void **state)
{
    if (enter_scratch(state))
        return 1;
    client = open_client("registry.db");
    data_id = pap_sha256("", 0);
    may(AUTHOR, 0, PLAN);
    return 0;
}

static int end(void **state)
{
    (void)state;
    pap_audit audit;
    assert_ok(audit_of(client, &audit, &why), &why);
    pap_client_free(client);
    return 0;
}

static void only_its_people_add_to_a_study(void **state)
{
    (void)state;
    may_not("not among this study's people", STRANGER, 0, DATA);
    may_not("only an author may amend", CUSTODIAN, 0, AMENDMENT);
    may_not("only after `pap cosign", COAUTHOR, 0, AMENDMENT);
    may_not("cosign", STRANGER, 0, COSIGN);
    may(COAUTHOR, 0, COSIGN);
    may_not("cosign", COAUTHOR, 0, COSIGN);
    may(COAUTHOR, 0, AMENDMENT);
    may_not("only the custodian", AUTHOR, 0, DATA, .sealed = true);
    may(AUTHOR, 0, WITHDRAWAL);
    may_not("withdrawn", AUTHOR, 0, DATA);
}

static void steps_keep_their_order(void **state)
{
    (void)state;
    may_not("not logged", AUTHOR, 0, RESULT);
    may_not("names no datasets", AUTHOR, 0, DATA, .dataset = "endline");
    may(AUTHOR, 0, DATA);
    may_not("too late to draw", AUTHOR, 0, ROSTER);
    may(AUTHOR, 0, RESULT);
    may_not("have their result", AUTHOR, 0, RESULT);
    may(AUTHOR, 0, AMENDMENT);
    may(AUTHOR, 0, RESULT);
    may_not("--reason", AUTHOR, 0, DATA);
    may(AUTHOR, 0, DATA, .reason = "a typo");
}

static void nobody_predicts_a_fold_that_they_have_seen(void **state)
{
    (void)state;
    may(CUSTODIAN, 0, DATA, .sealed = true);
    may_not("only the custodian", AUTHOR, ANALYST, RELEASE, .fold = 1);
    may_not("not an analyst", CUSTODIAN, STRANGER, RELEASE, .fold = 1);
    may_not("no fold 3", CUSTODIAN, ANALYST, RELEASE, .fold = 3);
    may(CUSTODIAN, ANALYST, RELEASE, .fold = 1);
    may_not("must `pap predict` it first", CUSTODIAN, ANALYST, RELEASE, .fold = 2);
    may(ANALYST, SUCCESSOR, ROTATE);
    may_not("has had the outcomes of fold 2", SUCCESSOR, 0, PREDICTIONS, .fold = 2);
    may(SUCCESSOR, 0, PREDICTIONS, .fold = 1);
    may_not("predicted once", SECOND_ANALYST, 0, PREDICTIONS, .fold = 1);
    may(SECOND_ANALYST, 0, PREDICTIONS, .fold = 2);
}

static void a_key_hands_over_once_and_ends_for_good(void **state)
{
    (void)state;
    may_not("must be a new key", AUTHOR, AUTHOR, ROTATE);
    may(AUTHOR, SUCCESSOR, ROTATE);
    may(AUTHOR, SUCCESSOR, ROTATE);
    may_not("was replaced", AUTHOR, STRANGER, ROTATE);
    may_not("was replaced", AUTHOR, 0, PLAN);
    may_not("was replaced", AUTHOR, 0, DATA);
    may_not("must be a new key", STRANGER, SUCCESSOR, ROTATE);
    may_not("must be a new key", SUCCESSOR, AUTHOR, ROTATE);
    may(SUCCESSOR, 0, DATA);
    may(SUCCESSOR, 0, REVOKE);
    may_not("was revoked", SUCCESSOR, 0, RESULT);
    may(CUSTODIAN, 0, RESULT);
}

static void a_new_key_does_not_hide_sibling_studies(void **state)
{
    (void)state;
    const pap_hex first = study_name;
    may(STRANGER, 0, PLAN);
    may(AUTHOR, SUCCESSOR, ROTATE);
    may(SUCCESSOR, 0, PLAN);
    const pap_hex names[] = {first, study_name};
    for (size_t i = 0; i < 2; i++) {
        pap_record record = {0};
        assert_ok(pap_client_study(client, names[i].text, &record, &why), &why);
        assert_int_equal(record.head.sibling_count, 1);
        assert_string_equal(pap_digest_hex(record.head.siblings).text, names[1 - i].text);
        pap_record_free(&record);
    }
}

/* Each step fetches and replays the study as a verifier would, and the audit comes last. */
static void what_the_registry_takes_at_random_always_replays(void **state)
{
    (void)state;
    pap_random random;
    size_t taken = 0, kinds = 0;
    pap_random_start(&random, &data_id, 0);
    for (int i = 0; i < 900; i++) {
        pap_statement statement = {.kind =
                                       (pap_kind)pap_random_below(&random, PAP_KIND_REVOKE + 1)};
        const pap_kind kind = statement.kind;
        const bool ends =
            kind == PAP_KIND_PLAN || kind == PAP_KIND_WITHDRAWAL || pap_kind_is_of_key(kind);
        if (kind == PAP_KIND_PUBLISH || (ends && pap_random_below(&random, 12)))
            continue;
        if (kind == PAP_KIND_RELEASE || kind == PAP_KIND_PREDICTIONS)
            statement.fold = 1 + pap_random_below(&random, 2);
        if (kind == PAP_KIND_DATA && pap_random_below(&random, 2))
            statement.reason = "again";
        const unsigned who = pap_random_below(&random, PEOPLE);
        const pap_status status = step(who, pap_random_below(&random, PEOPLE), statement);
        if (status != PAP_EINPUT)
            assert_ok(status, &why);
        taken += status == PAP_OK;
        kinds |= (size_t)(status == PAP_OK) << kind;
    }
    assert_true(taken > 30);
    assert_true(__builtin_popcountll(kinds) >= 8);
}

int main(void)
{
#define study_test(test) cmocka_unit_test_setup_teardown(test, begin, end)
    const struct CMUnitTest tests[] = {
        study_test(only_its_people_add_to_a_study),
        study_test(steps_keep_their_order),
        study_test(nobody_predicts_a_fold_that_they_have_seen),
        study_test(a_key_hands_over_once_and_ends_for_good),
        study_test(a_new_key_does_not_hide_sibling_studies),
        study_test(what_the_registry_takes_at_random_always_replays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
