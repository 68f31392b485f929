/* A study's state, and what can be asked of it. Its rules are in rules.c. */
#include "registry/study/study.h"

#include <stdlib.h>
#include <string.h>

void pap_entries_add(pap_entries *entries, const pap_entry *entry)
{
    if (entries->count == entries->capacity) {
        entries->capacity = 2 * entries->capacity + 8;
        entries->items = pap_resize(entries->items, entries->capacity, sizeof *entries->items);
    }
    entries->items[entries->count++] = entry;
}

void pap_study_free(pap_study *study)
{
    free(study->entries.items);
    free(study->key_entries.items);
    *study = (pap_study){0};
}

const pap_file_ref *pap_entry_plan(const pap_entry *version)
{
    return pap_statement_file(&version->statement, PAP_HOLDS_PLAN);
}

const pap_entry *pap_study_entry(const pap_study *study, const pap_digest *id)
{
    for (size_t i = 0; i < study->entries.count; i++)
        if (pap_digest_equal(&study->entries.items[i]->id, id))
            return study->entries.items[i];
    return NULL;
}

const pap_entry *pap_study_latest(const pap_study *study, pap_kind kind)
{
    for (size_t i = study->entries.count; i-- > 0;)
        if (study->entries.items[i]->statement.kind == kind)
            return study->entries.items[i];
    return NULL;
}

bool pap_entry_is_data(const pap_entry *entry, const char *dataset)
{
    const char *name = entry->statement.dataset;
    return entry->statement.kind == PAP_KIND_DATA &&
           (name && dataset ? strcmp(name, dataset) == 0 : name == dataset);
}

const pap_entry *pap_study_first_data(const pap_study *study, const char *dataset)
{
    for (size_t i = 0; i < study->entries.count; i++)
        if (pap_entry_is_data(study->entries.items[i], dataset))
            return study->entries.items[i];
    return NULL;
}

const pap_entry *pap_study_latest_data(const pap_study *study, const char *dataset)
{
    for (size_t i = study->entries.count; i-- > 0;)
        if (pap_entry_is_data(study->entries.items[i], dataset))
            return study->entries.items[i];
    return NULL;
}

const pap_entry *pap_study_result(const pap_study *study, const pap_entry *plan,
                                  const pap_entry *data)
{
    bool in_force = false;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        if (pap_kind_is_version(entry->statement.kind))
            in_force = pap_digest_equal(&entry->id, &plan->id);
        if (in_force && entry->statement.kind == PAP_KIND_RESULT &&
            pap_digest_equal(&entry->statement.data, &data->id))
            return entry;
    }
    return NULL;
}

const pap_entry *pap_study_predictions(const pap_study *study, const char *dataset, size_t fold)
{
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        if (entry->statement.kind == PAP_KIND_PREDICTIONS && entry->statement.fold == fold &&
            pap_entry_is_data(pap_study_entry(study, &entry->statement.data), dataset))
            return entry;
    }
    return NULL;
}

bool pap_study_is_public(const pap_study *study, const pap_digest *file)
{
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_statement *statement = &study->entries.items[i]->statement;
        for (size_t j = 0; j < statement->file_count; j++)
            if (pap_statement_shows(statement, &statement->files[j]) &&
                pap_digest_equal(&statement->files[j].hash, file))
                return true;
    }
    return false;
}

typedef enum { REGISTERED, ASSIGNED, DATA_LOGGED, ANALYSED, PUBLISHED, WITHDRAWN } stage;

static stage stage_of(const pap_study *study)
{
    const pap_entry *result = pap_study_latest(study, PAP_KIND_RESULT),
                    *data = pap_study_latest(study, PAP_KIND_DATA);
    if (study->withdrawal)
        return WITHDRAWN;
    if (data && (!result || result->index < data->index))
        return DATA_LOGGED;
    if (result)
        return pap_study_is_public(study, &result->statement.files[0].hash) ? PUBLISHED : ANALYSED;
    return pap_study_latest(study, PAP_KIND_ROSTER) ? ASSIGNED : REGISTERED;
}

const char *pap_study_stage(const pap_study *study)
{
    static const char *const names[] = {"registered", "assigned",  "data logged",
                                        "analysed",   "published", "withdrawn"};
    return names[stage_of(study)];
}

/* While folds are out with analysts, the first that lacks its predictions; otherwise 0. */
static size_t fold_awaited(const pap_study *study)
{
    const pap_entry *release = pap_study_latest(study, PAP_KIND_RELEASE);
    if (!release || !release->statement.fold)
        return 0;
    const char *dataset = pap_study_entry(study, &release->statement.data)->statement.dataset;
    for (size_t fold = 1; fold <= study->plan->statement.folds; fold++)
        if (!pap_study_predictions(study, dataset, fold))
            return fold;
    return 0;
}

static const char *next_with_data(pap_arena *arena, const pap_study *study)
{
    const size_t fold = fold_awaited(study);
    if (fold)
        return pap_arena_printf(arena,
                                "Fold %zu awaits its predictions: the custodian may `pap release` "
                                "it, and its analyst `pap predict` it",
                                fold);
    if (study->plan->statement.custodian.count)
        return "The custodian may `pap release` the data, and whoever holds them may `pap run`";
    return "An author may `pap run` the same data again, which logs their result";
}

static bool has_unpublished(const pap_study *study)
{
    const pap_entry *result = pap_study_latest(study, PAP_KIND_RESULT);
    return study->embargoed ||
           (result && !pap_study_is_public(study, &result->statement.files[0].hash));
}

const char *pap_study_next(pap_arena *arena, const pap_study *study)
{
    const pap_statement *plan = &study->plan->statement;
    const stage now = stage_of(study);
    if (now == WITHDRAWN)
        return has_unpublished(study)
                   ? "The study is withdrawn, but an author may still `pap publish` it"
                   : "Nobody may add to a withdrawn study; anyone may `pap export` it";
    if (now == DATA_LOGGED)
        return next_with_data(arena, study);
    if (now < DATA_LOGGED && plan->custodian.count)
        return "An author may `pap amend` or `pap assign`; the custodian may `pap seal` the data";
    if (now < DATA_LOGGED)
        return now == REGISTERED ? "An author may `pap amend`, `pap assign`, or `pap run` the data"
                                 : "An author may `pap run` the data once they are in";
    for (size_t i = 0; i < plan->datasets.count; i++)
        if (!pap_study_first_data(study, plan->datasets.items[i]))
            return pap_arena_printf(arena,
                                    "An author or the custodian may `pap run` the dataset %s",
                                    plan->datasets.items[i]);
    if (pap_study_latest(study, PAP_KIND_RESULT)->index < study->plan->index)
        return "An author may `pap run` the data under the amended plan";
    return now == ANALYSED ? "An author may `pap export` the bundle, and `pap publish` the result"
                           : "Anyone who holds the bundle and the data may `pap verify` the study";
}
