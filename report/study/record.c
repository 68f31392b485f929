#include "report/study/record.h"

#include <inttypes.h>

#include "study/history/timeline.h"

static const char *time_words(pap_arena *arena, const pap_entry *entry)
{
    return pap_arena_printf(arena, "%.10s %.5s UTC", entry->time.text,
                            entry->time.text + sizeof "2027-01-31");
}

const char *pap_version_words(pap_arena *arena, const pap_history *history,
                              const pap_version *version)
{
    return pap_arena_printf(arena, "version %zu of %zu", version->number, history->version_count);
}

void pap_record_facts(const pap_history *history, const pap_version *version,
                      pap_document *document)
{
    pap_arena *arena = &document->arena;
    pap_document_fact(document, "Study", "%s", pap_digest_hex(&history->study->id).text)->code =
        true;
    pap_document_fact(document, "Registered", "%s", time_words(arena, history->versions->entry));
    if (history->version_count > 1)
        pap_document_fact(document, "Plan", "This is %s, logged on %s",
                          pap_version_words(arena, history, version),
                          time_words(arena, version->entry));
    else
        pap_document_fact(document, "Plan", "This is version 1, which has not been amended");
}

static const char *sentences(pap_arena *arena, const pap_names *changes)
{
    pap_buffer text = {0};
    for (size_t i = 0; i < changes->count; i++)
        pap_buffer_item(&text, "; ", "%s", changes->items[i]);
    const char *words = changes->count ? pap_arena_printf(arena, "It %s.", text.data) : NULL;
    pap_buffer_free(&text);
    return words;
}

void pap_record_timeline(const pap_history *history, bool anonymous, pap_document *document)
{
    pap_arena *arena = &document->arena;
    const pap_event *events = pap_timeline(arena, history);
    for (size_t i = 0; i < history->study->entries.count; i++) {
        const pap_event *event = &events[i];
        if (anonymous) {
            pap_document_fact(document, pap_arena_printf(arena, "Step %zu", i + 1), "%s, by the %s",
                              pap_kinds[event->entry->statement.kind], event->who);
            continue;
        }
        const char *changes = sentences(arena, &event->changes);
        pap_document_fact(document, time_words(arena, event->entry), "%s", event->what)->aside =
            pap_arena_printf(arena, "%s%sEntry %" PRIu64 ", by the %s.", changes ? changes : "",
                             changes ? " " : "", event->entry->index, event->who);
    }
}

static const char *stage_words(const pap_history *history, const pap_entry *entry)
{
    if (history->data_count && history->data->entry->index < entry->index)
        return "after data were logged";
    if (history->roster_count && history->rosters->entry->index < entry->index)
        return "after treatment was drawn, and before any data were logged";
    return "before any data were logged";
}

pap_names pap_record_departures(pap_arena *arena, const pap_history *history)
{
    const pap_event *events = pap_timeline(arena, history);
    pap_names departures = {0};
    for (const pap_event *event = events; event < events + history->study->entries.count; event++) {
        const pap_entry *entry = event->entry;
        const pap_kind kind = entry->statement.kind;
        const bool corrects =
            kind == PAP_KIND_DATA && pap_history_data(history, &entry->id)->number > 1;
        if (kind != PAP_KIND_AMENDMENT && kind != PAP_KIND_WITHDRAWAL && !corrects)
            continue;
        const char *changes = sentences(arena, &event->changes);
        pap_names_add(arena, &departures,
                      pap_arena_printf(arena, "On %.10s%s%s: %s%s%s", entry->time.text,
                                       corrects ? "" : ", ",
                                       corrects ? "" : stage_words(history, entry), event->what,
                                       changes ? " " : "", changes ? changes : ""));
    }
    return departures;
}

const char *pap_record_changed(pap_arena *arena, const pap_history *history)
{
    bool corrected = false;
    for (size_t i = 0; i < history->data_count; i++)
        corrected |= history->data[i].number > 1;
    pap_buffer text = {0};
    if (history->study->withdrawal)
        pap_buffer_item(&text, " ", "The study was withdrawn.");
    if (history->version_count > 1)
        pap_buffer_item(&text, " ", "The plan was %samended %s.",
                        history->version_count > 2 ? "last " : "",
                        stage_words(history, pap_history_latest(history)->entry));
    if (corrected)
        pap_buffer_item(&text, " ", "The data were changed after they were first logged.");
    const char *words = text.size ? pap_arena_printf(arena, "%s", text.data) : NULL;
    pap_buffer_free(&text);
    return words;
}
