#include "study/custodian/release.h"
#include "api/study.h"
#include "report/terminal/print.h"

static void give(pap_call *call, const pap_study_data *study_data, pap_step receipt, size_t held)
{
    const char *path = pap_call_text(call, "output");
    const size_t fold = receipt.entry->statement.fold,
                 rows = study_data->inputs->frame->table->rows - study_data->inputs->absent;
    if (call->json) {
        json_t *json = pap_step_json(receipt.entry);
        json_object_update_new(
            json, json_pack("{sI sI}", "rows", (json_int_t)rows, "held_back", (json_int_t)held));
        pap_call_answer(call, json);
        return;
    }
    pap_step_print(receipt, "this release");
    if (fold)
        pap_print_folded("",
                         "Wrote %zu rows to %s, without the outcomes and treatment of the %zu in "
                         "fold %zu.",
                         rows, path, held, fold);
    else
        pap_print_folded("", "Wrote %zu rows to %s, with every outcome.", rows, path);
    pap_print_next("send it to the recipient, who alone can run pap open %s -o data.csv", path);
}

static pap_status release(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_study_data study_data = pap_call_study_data(call, PAP_TO_RELEASE);
    pap_handover handover = {.output = pap_call_text(call, "output")};
    pap_step receipt;
    size_t held = 0;
    pap_status status = pap_call_count(call, "fold", 1, PAP_MAX_FOLDS, &handover.fold, err);
    if (status == PAP_OK)
        status = pap_public_key_read(pap_call_text(call, "to"), &handover.recipient, err);
    if (status == PAP_OK)
        status = pap_custody_read(workspace, &study_data, err);
    if (status == PAP_OK)
        status = pap_release_data(workspace, &study_data, &handover, &receipt, &held, err);
    if (status == PAP_OK)
        give(call, &study_data, receipt, held);
    pap_study_data_free(&study_data);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, release, err);
}

static const pap_flag flags[] = {
    {"to", "KEY", "the recipient's public key, or their .pub file", .required = true},
    {"fold", "K",
     .help = "hold back this fold's outcomes and treatment, for an analyst to predict"},
    PAP_FLAG_OUTPUT("the encrypted data", PAP_WRITES_RELEASE),
    PAP_FLAG_DATASET,
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_release = {
    .name = "release",
    .operands = "STUDY DATA...",
    .summary = "As custodian, hand sealed data to an author or analyst",
    .about = "Logs who is given what, then encrypts the plan's columns and each unit's fold to one "
             "key. Without --fold, everything is handed over.",
    .example = "pap release 1a2b3c4d data.csv --to author.pub -o data.sealed\n"
               "pap release 1a2b3c4d data.csv --fold 1 --to analyst.pub -o fold1.sealed",
    .audience = PAP_FOR_CUSTODY,
    .flags = flags,
    .run = run};
