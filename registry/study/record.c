#include "registry/study/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pap_record *record;
    pap_bundle *bundle;
    pap_entry *entries; /* one for each leaf */
    pap_check *log, *signatures, *complete;
} checking;

#define fail(check, ...) (pap_check_say(check, PAP_CHECK_FAIL, __VA_ARGS__), false)

static bool check_leaf(const checking *job, size_t i)
{
    const pap_head *head = &job->record->head;
    const pap_proven_leaf *leaf = &job->bundle->leaves[i];
    pap_entry *entry = &job->entries[i];
    pap_error why;
    if (pap_entry_parse(&job->bundle->arena, leaf->leaf, strlen(leaf->leaf), leaf->index, entry,
                        &why) != PAP_OK)
        return fail(job->log, "Entry %" PRIu64 " cannot be read: %s.", leaf->index, why.message);
    if (!pap_merkle_includes(&head->checkpoint, leaf->index, &entry->hash, &leaf->proof))
        return fail(job->log, "Entry %" PRIu64 " is not in the log: its proof fails.", leaf->index);
    if (strcmp(entry->statement.origin, head->key.name) != 0)
        return fail(job->log, "Entry %" PRIu64 " was signed for another registry.", leaf->index);
    return true;
}

static bool check_log(const checking *job)
{
    const pap_head *head = &job->record->head;
    pap_checkpoint tree;
    if (!pap_checkpoint_open(job->bundle->checkpoint, &head->key, &tree))
        return fail(job->log, "The checkpoint is not signed by the registrar.");
    if (!pap_checkpoint_equal(&tree, &head->checkpoint))
        return fail(job->log, "The checkpoint is not the one that the head was made for.");
    for (size_t i = 0; i < job->bundle->leaf_count; i++)
        if (!check_leaf(job, i))
            return false;
    return true;
}

static bool check_files(const checking *job)
{
    const pap_files *files = &job->bundle->files;
    if (job->bundle->misnamed.count)
        return fail(job->log, "The file %.8s does not match its hash.",
                    job->bundle->misnamed.items[0]);
    bool *used = PAP_NEW(&job->bundle->arena, bool, files->count);
    for (size_t i = 0; i < job->bundle->leaf_count; i++) {
        const pap_statement *statement = &job->entries[i].statement;
        for (size_t j = 0; j < statement->file_count; j++) {
            const pap_blob *blob = pap_files_find(files, &statement->files[j].hash);
            if (blob)
                used[blob - files->items] = true;
        }
    }
    for (size_t i = 0; i < files->count; i++)
        if (!used[i])
            return fail(job->log, "No entry names the file %.8s.",
                        pap_digest_hex(&files->items[i].hash).text);
    return true;
}

/* Whether the study's own entries start with its plan, and each names the one before. */
static bool check_chain(const checking *job)
{
    const pap_digest *study = &job->record->head.study, *previous = NULL;
    for (size_t i = 0; i < job->bundle->leaf_count; i++) {
        const pap_entry *entry = &job->entries[i];
        if (pap_kind_is_of_key(entry->statement.kind))
            continue;
        if (!pap_digest_equal(pap_entry_study(entry), study))
            return fail(job->complete, "Entry %" PRIu64 " is another study's.", entry->index);
        if (previous ? !pap_digest_equal(&entry->statement.previous, previous)
                     : entry->statement.kind != PAP_KIND_PLAN)
            return fail(job->complete, "An entry is missing before entry %" PRIu64 ".",
                        entry->index);
        previous = &entry->id;
    }
    return previous ? true : fail(job->complete, "The record holds no plan.");
}

static bool check_complete(const checking *job)
{
    const pap_head *head = &job->record->head;
    if (head->index_count != job->bundle->leaf_count)
        return fail(job->complete, "The registrar lists %zu entries, and the bundle has %zu.",
                    head->index_count, job->bundle->leaf_count);
    for (size_t i = 0; i < head->index_count; i++) {
        const pap_entry *entry = &job->entries[i];
        const pap_time *after = i + 1 < head->index_count ? &entry[1].time : &head->time;
        if (entry->index != head->indexes[i])
            return fail(job->complete,
                        "The registrar lists entry %" PRIu64 " where the bundle has %" PRIu64 ".",
                        head->indexes[i], entry->index);
        if (strcmp(entry->time.text, after->text) > 0)
            return fail(job->complete, "Time runs backwards after entry %" PRIu64 ".",
                        entry->index);
    }
    return check_chain(job);
}

static bool check_signatures(const checking *job)
{
    for (size_t i = 0; i < job->bundle->leaf_count; i++)
        if (!pap_entry_is_signed(&job->entries[i]))
            return fail(job->signatures,
                        "Entry %" PRIu64 " is not signed by the key that it names.",
                        job->entries[i].index);
    return true;
}

static bool replay(const checking *job)
{
    pap_error why;
    for (size_t i = 0; i < job->bundle->leaf_count; i++)
        if (pap_study_add(&job->record->study, &job->entries[i], &why) != PAP_OK)
            return fail(job->signatures, "Entry %" PRIu64 " should have been refused: %s.",
                        job->entries[i].index, why.message);
    return true;
}

static void tell_of_signers(const pap_study *study, pap_check *check)
{
    pap_check_say(check, PAP_CHECK_PASS, "Each entry is signed by a key that was entitled to it.");
    const pap_key_list *authors = &study->plan->statement.authors;
    for (size_t i = 0; i < authors->count; i++)
        if (pap_study_capacities(study, &authors->items[i]) & PAP_AS_INVITED)
            pap_check_say(check, PAP_CHECK_PASS, "The author %s is named, and has not cosigned.",
                          pap_public_key_text(&authors->items[i]).text);
    for (size_t i = 0; i < study->key_entries.count; i++) {
        const pap_entry *entry = study->key_entries.items[i];
        const pap_statement *end = &entry->statement;
        if (end->kind == PAP_KIND_ROTATE)
            pap_check_say(check, PAP_CHECK_PASS, "The key %s gave way to %s on %.10s.",
                          pap_public_key_text(&end->key).text,
                          pap_public_key_text(&end->recipient).text, entry->time.text);
        else
            pap_check_say(check, PAP_CHECK_NOTE,
                          "The key %s was revoked on %.10s%s%s. What it signed before stays valid.",
                          pap_public_key_text(&end->key).text, entry->time.text,
                          end->reason ? ": " : "", end->reason ? end->reason : "");
    }
}

static void tell(const checking *job)
{
    const pap_head *head = &job->record->head;
    const pap_study *study = &job->record->study;
    pap_check_say(job->log, PAP_CHECK_PASS,
                  "Each entry is in the signed log of %" PRIu64 ", and each file matches its hash.",
                  head->checkpoint.size);
    tell_of_signers(study, job->signatures);
    pap_check_say(
        job->complete, PAP_CHECK_PASS, "The registrar attests that the study had just %s on %.10s.",
        study->entries.count == 1
            ? "this entry"
            : pap_arena_printf(&job->bundle->arena, "these %zu entries", study->entries.count),
        head->time.text);
}

static bool check_entries(const checking *job)
{
    if (!check_log(job))
        return false;
    const bool files = check_files(job), complete = check_complete(job);
    if (!check_signatures(job) || !complete || !replay(job) || !files)
        return false;
    tell(job);
    return true;
}

bool pap_record_check(pap_record *record, const pap_trust *trust,
                      pap_check checks[PAP_RECORD_CHECKS])
{
    static const char *const ids[] = {"trust", "log", "signatures", "complete"};
    for (size_t i = 0; i < PAP_RECORD_CHECKS; i++)
        checks[i] = (pap_check){.id = ids[i]};
    pap_bundle *bundle = &record->bundle;
    const checking job = {record,
                          bundle,
                          PAP_NEW(&bundle->arena, pap_entry, bundle->leaf_count),
                          &checks[PAP_RECORD_LOG],
                          &checks[PAP_RECORD_SIGNATURES],
                          &checks[PAP_RECORD_COMPLETE]};
    pap_study_free(&record->study);
    record->trust = PAP_TRUST_NONE;
    bool whole = pap_head_open(&bundle->arena, bundle->head, &record->head);
    if (whole) {
        record->trust = pap_trust_judge(trust, &record->head.key, &checks[PAP_RECORD_TRUST]);
        whole = check_entries(&job);
    } else {
        pap_check_say(job.complete, PAP_CHECK_FAIL, "The head is not signed by a registrar.");
    }
    for (size_t i = 0; i < PAP_RECORD_CHECKS; i++)
        if (!checks[i].detail.size)
            pap_check_say(&checks[i], PAP_CHECK_UNPROVEN, "Not checked, as the record is broken.");
    return whole;
}

pap_status pap_record_open(pap_record *record, const pap_verifier_key *key, pap_error *err)
{
    struct pap_trusted own = {*key, PAP_TRUST_OWN};
    pap_check checks[PAP_RECORD_CHECKS];
    const bool holds = pap_record_check(record, &(pap_trust){&own, 1}, checks) && record->trust;
    const pap_check *worst = checks;
    for (size_t i = 1; i < PAP_RECORD_CHECKS; i++)
        if (checks[i].grade > worst->grade)
            worst = &checks[i];
    if (!holds)
        pap_error_set(err, "the study's record does not hold. %s", pap_buffer_text(&worst->detail));
    for (size_t i = 0; i < PAP_RECORD_CHECKS; i++)
        pap_buffer_free(&checks[i].detail);
    return holds ? PAP_OK : PAP_REFUTED;
}

void pap_record_free(pap_record *record)
{
    pap_study_free(&record->study);
    pap_bundle_free(&record->bundle);
    *record = (pap_record){0};
}
