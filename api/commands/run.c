#include "study/run/run.h"
#include "api/outputs.h"
#include "api/study.h"
#include "report/terminal/print.h"
#include "study/history/timeline.h"

static void print_receipts(pap_call *call, const pap_workspace *workspace, const pap_run *job)
{
    const char *study = pap_study_prefix(call, workspace);
    pap_print("\n");
    pap_step_print(job->data, "these data");
    pap_step_print(job->receipt, "this result");
    const pap_logged_result *last =
        &workspace->history->results[workspace->history->result_count - 1];
    const pap_names *datasets = &job->result->plan->datasets;
    for (size_t i = 0; i < datasets->count; i++) {
        bool done = false;
        for (size_t j = 0; j < last->rests_on_count; j++)
            done = done || pap_same_dataset(last->rests_on[j]->dataset, datasets->items[i]);
        if (!done) {
            pap_print_next("pap run %s DATA --dataset %s", study, datasets->items[i]);
            return;
        }
    }
    pap_print_next("pap claims %s -o claims.csv, and pap export %s -o bundle.json", study, study);
}

static pap_status analyse(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_run job = {.study_data = pap_call_study_data(call, PAP_TO_RUN),
                   .wants_units = pap_call_has(call, "units")};
    const pap_plan *plan = pap_history_latest(workspace->history)->plan;
    pap_status status = pap_outputs_check(call, err);
    if (status == PAP_OK && plan)
        status = pap_saving_check(call, plan, err);
    if (status == PAP_OK)
        status = pap_run_prepare(workspace, &job, err);
    if (status == PAP_OK)
        status = pap_study_data_confirm(call, &job.study_data, err);
    if (status == PAP_OK)
        status = pap_run_finish(workspace, &job, err);
    if (status == PAP_OK && pap_outputs_give(call, workspace->history, job.study_data.inputs->frame,
                                             job.result, json_incref(job.json), err) != PAP_OK)
        status = pap_fail_in(err, PAP_ESYSTEM,
                             "the result is logged, and `pap run` gives it again; but ");
    if (status == PAP_OK && !call->json)
        print_receipts(call, workspace, &job);
    pap_run_free(&job);
    return status;
}

static pap_status restore(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    pap_study_data study_data = pap_call_study_data(call, PAP_TO_RUN);
    const size_t held = workspace->record.bundle.files.count;
    const pap_status status = pap_run_restore(workspace, &study_data, err);
    const size_t restored = workspace->record.bundle.files.count - held;
    const pap_names lacks = pap_record_lacks(&call->arena, &workspace->record);
    pap_study_data_free(&study_data);
    if (status != PAP_OK)
        return status;
    if (!restored && lacks.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s gives none of the files that are lost: %.900s. It takes the key that "
                        "logged them, the file byte for byte, and the earlier steps first",
                        pap_names_join(&call->arena, &study_data.files),
                        pap_names_join(&call->arena, &lacks));
    if (call->json) {
        pap_call_answer(call, json_pack("{sI so}", "restored", (json_int_t)restored, "lacks",
                                        pap_texts_json(&lacks)));
        return PAP_OK;
    }
    pap_print_folded("", "Private files made again: %zu. Still lost: %s.", restored,
                     lacks.count ? pap_names_join(&call->arena, &lacks) : "none");
    pap_study_print_next(call, workspace);
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    if (!pap_call_has(call, "restore"))
        return pap_study_act(call, analyse, err);
    if (pap_call_has(call, "units") || pap_call_has(call, "table"))
        return pap_fail(err, PAP_EINPUT,
                        "--restore shows no result. Leave out --units and --table");
    return pap_study_act(call, restore, err);
}

static const pap_flag flags[] = {
    PAP_FLAGS_OF_DATA,
    PAP_FLAGS_OF_RESULTS,
    PAP_FLAG_ATTACH,
    PAP_FLAG_ALLOW_EXEC,
    {"restore", .help = "log nothing: only make lost private files again from DATA"},
    {0}};

const pap_command pap_command_run = {
    .name = "run",
    .operands = "STUDY DATA...",
    .summary = "Log the data, run the plan on them, and log the result",
    .about =
        "The first data logged are the ones that count, so try the file with `pap check PLAN "
        "--data DATA` first. The same content gives the logged result again, and finishes a "
        "run that was interrupted. Other content needs --reason, and keeps the first seeds and "
        "folds. The registry sees only hashes of the data and the result.",
    .example = "pap run 1a2b3c4d data.csv\n"
               "pap run 1a2b3c4d baseline=bl.dta members=hh.csv\n"
               "pap run 1a2b3c4d endline.dta --dataset endline --table results.tex\n"
               "pap run 1a2b3c4d mended.csv --reason \"two ids were swapped\"",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
