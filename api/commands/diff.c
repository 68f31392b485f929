#include "api/study.h"
#include "report/terminal/print.h"
#include "study/history/standing.h"
#include "study/history/timeline.h"
#include "study/plan/changes.h"

static json_t *change_json(pap_call *call, const pap_history *history, const pap_version *version)
{
    const pap_entry *entry = version->entry;
    static const char *const steps[] = {
        [PAP_AFTER_DRAW] = "draw", [PAP_AFTER_DATA] = "data", [PAP_AFTER_RELEASE] = "data"};
    json_t *words = json_null();
    pap_names lowered = {0};
    if (version->plan && version[-1].plan) {
        const pap_names changes = pap_plan_changes(&call->arena, version[-1].plan, version->plan);
        words = pap_texts_json(&changes);
        lowered = pap_standings_lowered(&call->arena, history, version);
    }
    return json_pack("{sI sI ss ss ss? so so}", "version", (json_int_t)version->number, "index",
                     (json_int_t)entry->index, "time", entry->time.text, "reason",
                     entry->statement.reason, "after", steps[pap_milestone_before(history, entry)],
                     "changes", words, "standings", pap_texts_json(&lowered));
}

static void print_change(const json_t *change)
{
    const json_t *words = json_object_get(change, "changes");
    const char *after = pap_json_text(change, "after");
    pap_print_folded("", "Version %zu, on %.10s, %s the %s: \"%s\"",
                     pap_json_count(change, "version"), pap_json_text(change, "time"),
                     after ? "after" : "before", after ? after : "data",
                     pap_json_text(change, "reason"));
    for (size_t i = 0; i < json_array_size(words); i++)
        pap_print_folded("  - ", "%s", json_string_value(json_array_get(words, i)));
    const json_t *lowered = json_object_get(change, "standings");
    for (size_t i = 0; i < json_array_size(lowered); i++)
        pap_print_folded("  ", "Now %s.", json_string_value(json_array_get(lowered, i)));
    if (json_is_null(words))
        pap_print("  The changes are under embargo.\n");
}

static pap_status diff(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    (void)err;
    const pap_history *history = workspace->history;
    json_t *changes = json_array();
    for (size_t i = 1; i < history->version_count; i++)
        json_array_append_new(changes, change_json(call, history, &history->versions[i]));
    if (call->json) {
        pap_call_answer(call, json_pack("{ss so}", "study", pap_study_name(call, workspace),
                                        "changes", changes));
        return PAP_OK;
    }
    if (!json_array_size(changes))
        pap_print("The plan has not been amended.\n");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        pap_print("%s", i ? "\n" : "");
        print_change(json_array_get(changes, i));
    }
    json_decref(changes);
    pap_study_print_next(call, workspace);
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_read(call, diff, err);
}

static const pap_flag flags[] = {PAP_FLAG_ATTACH, {0}};

const pap_command pap_command_diff = {.name = "diff",
                                      .operands = "STUDY",
                                      .summary = "Say what each amendment changed, when and why",
                                      .example = "pap diff 1a2b3c4d",
                                      .audience = PAP_FOR_STUDIES,
                                      .flags = flags,
                                      .run = run};
