/* Random statements by several keys go straight to a registry, and into the log of a careless
 * registrar who takes anything. The first accepts exactly those on which the second's bundle passes
 * the checks of `verify`, and its log those of `audit`. */
#include <stdlib.h>

#include "base/random.h"
#include "registry/audit/parts.h"
#include "registry/store/store.h"
#include "tests/support/support.h"

enum { AUTHOR, COAUTHOR, CUSTODIAN, FIRST, SECOND, STRANGER, PEOPLE, STEPS = 90 };

typedef struct {
    pap_random random;
    pap_registry *registry;
    pap_signer careless;
    pap_secret_key *keys[PEOPLE + STEPS]; /* the people's, then their successors */
    size_t key_count, current[PEOPLE];
    pap_public_key named[PEOPLE];
    pap_entry log[STEPS + 1]; /* those accepted, and then the one in question */
    size_t size;
    pap_files stored;
} world;

static size_t below(world *w, size_t bound)
{
    return pap_random_below(&w->random, (uint32_t)bound);
}

/* Mostly the latest entry of the kind, or else any entry. */
static const pap_entry *some_entry(world *w, pap_kind kind)
{
    for (size_t i = below(w, 6) ? w->size : below(w, w->size); i-- > 0;)
        if (w->log[i].statement.kind == kind)
            return &w->log[i];
    return &w->log[below(w, w->size)];
}

static void add_private(world *w, pap_holding holds, pap_draft *draft)
{
    const char *text = pap_arena_printf(&test_arena, "{\"n\":%zu}", below(w, 9));
    pap_draft_add(draft, holds, w->keys[holds % PEOPLE], text, 7);
    for (size_t i = 0; i < draft->files.count; i++)
        pap_files_copy(&w->stored, &draft->files.items[i]);
}

static void fill_in(world *w, pap_draft *draft)
{
    pap_statement *statement = &draft->statement;
    const pap_kind kind = statement->kind;
    if (kind == PAP_KIND_RESULT || kind == PAP_KIND_RELEASE || kind == PAP_KIND_PREDICTIONS)
        statement->data = some_entry(w, PAP_KIND_DATA)->id;
    if (kind == PAP_KIND_AMENDMENT || kind == PAP_KIND_WITHDRAWAL ||
        (kind == PAP_KIND_DATA && below(w, 2)))
        statement->reason = "because";
    if (pap_kind_is_version(kind)) {
        statement->authors = (pap_key_list){&w->named[COAUTHOR], 1};
        statement->custodian = (pap_key_list){&w->named[CUSTODIAN], 1};
        statement->analysts = (pap_key_list){&w->named[FIRST], 1 + (below(w, 4) > 0)};
        statement->folds = 2 + !below(w, 4);
        add_private(w, PAP_HOLDS_PLAN, draft);
    } else if (kind == PAP_KIND_ROSTER) {
        add_private(w, PAP_HOLDS_ROSTER, draft);
    } else if (kind == PAP_KIND_DATA) {
        statement->sealed = below(w, 2);
        add_private(w, PAP_HOLDS_MANIFEST, draft);
    } else if (kind == PAP_KIND_RESULT) {
        add_private(w, PAP_HOLDS_RESULT, draft);
    } else if (kind == PAP_KIND_RELEASE) {
        statement->recipient = w->named[below(w, 3) ? FIRST + below(w, 2) : below(w, PEOPLE)];
        statement->fold = below(w, 4);
    } else if (kind == PAP_KIND_PREDICTIONS) {
        statement->fold = 1 + below(w, 3);
        add_private(w, PAP_HOLDS_PREDICTIONS, draft);
    } else if (kind == PAP_KIND_PUBLISH) {
        const pap_file_ref *file =
            pap_statement_file(&some_entry(w, PAP_KIND_RESULT)->statement, PAP_HOLDS_RESULT);
        if (file)
            pap_draft_add_stored(draft, file, pap_files_find(&w->stored, &file->hash));
        else
            add_private(w, PAP_HOLDS_RESULT, draft);
    } else if (kind == PAP_KIND_ROTATE) {
        const pap_secret_key *successor = w->keys[w->key_count++] = pap_secret_key_new();
        statement->recipient = successor->public_key;
        statement->consent =
            pap_consent(&test_arena, statement->origin, &statement->key, successor);
    }
}

static pap_status node(void *context, unsigned level, uint64_t index, pap_digest *out,
                       pap_error *err)
{
    pap_digest halves[2];
    if (!level)
        *out = ((const world *)context)->log[index].hash;
    else if (!node(context, level - 1, 2 * index, &halves[0], err) &&
             !node(context, level - 1, 2 * index + 1, &halves[1], err))
        *out = pap_merkle_node(&halves[0], &halves[1]);
    return PAP_OK;
}

static bool verify_accepts(world *w, size_t size)
{
    pap_error err;
    const pap_nodes nodes = {node, w};
    pap_frontier frontier;
    assert_ok(pap_frontier_load(&nodes, size, &frontier, &err), &err);
    pap_record record = {.bundle.leaf_count = size};
    pap_bundle *bundle = &record.bundle;
    pap_head head = {.key = w->careless.key,
                     .checkpoint = pap_frontier_checkpoint(&frontier),
                     .time = pap_time_now(),
                     .study = w->log->id,
                     .indexes = PAP_NEW(&bundle->arena, uint64_t, size),
                     .index_count = size};
    bundle->leaves = PAP_NEW(&bundle->arena, pap_proven_leaf, size);
    for (size_t i = 0; i < size; i++) {
        bundle->leaves[i].index = head.indexes[i] = i;
        bundle->leaves[i].leaf = w->log[i].leaf;
        assert_ok(pap_merkle_inclusion(&nodes, i, size, &bundle->leaves[i].proof, &err), &err);
    }
    pap_buffer checkpoint = {0}, note = {0};
    pap_checkpoint_sign(&w->careless, &head.checkpoint, &checkpoint);
    pap_head_sign(&w->careless, &head, &note);
    bundle->checkpoint = checkpoint.data;
    bundle->head = note.data;
    const bool accepted = pap_record_open(&record, &w->careless.key, &err) == PAP_OK;
    pap_record_free(&record);
    pap_buffer_free(&checkpoint);
    pap_buffer_free(&note);
    return accepted;
}

static bool audit_accepts(const world *w, size_t size)
{
    pap_error err;
    pap_entries log = {0};
    pap_audit audit = {0};
    for (size_t i = 0; i < size; i++)
        pap_entries_add(&log, &w->log[i]);
    const bool accepted = pap_audit_studies(&log, NULL, &audit, &err) == PAP_OK;
    free(audit.open);
    free(log.items);
    return accepted;
}

/* Returns whether the log grew. */
static bool submit(world *w, const pap_secret_key *key, const pap_draft *draft)
{
    pap_error err;
    pap_buffer text = {0}, signature = {0};
    pap_statement_write(&draft->statement, &text);
    pap_sign(key, text.data, text.size, "pap", &signature);
    pap_entry *entry = &w->log[w->size];
    assert_ok(pap_entry_from_statement(&test_arena, text.data, signature.data, entry, &err), &err);
    pap_entry_stamp(&test_arena, w->size, pap_time_now(), entry);
    pap_buffer_free(&text);
    pap_buffer_free(&signature);

    pap_submission submission = {entry->text, entry->signature};
    if (draft->statement.kind == PAP_KIND_PUBLISH)
        submission.files = draft->files;
    pap_receipt receipt;
    const pap_status status =
        w->registry->methods->append(w->registry, &submission, &test_arena, &receipt, &err);
    assert_true(status == PAP_OK || status == PAP_EINPUT);
    const bool accepted = status == PAP_OK && receipt.leaf.index == w->size;
    if (verify_accepts(w, w->size + 1) != accepted || audit_accepts(w, w->size + 1) != accepted)
        fail_msg("they disagree on %s, of which the registry says: %s", entry->text,
                 status == PAP_OK ? "yes" : err.message);
    w->size += accepted;
    return accepted;
}

static pap_kind random_kind(world *w, size_t step)
{
    const pap_kind kind = (pap_kind)(1 + below(w, PAP_KIND_REVOKE));
    const bool ends = kind == PAP_KIND_WITHDRAWAL || kind == PAP_KIND_REVOKE;
    return ends && step < STEPS * 3 / 4 ? random_kind(w, step) : kind;
}

static void take_step(world *w, pap_kind kind, size_t counts[][2])
{
    static const size_t usual[PAP_KIND_REVOKE + 1] = {[PAP_KIND_DATA] = CUSTODIAN,
                                                      [PAP_KIND_RELEASE] = CUSTODIAN,
                                                      [PAP_KIND_PREDICTIONS] = FIRST,
                                                      [PAP_KIND_COSIGN] = COAUTHOR};
    /* A bundle has the key entries only of its own people. */
    const size_t person = pap_kind_is_of_key(kind)               ? below(w, SECOND)
                          : kind == PAP_KIND_PLAN || below(w, 2) ? usual[kind]
                                                                 : below(w, PEOPLE);
    const pap_secret_key *key = w->keys[below(w, 5) ? w->current[person] : person];
    pap_draft draft = {.statement = {kind, w->registry->key.name, key->public_key}};
    if (kind != PAP_KIND_PLAN && !pap_kind_is_of_key(kind)) {
        size_t last = below(w, 12) ? w->size - 1 : below(w, w->size);
        while (pap_kind_is_of_key(w->log[last].statement.kind))
            last--;
        draft.statement.study = w->log->id;
        draft.statement.previous = w->log[last].id;
    }
    fill_in(w, &draft);
    const bool accepted = submit(w, key, &draft);
    if (accepted && kind == PAP_KIND_ROTATE)
        w->current[person] = w->key_count - 1;
    counts[kind][accepted]++;
    pap_draft_free(&draft);
}

static void the_registry_accepts_what_verify_and_audit_accept(void **state)
{
    (void)state;
    const pap_digest seed = pap_sha256("agreement", 9);
    size_t counts[PAP_KIND_REVOKE + 1][2] = {{0}};
    for (uint64_t round = 0; round < 8; round++) {
        pap_error err;
        world *w = PAP_NEW(&test_arena, world, 1);
        const char *path = pap_arena_printf(&test_arena, "log%d.db", (int)round);
        pap_random_start(&w->random, &seed, round);
        assert_ok(pap_store_create(path, "example.org/log", &err), &err);
        assert_ok(pap_store_open(path, &w->registry, &err), &err);
        pap_signer_from_seed("example.org/log", seed.bytes, &w->careless);
        for (; w->key_count < PEOPLE; w->key_count++)
            w->keys[w->key_count] = pap_secret_key_new();
        for (size_t i = 0; i < PEOPLE; i++) {
            w->current[i] = i;
            w->named[i] = w->keys[i]->public_key;
        }
        for (size_t step = 0; step < STEPS; step++)
            take_step(w, step ? random_kind(w, step) : PAP_KIND_PLAN, counts);
        for (size_t i = 0; i < w->key_count; i++)
            pap_secret_key_free(w->keys[i]);
        pap_files_free(&w->stored);
        w->registry->methods->close(w->registry);
    }
    for (pap_kind kind = PAP_KIND_AMENDMENT; kind <= PAP_KIND_REVOKE; kind++)
        if (!counts[kind][false] || !counts[kind][true])
            fail_msg("%s was not both accepted and refused", pap_kinds[kind]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_registry_accepts_what_verify_and_audit_accept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
