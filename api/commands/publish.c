#include "api/study.h"
#include "report/terminal/print.h"
#include "study/steps.h"

static pap_status publish(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_step receipt;
    pap_names published = {0};
    const pap_status status = pap_publish(workspace, &receipt, &published, err);
    if (status != PAP_OK)
        return status;
    if (!call->json && published.count)
        pap_print_folded("", "Now public: %s.", pap_names_join(&call->arena, &published));
    pap_step_give(call, workspace, receipt, "the publication");
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, publish, err);
}

static const pap_flag flags[] = {PAP_FLAG_ATTACH, {0}};

const pap_command pap_command_publish = {
    .name = "publish",
    .operands = "STUDY",
    .summary = "Make a study's plans and results public",
    .about = "Hands the registry every version of the plan, its documents and every result, which "
             "ends an embargo and cannot be undone. No file that lists units is ever published.",
    .example = "pap publish 1a2b3c4d",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
