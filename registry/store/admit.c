/* Taking entries into the log. */
#include <string.h>

#include "registry/store/parts.h"

static pap_status take_files(const pap_files *files, pap_admission *out, pap_error *err)
{
    const pap_statement *statement = &out->entry.statement;
    bool *used = PAP_NEW(&out->arena, bool, files->count);
    out->files = files;
    out->cards = PAP_NEW(&out->arena, pap_card, statement->file_count);
    for (size_t i = 0; i < statement->file_count; i++) {
        const pap_file_ref *file = &statement->files[i];
        pap_content content;
        if (!pap_statement_shows(statement, file))
            continue;
        if (!pap_files_content(files, file, &content))
            return pap_fail(err, PAP_EINPUT, "the public file %.8s did not come with its statement",
                            pap_digest_hex(&file->hash).text);
        bool *seen = &used[pap_files_find(files, &file->hash) - files->items];
        if (file->holds == PAP_HOLDS_PLAN && !(*seen && statement->kind == PAP_KIND_PUBLISH))
            out->cards[i] = pap_card_read(&out->arena, &content);
        *seen = true;
    }
    if (memchr(used, false, files->count))
        return pap_fail(err, PAP_EINPUT, "a file came that the statement does not make public");
    return PAP_OK;
}

pap_status pap_admission_prepare(const pap_verifier_key *registrar,
                                 const pap_submission *submission, pap_admission *out,
                                 pap_error *err)
{
    const pap_status status = pap_entry_from_statement(&out->arena, submission->text,
                                                       submission->signature, &out->entry, err);
    if (status != PAP_OK)
        return status;
    if (strcmp(out->entry.statement.origin, registrar->name) != 0)
        return pap_fail(err, PAP_EINPUT, "the statement is for another registry than %s",
                        registrar->name);
    if (!pap_entry_is_signed(&out->entry))
        return pap_fail(err, PAP_EINPUT, "the statement is not signed by the key that it names");
    return take_files(&submission->files, out, err);
}

void pap_admission_free(pap_admission *admission)
{
    pap_arena_free(&admission->arena);
}

typedef struct {
    pap_store *store;
    pap_frontier frontier;
    pap_time time;
    pap_buffer hashes;
} batch;

static void write_entry(batch *work, const pap_admission *admission)
{
    pap_database *database = &work->store->database;
    const pap_entry *entry = &admission->entry;
    pap_digest completed[64];
    const size_t count = pap_frontier_add(&work->frontier, &entry->hash, completed);
    pap_buffer_truncate(&work->hashes, 0);
    pap_buffer_add(&work->hashes, completed, count * sizeof *completed);
    pap_row(database, pap_query(database, "INSERT INTO entries VALUES(?, ?)", "it", entry->index,
                                entry->leaf));
    pap_row(database, pap_query(database, "INSERT INTO tree VALUES(?, ?)", "ib", entry->index,
                                &work->hashes));
    for (size_t i = 0; i < admission->files->count; i++) {
        const pap_blob *blob = &admission->files->items[i];
        pap_row(database, pap_query(database, "INSERT OR IGNORE INTO files VALUES(?, ?)", "hb",
                                    &blob->hash, &blob->bytes));
    }
    pap_store_index(work->store, entry);
}

static const pap_entry *logged_before(const pap_study *study, const pap_digest *id)
{
    for (size_t i = 0; i < study->key_entries.count; i++)
        if (pap_digest_equal(&study->key_entries.items[i]->id, id))
            return study->key_entries.items[i];
    return pap_study_entry(study, id);
}

/* It writes nothing unless it succeeds, so a refusal leaves the rest of the batch alone. */
static pap_status admit(batch *work, pap_admission *admission, pap_error *err)
{
    pap_entry *entry = &admission->entry;
    const bool of_key = pap_kind_is_of_key(entry->statement.kind);
    pap_study study = {0};
    pap_status status = pap_store_study(work->store, of_key ? NULL : pap_entry_study(entry),
                                        &entry->statement, &admission->arena, &study, err);
    const pap_entry *first = status == PAP_OK ? logged_before(&study, &entry->id) : NULL;
    admission->repeated = first != NULL;
    if (first) {
        *entry = *first;
    } else if (status == PAP_OK && admission->only_if_repeated) {
        status = pap_fail(err, PAP_UNPROVEN, "the entry is not in the log");
    } else if (status == PAP_OK) {
        pap_entry_stamp(&admission->arena, work->frontier.size, work->time, entry);
        status = pap_study_add(&study, entry, err);
        if (status == PAP_OK)
            write_entry(work, admission);
        if (status == PAP_OK && !of_key)
            pap_store_catalogue(work->store, &study, admission);
    }
    pap_study_free(&study);
    return status;
}

/* The registrar must never sign a tree that does not extend the one that it signed last. */
static pap_status start(batch *work, pap_error *err)
{
    pap_arena arena = {0};
    pap_latest latest;
    const pap_nodes nodes = pap_store_nodes(work->store);
    pap_status status = pap_store_latest(work->store, &arena, &latest, err);
    if (status == PAP_OK)
        status = pap_frontier_load(&nodes, latest.tree.size, &work->frontier, err);
    if (status == PAP_OK) {
        const pap_checkpoint stored = pap_frontier_checkpoint(&work->frontier);
        work->time = pap_time_after(latest.time);
        if (!pap_checkpoint_equal(&stored, &latest.tree) ||
            !pap_note_holds(latest.note, &work->store->registry.key)) {
            pap_error_set(err, "its hashes do not give its signed checkpoint");
            status = pap_store_edited(work->store, err);
        }
    }
    pap_arena_free(&arena);
    return status;
}

/* Even a batch of repeats writes, and so syncs: a writer that was killed may have left its entry
 * readable and not yet on the disk. */
static pap_status finish(batch *work, pap_admission *const *admissions, size_t count,
                         pap_error *err)
{
    pap_database *database = &work->store->database;
    const pap_nodes nodes = pap_store_nodes(work->store);
    const pap_checkpoint tree = pap_frontier_checkpoint(&work->frontier);
    pap_buffer note = {0};
    pap_checkpoint_sign(&work->store->signer, &tree, &note);
    pap_row(database,
            pap_query(database, "UPDATE latest SET checkpoint = ?, time = ?, commits = commits + 1",
                      "tt", note.data, work->time.text));
    pap_status status = PAP_OK;
    for (size_t i = 0; i < count && status == PAP_OK; i++) {
        pap_admission *admission = admissions[i];
        pap_receipt *receipt = &admission->receipt;
        if (admission->status != PAP_OK)
            continue;
        receipt->checkpoint = pap_arena_printf(&admission->arena, "%s", note.data);
        receipt->leaf.index = admission->entry.index;
        receipt->leaf.leaf = admission->entry.leaf;
        status =
            pap_merkle_inclusion(&nodes, receipt->leaf.index, tree.size, &receipt->leaf.proof, err);
    }
    pap_buffer_free(&note);
    return status;
}

void pap_store_admit(pap_registry *store, pap_admission *const *admissions, size_t count)
{
    batch work = {.store = (pap_store *)store};
    pap_error err;
    bool any = false;
    pap_database_begin(&work.store->database, true);
    pap_status status = pap_store_upgrade(work.store, &err);
    if (status == PAP_OK)
        status = start(&work, &err);
    for (size_t i = 0; i < count && status == PAP_OK; i++) {
        admissions[i]->status = admit(&work, admissions[i], &admissions[i]->error);
        any |= admissions[i]->status == PAP_OK;
    }
    if (any)
        status = finish(&work, admissions, count, &err);
    status = pap_database_end(&work.store->database, status, &err);
    if (status != PAP_OK)
        pap_store_forget_nodes(work.store);
    for (size_t i = 0; i < count && status != PAP_OK; i++) {
        admissions[i]->status = status;
        admissions[i]->error = err;
    }
    pap_buffer_free(&work.hashes);
}
