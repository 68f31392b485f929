#include "api/study.h"
#include "report/terminal/print.h"
#include "study/analyst/analyst.h"

static pap_status predict(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_forecast forecast = {.path = call->operands.items[1],
                             .output = pap_call_text(call, "output"),
                             .dataset = pap_call_text(call, "dataset")};
    pap_step receipt;
    size_t rows = 0;
    pap_status status = pap_call_count(call, "fold", 1, PAP_MAX_FOLDS, &forecast.fold, err);
    if (status == PAP_OK)
        status = pap_predict(workspace, &forecast, &receipt, &rows, err);
    if (status != PAP_OK)
        return status;
    if (call->json) {
        json_t *json = pap_step_json(receipt.entry);
        json_object_set_new(json, "rows", json_integer((json_int_t)rows));
        pap_call_answer(call, json);
        return PAP_OK;
    }
    pap_step_print(receipt,
                   pap_arena_printf(&call->arena, "your predictions for the %zu units of fold %zu",
                                    rows, forecast.fold));
    pap_print_next("send %s to the custodian, who runs pap run %s DATA --attach %s",
                   forecast.output, pap_study_prefix(call, workspace), forecast.output);
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_act(call, predict, err);
}

static const pap_flag flags[] = {
    {"fold", "K", "the fold that was held back from you", .required = true},
    PAP_FLAG_OUTPUT("the predictions as logged, for the custodian", PAP_WRITES_PREDICTIONS),
    PAP_FLAG_DATASET,
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_predict = {
    .name = "predict",
    .operands = "STUDY PREDICTIONS",
    .summary = "As analyst, log your predictions for a fold",
    .about =
        "PREDICTIONS is a table of the id and, for each hypothesis with the learner `analysts`, "
        "a column named by the hypothesis's id. Every unit of the fold needs a number; other "
        "rows are ignored. A fold is predicted once.",
    .example = "pap predict 1a2b3c4d predictions.csv --fold 1 -o fold1.predictions",
    .audience = PAP_FOR_CUSTODY,
    .flags = flags,
    .run = run};
