#include <inttypes.h>

#include "api/outputs.h"
#include "api/study.h"
#include "report/document/formats.h"
#include "report/plan/plan_page.h"
#include "report/terminal/print.h"
#include "study/history/timeline.h"

static json_t *study_json(pap_call *call, const pap_workspace *workspace)
{
    const pap_study *study = &workspace->record.study;
    const pap_plan *plan = pap_history_latest(workspace->history)->plan;
    const pap_names lacks = pap_record_lacks(&call->arena, &workspace->record);
    return json_pack("{ss ss? ss sb so sO? so ss}", "study", pap_study_name(call, workspace),
                     "title", plan ? plan->title : NULL, "stage", pap_study_stage(study),
                     "embargoed", study->embargoed, "entries",
                     pap_timeline_json(workspace->history), "plan", plan ? plan->json : NULL,
                     "lacks", pap_texts_json(&lacks), "next", pap_study_next(&call->arena, study));
}

static void print_study(pap_call *call, const pap_workspace *workspace)
{
    const pap_study *study = &workspace->record.study;
    const pap_plan *plan = pap_history_latest(workspace->history)->plan;
    pap_print_toned(PAP_TONE_BOLD, plan ? plan->title : "A plan under embargo");
    pap_print("\nStudy     %s\nRegistry  %s\nStage     %s%s\n\n", pap_study_name(call, workspace),
              pap_client_key(workspace->client)->name, pap_study_stage(study),
              study->embargoed ? ", under embargo" : "");
    const pap_event *events = pap_timeline(&call->arena, workspace->history);
    const int width = events[study->entries.count - 1].entry->index > 99999 ? 10 : 5;
    pap_print("%*s  %-16s  %-9s  %s\n", width, "entry", "time (UTC)", "by", "what");
    for (const pap_event *event = events; event < events + study->entries.count; event++) {
        const char *time = event->entry->time.text;
        pap_print_folded(pap_arena_printf(&call->arena, "%*" PRIu64 "  %.10s %.5s  %-9s  ", width,
                                          event->entry->index, time, time + 11, event->who),
                         "%s", event->what);
    }
    const pap_names lacks = pap_record_lacks(&call->arena, &workspace->record);
    if (lacks.count) {
        pap_print("\n");
        pap_print_folded("", "Private, and not in this PAP_HOME: %s.",
                         pap_names_join(&call->arena, &lacks));
    }
    pap_study_print_next(call, workspace);
}

static pap_status write_page(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const pap_version *version = pap_history_latest(workspace->history);
    if (!version->plan)
        return pap_workspace_lacks(workspace, version->entry, PAP_HOLDS_PLAN, err);
    if (pap_call_check_page(call, err) != PAP_OK)
        return PAP_EINPUT;
    pap_document page = pap_plan_document(version->plan, workspace->history, NULL, 0);
    const pap_status status = pap_page_write(&page, pap_call_text(call, "html"), err);
    pap_document_free(&page);
    return status;
}

static pap_status show(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const pap_status status =
        pap_call_has(call, "html") ? write_page(call, workspace, err) : PAP_OK;
    if (status != PAP_OK)
        return status;
    if (call->json)
        pap_call_answer(call, study_json(call, workspace));
    else
        print_study(call, workspace);
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_read(call, show, err);
}

static const pap_flag flags[] = {
    {"html", "FILE",
     .help = "write the plan in force as a page, with the study's id, to attach to a registration"},
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_show = {
    .name = "show",
    .operands = "STUDY",
    .summary = "Show a study's timeline and its next step",
    .about = "With --json it also gives the plan in force, with every default written in.",
    .example = "pap show 1a2b3c4d",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
