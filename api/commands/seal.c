#include "api/study.h"
#include "study/custodian/release.h"

static pap_status seal(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_study_data study_data = pap_call_study_data(call, PAP_TO_SEAL);
    pap_step receipt;
    pap_status status = pap_custody_read(workspace, &study_data, err);
    if (status == PAP_OK)
        status = pap_study_data_confirm(call, &study_data, err);
    if (status == PAP_OK)
        status = pap_study_data_log(workspace, &study_data, &receipt, err);
    if (status == PAP_OK)
        pap_step_give(call, workspace, receipt, "these data");
    pap_study_data_free(&study_data);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, seal, err);
}

static const pap_flag flags[] = {PAP_FLAGS_OF_DATA, PAP_FLAG_ATTACH, {0}};

const pap_command pap_command_seal = {
    .name = "seal",
    .operands = "STUDY DATA...",
    .summary = "As custodian, log the data before any author sees them",
    .about = "Logs a hash of the plan's columns, and shows no estimate. Only the key under "
             "people.custodian in the plan may seal.",
    .example = "pap seal 1a2b3c4d data.csv",
    .audience = PAP_FOR_CUSTODY,
    .flags = flags,
    .run = run};
