#include "study/steps.h"

#include <string.h>

static pap_status log_plain(pap_workspace *workspace, pap_statement statement, pap_step *out,
                            pap_error *err)
{
    pap_draft draft = {.statement = statement};
    const pap_status status = pap_workspace_log(workspace, &draft, out, err);
    pap_draft_free(&draft);
    return status;
}

pap_status pap_cosign(pap_workspace *workspace, pap_step *out, pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    const bool signed_up = pap_study_capacities(study, &workspace->key->public_key) & PAP_AS_AUTHOR;
    for (size_t i = study->entries.count; signed_up && i-- > 0;) {
        const pap_entry *entry = study->entries.items[i];
        if (entry->statement.kind == PAP_KIND_COSIGN &&
            pap_workspace_is_mine(workspace, &entry->statement.key)) {
            *out = (pap_step){entry, true};
            return PAP_OK;
        }
    }
    return log_plain(workspace, (pap_statement){.kind = PAP_KIND_COSIGN}, out, err);
}

pap_status pap_withdraw(pap_workspace *workspace, const char *reason, pap_step *out, pap_error *err)
{
    const pap_entry *done = workspace->record.study.withdrawal;
    if (done && pap_workspace_is_mine(workspace, &done->statement.key) &&
        strcmp(done->statement.reason, reason) == 0) {
        *out = (pap_step){done, true};
        return PAP_OK;
    }
    return log_plain(workspace, (pap_statement){.kind = PAP_KIND_WITHDRAWAL, .reason = reason}, out,
                     err);
}

static bool lists_units(pap_holding holds)
{
    return holds > PAP_HOLDS_MANIFEST;
}

/* As many of the files that are still private as one statement takes. */
static void draft_publication(pap_workspace *workspace, pap_draft *draft, pap_names *published)
{
    const pap_study *study = &workspace->record.study;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        for (size_t j = 0; j < entry->statement.file_count; j++) {
            const pap_file_ref *file = &entry->statement.files[j];
            if (file->holds >= PAP_HOLDS_MANIFEST || pap_study_is_public(study, &file->hash) ||
                pap_files_find(&draft->files, &file->hash) ||
                draft->statement.file_count == PAP_MAX_STATEMENT_FILES)
                continue;
            pap_draft_add_stored(draft, file,
                                 pap_files_find(&workspace->record.bundle.files, &file->hash));
            pap_names_add(&workspace->arena, published,
                          pap_file_words(&workspace->arena, entry, file->holds));
        }
    }
}

pap_status pap_publish(pap_workspace *workspace, pap_step *out, pap_names *published,
                       pap_error *err)
{
    *out = (pap_step){pap_study_latest(&workspace->record.study, PAP_KIND_PUBLISH), true};
    pap_status status = pap_workspace_lets(workspace, PAP_KIND_PUBLISH, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_MANIFEST) - 1, err);
    for (bool more = true; status == PAP_OK && more;) {
        pap_draft draft = {.statement = {.kind = PAP_KIND_PUBLISH}};
        draft_publication(workspace, &draft, published);
        more = draft.statement.file_count > 0;
        if (more)
            status = pap_workspace_log(workspace, &draft, out, err);
        pap_draft_free(&draft);
    }
    if (status == PAP_OK && !out->entry)
        return pap_fail(
            err, PAP_EINPUT,
            "there is nothing to publish: the plan is public, and there is no result. %s",
            pap_study_next(&workspace->arena, &workspace->record.study));
    return status;
}

pap_status pap_export(pap_workspace *workspace, bool for_colleague, pap_buffer *out,
                      pap_names *listing, pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    const pap_files *held = &workspace->record.bundle.files;
    bool *wanted = PAP_NEW(&workspace->arena, bool, held->count);
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        for (size_t j = 0; j < entry->statement.file_count; j++) {
            const pap_file_ref *file = &entry->statement.files[j];
            const pap_blob *blob = pap_files_find(held, &file->hash);
            if (for_colleague ? !blob : !pap_file_is_needed(study, entry, file))
                continue;
            if (!blob)
                return pap_workspace_lacks(workspace, entry, file->holds, err);
            wanted[blob - held->items] = true;
            if (lists_units(file->holds))
                pap_names_add(&workspace->arena, listing,
                              pap_file_words(&workspace->arena, entry, file->holds));
        }
    }
    pap_bundle bundle = workspace->record.bundle;
    bundle.files = (pap_files){.items = PAP_NEW(&workspace->arena, pap_blob, held->count)};
    for (size_t i = 0; i < held->count; i++)
        if (wanted[i])
            bundle.files.items[bundle.files.count++] = held->items[i];
    pap_bundle_write(&bundle, out);
    if (out->size > PAP_MAX_BUNDLE_BYTES)
        return pap_fail(err, PAP_EINPUT, "the bundle would be over the limit of %d MB",
                        PAP_MAX_BUNDLE_BYTES >> 20);
    return PAP_OK;
}
