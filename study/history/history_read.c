/* Builds a history from a study's entries, and then from their files. */
#include "study/history/history_files.h"

static void add_entry(pap_history *history, const pap_entry *entry)
{
    const pap_statement *statement = &entry->statement;
    const pap_data *data = pap_history_data(history, &statement->data);
    if (pap_kind_is_version(statement->kind)) {
        history->versions[history->version_count] =
            (pap_version){.entry = entry, .number = history->version_count + 1};
        history->version_count++;
    }
    const pap_version *version = pap_history_latest(history);
    switch (statement->kind) {
    case PAP_KIND_ROSTER:
        history->rosters[history->roster_count++] =
            (pap_roster){.entry = entry, .version = version};
        break;
    case PAP_KIND_DATA:
        pap_history_next_data(history, statement->dataset, &history->data[history->data_count]);
        history->data[history->data_count++].entry = entry;
        break;
    case PAP_KIND_RESULT:
        history->results[history->result_count++] =
            (pap_logged_result){.entry = entry, .version = version, .data = data};
        break;
    case PAP_KIND_RELEASE:
        history->releases[history->release_count++] = (pap_release){entry, data};
        break;
    case PAP_KIND_PREDICTIONS:
        history->predictions[history->predictions_count++] =
            (pap_predictions){.entry = entry, .data = data};
        break;
    default:
        break;
    }
}

pap_status pap_history_refresh(pap_history *history, const pap_record *record, pap_error *err)
{
    history->study = &record->study;
    while (history->entry_count < record->study.entries.count)
        add_entry(history, record->study.entries.items[history->entry_count++]);
    return pap_history_read_files(history, &record->bundle.files, err);
}

pap_status pap_history_read(const pap_record *record, pap_history **out, pap_error *err)
{
    pap_history *history = pap_alloc(1, sizeof *history);
    history->versions = PAP_NEW(&history->arena, pap_version, PAP_MAX_STUDY_ENTRIES);
    history->rosters = PAP_NEW(&history->arena, pap_roster, PAP_MAX_STUDY_ENTRIES);
    history->data = PAP_NEW(&history->arena, pap_data, PAP_MAX_STUDY_ENTRIES);
    history->results = PAP_NEW(&history->arena, pap_logged_result, PAP_MAX_STUDY_ENTRIES);
    history->releases = PAP_NEW(&history->arena, pap_release, PAP_MAX_STUDY_ENTRIES);
    history->predictions = PAP_NEW(&history->arena, pap_predictions, PAP_MAX_STUDY_ENTRIES);
    const pap_status status = pap_history_refresh(history, record, err);
    if (status == PAP_OK)
        *out = history;
    else
        pap_history_free(history);
    return status;
}
