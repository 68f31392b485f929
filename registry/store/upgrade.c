/* From a file of format 1, whose index has only titles, authors and keywords. The log is the same
 * in both formats, and the index is made again from it. */
#include "registry/store/parts.h"

/* By the latest version of the plan that is public. */
static void index_study(pap_store *store, const pap_study *study, pap_arena *arena)
{
    pap_database *database = &store->database;
    const pap_file_ref *shown = NULL;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        if (pap_kind_is_version(entry->statement.kind) &&
            pap_study_is_public(study, &pap_entry_plan(entry)->hash))
            shown = pap_entry_plan(entry);
    }
    if (!shown)
        return;
    sqlite3_stmt *query =
        pap_query(database, "SELECT bytes FROM files WHERE hash = ?", "h", &shown->hash);
    pap_buffer bytes = {0};
    pap_files files = {0};
    pap_content content;
    if (pap_row(database, query))
        pap_column_add(query, 0, &bytes);
    if (pap_files_take_as(&files, &shown->hash, &bytes) &&
        pap_files_content(&files, shown, &content)) {
        const pap_card card = pap_card_read(arena, &content);
        pap_store_file_card(store, study->entries.items[0]->index, &card);
    }
    pap_files_free(&files);
}

pap_status pap_store_upgrade(pap_store *store, pap_error *err)
{
    pap_database *database = &store->database;
    if (pap_store_is_current(store))
        return PAP_OK;
    pap_store_renew_words(store);
    sqlite3_stmt *query = pap_query(database, "SELECT study FROM studies ORDER BY number", "");
    pap_status status = PAP_OK;
    for (pap_digest id;
         status == PAP_OK && pap_row(database, query) && pap_row_digest(query, 0, 0, &id);) {
        pap_arena arena = {0};
        pap_study study = {0};
        status = pap_store_study(store, &id, NULL, &arena, &study, err);
        if (status == PAP_OK)
            index_study(store, &study, &arena);
        pap_study_free(&study);
        pap_arena_free(&arena);
    }
    return status;
}
