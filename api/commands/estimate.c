#include <string.h>

#include "api/outputs.h"
#include "mechanism/analysis/analysis.h"
#include "mechanism/plan/dataset.h"
#include "mechanism/plan/resolver.h"
#include "report/study/preview.h"
#include "report/terminal/print.h"

static pap_status analyse(pap_call *call, const pap_frame *frame, pap_error *err)
{
    const char *text = pap_call_has(call, "seed") ? pap_call_text(call, "seed") : "0";
    const pap_digest seed = pap_sha256(text, strlen(text));
    const pap_analysis analysis = {.frame = frame,
                                   .seed = seed,
                                   .fold_seed = seed,
                                   .services = pap_call_services(call),
                                   .wants_units = pap_call_has(call, "units")};
    pap_result *result = NULL;
    pap_status status = pap_analyse(&analysis, &result, err);
    if (status == PAP_UNPROVEN) /* a script that was not run: here nothing is being proved */
        return PAP_EINPUT;
    if (status != PAP_OK)
        return status;
    (void)pap_preview_warn(frame, false);
    json_t *json = json_pack("{sn sb}", "study", "registered", false);
    json_object_update_new(json, pap_result_json(result));
    status = pap_outputs_give(call, NULL, frame, result, json, err);
    if (status == PAP_OK && !call->json)
        pap_print_next("pap commit %s, before you see the real data", call->operands.items[0]);
    pap_result_free(result);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_plan *plan = NULL;
    pap_dataset data = {0};
    pap_status status = pap_outputs_check(call, err);
    if (status == PAP_OK)
        status = pap_plan_load(call->operands.items[0], &plan, err);
    const pap_names files = pap_call_sources(call);
    if (status == PAP_OK)
        status = pap_saving_check(call, plan, err);
    if (status == PAP_OK)
        status =
            pap_dataset_read(plan, pap_call_text(call, "dataset"), &files, call->pool, &data, err);
    if (status == PAP_OK)
        status = analyse(call, data.frame, err);
    pap_dataset_free(&data);
    pap_plan_free(plan);
    return status;
}

static const pap_flag flags[] = {
    {"seed", "TEXT", .help = "draws folds and learners' random numbers (default: 0)"},
    {"dataset", "NAME", .help = "which of the plan's datasets the file is (default: all of them)"},
    PAP_FLAGS_OF_RESULTS,
    PAP_FLAG_ALLOW_EXEC,
    {0}};

const pap_command pap_command_estimate = {
    .name = "estimate",
    .operands = "PLAN DATA...",
    .summary = "Run a plan on data, with nothing logged",
    .about = "The same analysis as `pap run`, for pilots, simulated data and exploration. The "
             "result is marked unregistered, and no journal can verify it.",
    .example = "pap estimate plan.json pilot.csv\n"
               "pap estimate plan.yaml baseline=bl.dta members=hh.csv --save main=main.csv\n"
               "pap estimate plan.json pilot.dta --table results.tex",
    .audience = PAP_FOR_PLANNING,
    .flags = flags,
    .run = run};
