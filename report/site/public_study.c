#include "report/site/public_study.h"

#include "report/site/parts.h"

/* Once a page has read this much of plans and results, it reads no older one. */
enum { MOST_BYTES = 4 << 20 };

static pap_status fetch(pap_public_study *study, const pap_entry *entry, pap_holding holds,
                        size_t *bytes, pap_error *err)
{
    const pap_file_ref *file = pap_statement_file(&entry->statement, holds);
    pap_content content = {0};
    if (*bytes > MOST_BYTES || pap_files_find(&study->record.bundle.files, &file->hash))
        return PAP_OK;
    const pap_status status =
        pap_client_file(study->request->client, &study->record, file, &content, err);
    *bytes += content.data ? content.size : 0;
    return status;
}

static const pap_entry *version_entry(const pap_study *study, size_t number)
{
    for (size_t i = 0; number && i < study->entries.count; i++)
        if (pap_kind_is_version(study->entries.items[i]->statement.kind) && --number == 0)
            return study->entries.items[i];
    return number ? NULL : study->plan;
}

/* The registry checks statements, not files, so an unsound file must not take the page down. */
static pap_status read_history(pap_public_study *study, const pap_entry *wanted, pap_error *err)
{
    const pap_entries *entries = &study->record.study.entries;
    size_t bytes = 0;
    pap_status status = fetch(study, wanted, PAP_HOLDS_PLAN, &bytes, err);
    for (size_t i = entries->count; status == PAP_OK && i-- > 0;) {
        const pap_entry *entry = entries->items[i];
        if (pap_kind_is_version(entry->statement.kind))
            status = fetch(study, entry, PAP_HOLDS_PLAN, &bytes, err);
        else if (entry->statement.kind == PAP_KIND_RESULT)
            status = fetch(study, entry, PAP_HOLDS_RESULT, &bytes, err);
    }
    if (status == PAP_OK &&
        pap_history_read(&study->record, &study->history, &study->fault) != PAP_OK) {
        pap_files_free(&study->record.bundle.files);
        status = pap_history_read(&study->record, &study->history, err);
    }
    return status;
}

pap_status pap_public_study_read(const char *name, size_t version, pap_public_study *study,
                                 pap_error *err)
{
    const pap_status status = pap_client_study(study->request->client, name, &study->record, err);
    if (status == PAP_EINPUT) /* its message may name the registry's file */
        pap_error_set(err, "No single study has this id. Give at least its first %d characters",
                      PAP_MIN_PREFIX);
    if (status != PAP_OK)
        return status;
    const pap_entry *wanted = version_entry(&study->record.study, version);
    if (!wanted)
        return pap_fail(err, PAP_EINPUT, "The study has no such version");
    if (read_history(study, wanted, err) != PAP_OK)
        return PAP_ESYSTEM;
    study->id = pap_digest_hex(&study->record.study.id);
    study->version = pap_history_version_at(study->history, wanted);
    return PAP_OK;
}

void pap_public_study_free(pap_public_study *study)
{
    pap_history_free(study->history);
    pap_record_free(&study->record);
    pap_arena_free(&study->arena);
}

bool pap_public_study_has(const pap_public_study *study, const pap_entry *entry, pap_holding holds)
{
    return pap_study_is_public(&study->record.study,
                               &pap_statement_file(&entry->statement, holds)->hash);
}

const char *pap_public_study_title(const pap_public_study *study)
{
    const pap_version *version = study->version;
    return pap_web_title(version->plan ? version->plan->title : NULL,
                         !pap_public_study_has(study, version->entry, PAP_HOLDS_PLAN));
}

json_t *pap_public_study_about(const pap_public_study *study, const char *key)
{
    const pap_plan *plan = study->version->plan;
    return plan ? json_object_get(json_object_get(plan->json, "about"), key) : NULL;
}

const char *pap_version_path(pap_public_study *study, const pap_version *version)
{
    return pap_arena_printf(&study->arena, "/study/%s/version/%zu", study->id.text,
                            version->number);
}
