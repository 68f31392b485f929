#include "api/study.h"
#include "mechanism/plan/resolver.h"
#include "report/terminal/print.h"
#include "study/history/standing.h"
#include "study/plan/amendment.h"
#include "study/plan/changes.h"
#include "study/plan/commit.h"

static void print_amendment(pap_call *call, const pap_workspace *workspace, pap_step receipt)
{
    const pap_history *history = workspace->history;
    const pap_version *version = pap_history_version_at(history, receipt.entry);
    pap_step_print(receipt,
                   pap_arena_printf(&call->arena, "version %zu of the plan", version->number));
    if (version != pap_history_latest(history))
        pap_print_folded("",
                         "Version %zu is in force. To go back to this one, give another reason.",
                         history->version_count);
    if (!receipt.repeated) {
        const pap_names changes = pap_plan_changes(&call->arena, version[-1].plan, version->plan);
        for (size_t i = 0; i < changes.count; i++)
            pap_print_folded("  - ", "%s", changes.items[i]);
        const pap_milestone after = pap_milestone_before(history, receipt.entry);
        if (after != PAP_AFTER_NOTHING)
            pap_print_folded("", "It comes after the %s, and a verdict will say so.",
                             after == PAP_AFTER_DRAW ? "draw" : "data");
        const pap_names lowered = pap_standings_lowered(&call->arena, history, version);
        for (size_t i = 0; i < lowered.count; i++)
            pap_print_folded("", "Now %s.", lowered.items[i]);
    }
    pap_study_print_next(call, workspace);
}

static pap_status amend(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_plan *plan = NULL;
    pap_step receipt;
    pap_status status = pap_plan_load(call->operands.items[1], &plan, err);
    if (status == PAP_OK)
        status = pap_plan_check_fit(plan, err);
    if (status == PAP_OK)
        status = pap_amendment_settle(workspace->history, &plan, err);
    if (status == PAP_OK)
        status = pap_amend(workspace, plan, pap_call_text(call, "reason"), &receipt, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, pap_step_json(receipt.entry));
    else if (status == PAP_OK)
        print_amendment(call, workspace, receipt);
    pap_plan_free(plan);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, amend, err);
}

static const pap_flag flags[] = {
    {"reason", "TEXT", "why the plan changes; it is public, even under embargo", .required = true},
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_amend = {
    .name = "amend",
    .operands = "STUDY PLAN",
    .summary = "Log a new version of a study's plan",
    .about =
        "Every version stays on the record. A hypothesis that changes before any data are "
        "logged stays confirmatory. One that is added or changed after other data, but before "
        "its own, is a follow-up. After its own, one that changes is deviated, and one that is "
        "added is exploratory.",
    .example = "pap amend 1a2b3c4d plan.json --reason \"the baseline survey added income\"",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
