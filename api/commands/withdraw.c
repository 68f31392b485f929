#include "api/study.h"
#include "study/steps.h"

static pap_status withdraw(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_step receipt;
    const pap_status status = pap_withdraw(workspace, pap_call_text(call, "reason"), &receipt, err);
    if (status == PAP_OK)
        pap_step_give(call, workspace, receipt, "the withdrawal");
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, withdraw, err);
}

static const pap_flag flags[] = {
    {"reason", "TEXT", "why the study stops; it is public", .required = true}, {0}};

const pap_command pap_command_withdraw = {
    .name = "withdraw",
    .operands = "STUDY",
    .summary = "Stop a study, with a reason",
    .about = "Its entries stay in the log, and the only step left is `pap publish`.",
    .example = "pap withdraw 1a2b3c4d --reason \"the funding ended\"",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
