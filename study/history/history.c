/* Look-ups in a history. */
#include "study/history/history_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "study/plan/changes.h"

bool pap_same_dataset(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const pap_version *pap_history_version_at(const pap_history *history, const pap_entry *entry)
{
    const pap_version *version = pap_history_latest(history);
    while (version > history->versions && version->entry->index > entry->index)
        version--;
    return version;
}

const pap_version *pap_history_latest(const pap_history *history)
{
    return &history->versions[history->version_count - 1];
}

const pap_data *pap_history_data(const pap_history *history, const pap_digest *id)
{
    for (size_t i = 0; i < history->data_count; i++)
        if (pap_digest_equal(&history->data[i].entry->id, id))
            return &history->data[i];
    return NULL;
}

const pap_logged_result *pap_history_result(const pap_history *history, const pap_version *version,
                                            const pap_data *data)
{
    for (size_t i = 0; i < history->result_count; i++)
        if (history->results[i].version == version && history->results[i].data == data)
            return &history->results[i];
    return NULL;
}

const pap_data *pap_result_data(const pap_logged_result *result, const char *dataset)
{
    for (size_t i = 0; i < result->rests_on_count; i++)
        if (pap_same_dataset(result->rests_on[i]->dataset, dataset))
            return result->rests_on[i];
    return NULL;
}

void pap_history_next_data(const pap_history *history, const char *dataset, pap_data *out)
{
    *out = (pap_data){.version = pap_history_latest(history),
                      .dataset = dataset,
                      .number = 1,
                      .first = out,
                      .roster_count = history->roster_count};
    for (size_t i = 0; i < history->data_count; i++)
        if (pap_same_dataset(history->data[i].dataset, dataset)) {
            out->first = history->data[i].first;
            out->number++;
        }
}

bool pap_data_lists_units(const pap_data *data)
{
    return data->number == 1 && !data->roster_count;
}

static bool keeps_dataset(const pap_plan *plan, const pap_change *changes, const char *dataset)
{
    for (size_t i = 0; changes && i < plan->hypothesis_count; i++)
        if (changes[i] >= PAP_CHANGED_IN_ITSELF &&
            pap_same_dataset(plan->hypotheses[i].dataset, dataset))
            return false;
    return dataset && pap_names_has(&plan->datasets, dataset);
}

void pap_history_carry(const pap_history *history, size_t earlier, pap_arena *arena,
                       pap_logged_result *result)
{
    const pap_logged_result *last = earlier ? &history->results[earlier - 1] : NULL;
    const pap_plan *plan = result->version->plan;
    const size_t most =
        last && plan && plan->datasets.count && last->version->plan ? last->rests_on_count : 0;
    const pap_change *changes = most && last->version != result->version
                                    ? pap_hypothesis_changes(arena, last->version->plan, plan)
                                    : NULL;
    result->rests_on = PAP_NEW(arena, const pap_data *, most + 1);
    result->rests_on_count = 0;
    for (size_t i = 0; i < most; i++) {
        const pap_data *data = last->rests_on[i];
        if (!pap_same_dataset(data->dataset, result->data->dataset) &&
            keeps_dataset(plan, changes, data->dataset))
            result->rests_on[result->rests_on_count++] = data;
    }
    result->rests_on[result->rests_on_count++] = result->data;
}

void pap_history_free(pap_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->version_count; i++)
        pap_plan_free(history->versions[i].plan);
    for (size_t i = 0; i < history->data_count; i++)
        json_decref(history->data[i].manifest);
    for (size_t i = 0; i < history->result_count; i++)
        json_decref(history->results[i].json);
    pap_arena_free(&history->arena);
    free(history);
}

bool pap_file_is_needed(const pap_study *study, const pap_entry *entry, const pap_file_ref *file)
{
    const pap_entry *result = pap_study_latest(study, PAP_KIND_RESULT);
    if (file->holds == PAP_HOLDS_UNITS)
        return pap_study_latest_data(study, entry->statement.dataset) != entry;
    if (file->holds == PAP_HOLDS_PREDICTIONS)
        return result && result->index > entry->index;
    return entry->statement.kind != PAP_KIND_PUBLISH;
}

const char *pap_file_words(pap_arena *arena, const pap_entry *entry, pap_holding holds)
{
    static const char *const nouns[] = {
        [PAP_HOLDS_PLAN] = "the plan",           [PAP_HOLDS_DOCUMENT] = "a document",
        [PAP_HOLDS_RESULT] = "the result",       [PAP_HOLDS_MANIFEST] = "the manifest",
        [PAP_HOLDS_FOLDS] = "the fold file",     [PAP_HOLDS_ROSTER] = "the roster",
        [PAP_HOLDS_UNITS] = "the list of units", [PAP_HOLDS_PREDICTIONS] = "the predictions"};
    return pap_arena_printf(arena, "%s of entry %" PRIu64, nouns[holds], entry->index);
}

pap_names pap_record_lacks(pap_arena *arena, const pap_record *record)
{
    pap_names lacks = {0};
    for (size_t i = 0; i < record->study.entries.count; i++) {
        const pap_entry *entry = record->study.entries.items[i];
        for (size_t j = 0; j < entry->statement.file_count; j++) {
            const pap_file_ref *file = &entry->statement.files[j];
            pap_content content;
            if (pap_file_is_needed(&record->study, entry, file) &&
                !pap_files_content(&record->bundle.files, file, &content))
                pap_names_add(arena, &lacks, pap_file_words(arena, entry, file->holds));
        }
    }
    return lacks;
}
