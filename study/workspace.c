#include "study/workspace.h"

#include "base/file.h"

pap_status pap_workspace_open(pap_workspace *workspace, const char *study, pap_error *err)
{
    pap_status status = pap_client_study(workspace->client, study, &workspace->record, err);
    const pap_entries *entries = &workspace->record.study.entries;
    for (size_t i = 0; status == PAP_OK && i < entries->count; i++) {
        const pap_statement *statement = &entries->items[i]->statement;
        pap_content content;
        for (size_t j = 0; status == PAP_OK && j < statement->file_count; j++)
            status = pap_client_file(workspace->client, &workspace->record, &statement->files[j],
                                     &content, err);
    }
    return status == PAP_OK ? pap_history_read(&workspace->record, &workspace->history, err)
                            : status;
}

void pap_workspace_close(pap_workspace *workspace)
{
    pap_history_free(workspace->history);
    pap_record_free(&workspace->record);
    pap_arena_free(&workspace->arena);
    workspace->history = NULL;
}

static bool is_named(const pap_study *study, const pap_digest *hash)
{
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_statement *statement = &study->entries.items[i]->statement;
        for (size_t j = 0; j < statement->file_count; j++)
            if (pap_digest_equal(&statement->files[j].hash, hash))
                return true;
    }
    return false;
}

pap_status pap_workspace_restore(pap_workspace *workspace, const pap_files *files, pap_error *err)
{
    pap_files *held = &workspace->record.bundle.files;
    for (size_t i = 0; i < files->count; i++) {
        const pap_blob *blob = &files->items[i];
        if (pap_files_find(held, &blob->hash) || !is_named(&workspace->record.study, &blob->hash))
            continue;
        const pap_status status =
            workspace->home ? pap_home_keep(workspace->home, blob, err) : PAP_OK;
        if (status != PAP_OK)
            return status;
        pap_files_copy(held, blob);
    }
    return pap_history_refresh(workspace->history, &workspace->record, err);
}

static pap_status attach_bundle(pap_workspace *workspace, const pap_buffer *bytes, const char *path,
                                pap_error *err)
{
    pap_bundle bundle = {0};
    bool related = false;
    if (pap_bundle_parse(pap_buffer_text(bytes), bytes->size, path, &bundle, err) == PAP_OK)
        for (size_t i = 0; i < bundle.files.count; i++)
            related = related || is_named(&workspace->record.study, &bundle.files.items[i].hash);
    const pap_status status =
        related
            ? pap_workspace_restore(workspace, &bundle.files, err)
            : pap_fail(err, PAP_EINPUT,
                       "%s is neither a bundle nor a private file of this study. --attach takes "
                       "what `pap export` or `pap predict` wrote, unchanged",
                       path);
    pap_bundle_free(&bundle);
    return status;
}

pap_status pap_workspace_attach(pap_workspace *workspace, const char *path, pap_error *err)
{
    pap_buffer bytes = {0};
    pap_files files = {0};
    pap_status status = pap_file_read(path, PAP_MAX_FILE_BYTES, &bytes, err);
    if (status == PAP_OK) {
        const pap_digest hash = pap_files_take(&files, &bytes);
        status = is_named(&workspace->record.study, &hash)
                     ? pap_workspace_restore(workspace, &files, err)
                     : attach_bundle(workspace, &files.items->bytes, path, err);
    }
    pap_files_free(&files);
    pap_buffer_free(&bytes);
    return status;
}

static const char *command_of(const pap_statement *statement)
{
    static const char *const commands[] = {
        [PAP_KIND_PLAN] = "commit",          [PAP_KIND_AMENDMENT] = "amend",
        [PAP_KIND_ROSTER] = "assign",        [PAP_KIND_DATA] = "run --restore",
        [PAP_KIND_RESULT] = "run --restore", [PAP_KIND_PREDICTIONS] = "predict",
        [PAP_KIND_PUBLISH] = "publish"};
    return statement->sealed ? "seal" : commands[statement->kind];
}

pap_status pap_workspace_lacks(pap_workspace *workspace, const pap_entry *entry, pap_holding holds,
                               pap_error *err)
{
    const char *words = pap_file_words(&workspace->arena, entry, holds);
    const char *source = holds == PAP_HOLDS_PREDICTIONS ? "the file that `pap predict` wrote"
                                                        : "the file from `pap export --colleague`";
    if (workspace->key && !pap_workspace_is_mine(workspace, &entry->statement.key))
        return pap_fail(err, PAP_EINPUT,
                        "PAP_HOME lacks %s. Ask whoever logged that entry for %s, and give it with "
                        "--attach",
                        words, source);
    return pap_fail(
        err, PAP_EINPUT,
        "PAP_HOME lacks %s. Give %s with --attach or, if the entry is yours, repeat that "
        "`pap %s` with the same key and the original file",
        words, source, command_of(&entry->statement));
}

pap_status pap_workspace_require(pap_workspace *workspace, unsigned holdings, pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        for (size_t j = 0; j < entry->statement.file_count; j++) {
            const pap_file_ref *file = &entry->statement.files[j];
            if ((holdings & PAP_HOLDING(file->holds)) &&
                !pap_files_find(&workspace->record.bundle.files, &file->hash))
                return pap_workspace_lacks(workspace, entry, file->holds, err);
        }
    }
    return PAP_OK;
}

pap_status pap_workspace_lets(const pap_workspace *workspace, pap_kind kind, pap_error *err)
{
    return pap_study_lets(&workspace->record.study, &workspace->key->public_key, kind, err);
}

pap_status pap_workspace_allows(const pap_workspace *workspace, pap_statement statement,
                                pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    statement.key = workspace->key->public_key;
    statement.study = study->id;
    statement.previous = study->entries.items[study->entries.count - 1]->id;
    return pap_study_allows(study, &statement, err);
}

pap_status pap_workspace_admit(pap_workspace *workspace, pap_kind kind, pap_error *err)
{
    const pap_study *study = &workspace->record.study;
    const pap_public_key *key = &workspace->key->public_key;
    if (!pap_study_capacities(study, key) && !pap_study_ever_author(study, key))
        return pap_workspace_lets(workspace, kind, err);
    return pap_workspace_require(workspace,
                                 PAP_HOLDING(PAP_HOLDS_PLAN) | PAP_HOLDING(PAP_HOLDS_DOCUMENT) |
                                     PAP_HOLDING(PAP_HOLDS_FOLDS),
                                 err);
}

pap_status pap_workspace_log(pap_workspace *workspace, pap_draft *draft, pap_step *out,
                             pap_error *err)
{
    *out = (pap_step){0};
    const pap_status status = pap_client_append(workspace->client, workspace->key,
                                                &workspace->record, draft, &out->entry, err);
    return status == PAP_OK ? pap_history_refresh(workspace->history, &workspace->record, err)
                            : status;
}

pap_status pap_workspace_recognise(pap_workspace *workspace, const pap_entry *entry,
                                   const pap_draft *draft, pap_holding holds, pap_step *out,
                                   pap_error *err)
{
    if (!pap_digest_equal(&pap_statement_file(&entry->statement, holds)->hash,
                          &pap_statement_file(&draft->statement, holds)->hash))
        return PAP_OK;
    *out = (pap_step){entry, true};
    return pap_workspace_restore(workspace, &draft->files, err);
}

bool pap_workspace_is_mine(const pap_workspace *workspace, const pap_public_key *key)
{
    return pap_study_same_person(&workspace->record.study, &workspace->key->public_key, key);
}
