#include "study/history/timeline.h"

#include "study/plan/changes.h"

static const char *of_dataset(pap_arena *arena, const pap_data *data)
{
    const char *name =
        data->dataset ? pap_arena_printf(arena, "the dataset \"%s\"", data->dataset) : "the data";
    return data->number > 1 ? pap_arena_printf(arena, "version %zu of %s", data->number, name)
                            : name;
}

static const char *version_words(pap_arena *arena, const pap_version *version)
{
    const pap_statement *statement = &version->entry->statement;
    return pap_arena_printf(
        arena, "%s%s%s%s",
        version->number == 1
            ? "Committed the plan"
            : pap_arena_printf(arena, "Amended the plan to version %zu", version->number),
        pap_statement_file(statement, PAP_HOLDS_PLAN)->salted ? ", under embargo" : "",
        statement->until ? " until " : "", statement->until ? statement->until : "");
}

static const char *roster_words(pap_arena *arena, const pap_history *history,
                                const pap_entry *entry)
{
    const pap_roster *roster = history->rosters;
    while (roster->entry != entry)
        roster++;
    return pap_arena_printf(arena, "Logged a %sroster%s, for which the registry drew treatment",
                            roster == history->rosters ? "" : "further ",
                            roster->table
                                ? pap_arena_printf(arena, " of %zu %s", roster->table->rows,
                                                   roster->of_clusters ? "clusters" : "units")
                                : "");
}

static const char *data_words(pap_arena *arena, const pap_data *data)
{
    return pap_arena_printf(
        arena, "%s %s%s", data->entry->statement.sealed ? "Sealed" : "Logged",
        of_dataset(arena, data),
        data->manifest
            ? pap_arena_printf(arena, " (%zu rows)", pap_json_count(data->manifest, "rows"))
            : "");
}

static const char *deed(pap_arena *arena, const pap_history *history, const pap_entry *entry)
{
    const pap_statement *statement = &entry->statement;
    const pap_version *version = pap_history_version_at(history, entry);
    const pap_data *data = pap_history_data(history, &statement->data);
    switch (statement->kind) {
    case PAP_KIND_ROSTER:
        return roster_words(arena, history, entry);
    case PAP_KIND_DATA:
        return data_words(arena, pap_history_data(history, &entry->id));
    case PAP_KIND_RESULT:
        return pap_arena_printf(arena, "Logged the result for %s, under version %zu of the plan",
                                of_dataset(arena, data), version->number);
    case PAP_KIND_RELEASE:
        return pap_arena_printf(
            arena, "Released %s to %s, %s", of_dataset(arena, data),
            pap_public_key_text(&statement->recipient).text,
            statement->fold
                ? pap_arena_printf(arena, "without the outcomes of fold %zu", statement->fold)
                : "with every outcome");
    case PAP_KIND_PREDICTIONS:
        return pap_arena_printf(arena, "Logged predictions for fold %zu of %s", statement->fold,
                                of_dataset(arena, data));
    case PAP_KIND_PUBLISH:
        return pap_arena_printf(arena, "Published %zu private file%s of plans or results",
                                statement->file_count, statement->file_count == 1 ? "" : "s");
    case PAP_KIND_WITHDRAWAL:
        return "Withdrew the study";
    case PAP_KIND_COSIGN:
        return "Cosigned the study";
    default:
        return version_words(arena, version);
    }
}

static const char *who_signed(const pap_entry *entry)
{
    const pap_kind kind = entry->statement.kind;
    if (kind == PAP_KIND_PREDICTIONS)
        return "analyst";
    if (kind == PAP_KIND_COSIGN || kind == PAP_KIND_PLAN || (entry->capacities & PAP_AS_AUTHOR))
        return "author";
    return entry->capacities & PAP_AS_CUSTODIAN ? "custodian" : "analyst";
}

const pap_event *pap_timeline(pap_arena *arena, const pap_history *history)
{
    const pap_entries *entries = &history->study->entries;
    pap_event *events = PAP_NEW(arena, pap_event, entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        const pap_entry *entry = entries->items[i];
        const char *reason = entry->statement.reason, *what = deed(arena, history, entry);
        events[i] =
            (pap_event){.entry = entry,
                        .who = who_signed(entry),
                        .what = reason ? pap_arena_printf(arena, "%s: \"%s\".", what, reason)
                                       : pap_arena_printf(arena, "%s.", what)};
        const pap_version *version = pap_history_version_at(history, entry);
        if (entry->statement.kind == PAP_KIND_AMENDMENT && version->plan && version[-1].plan)
            events[i].changes = pap_plan_changes(arena, version[-1].plan, version->plan);
    }
    return events;
}

json_t *pap_timeline_json(const pap_history *history)
{
    pap_arena arena = {0};
    const pap_event *events = pap_timeline(&arena, history);
    json_t *list = json_array();
    for (const pap_event *event = events; event < events + history->study->entries.count; event++) {
        const pap_entry *entry = event->entry;
        json_array_append_new(
            list, json_pack("{ss sI ss ss ss ss ss* so*}", "kind", pap_kinds[entry->statement.kind],
                            "index", (json_int_t)entry->index, "time", entry->time.text, "key",
                            pap_public_key_text(&entry->statement.key).text, "who", event->who,
                            "what", event->what, "reason", entry->statement.reason, "changes",
                            event->changes.count ? pap_texts_json(&event->changes) : NULL));
    }
    pap_arena_free(&arena);
    return list;
}
