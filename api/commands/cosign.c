#include "api/study.h"
#include "study/steps.h"

static pap_status cosign(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_step receipt;
    const pap_status status = pap_cosign(workspace, &receipt, err);
    if (status == PAP_OK)
        pap_step_give(call, workspace, receipt, "your signature");
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, cosign, err);
}

static const pap_flag flags[] = {PAP_FLAG_ATTACH, {0}};

const pap_command pap_command_cosign = {
    .name = "cosign",
    .operands = "STUDY",
    .summary = "Sign a study that names you as an author",
    .about =
        "Your key must be under people.authors in the plan. Once you have signed, you may take "
        "any of an author's steps.",
    .example = "pap cosign 1a2b3c4d",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
