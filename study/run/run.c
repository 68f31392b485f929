#include "study/run/run.h"

#include <inttypes.h>

/* Fills in what a result that follows the first `earlier` rests on, which must be at hand. */
static pap_status carry(pap_workspace *workspace, size_t earlier, pap_logged_result *wanted,
                        pap_error *err)
{
    const pap_logged_result *results = workspace->history->results;
    pap_history_carry(workspace->history, earlier, &workspace->arena, wanted);
    return wanted->rests_on_count > 1 && !results[earlier - 1].json
               ? pap_workspace_lacks(workspace, results[earlier - 1].entry, PAP_HOLDS_RESULT, err)
               : PAP_OK;
}

static pap_status compute(pap_workspace *workspace, pap_logged_result wanted, size_t earlier,
                          pap_inputs *inputs, pap_result **out, pap_error *err)
{
    if (carry(workspace, earlier, &wanted, err) != PAP_OK)
        return PAP_EINPUT;
    pap_result *carried = pap_result_carried(workspace->history, earlier, &wanted);
    inputs->analysis.carried = carried;
    pap_status status = pap_inputs_check_ready(inputs, err);
    if (status == PAP_OK)
        status = pap_inputs_analyse(inputs, out, err);
    inputs->analysis.carried = NULL;
    pap_result_free(carried);
    return status;
}

static void draft_result(const pap_workspace *workspace, const pap_result *result, pap_draft *draft)
{
    json_t *json = pap_logged_json(workspace->history, result);
    pap_buffer text = {0};
    pap_json_write(json, PAP_JSON_COMPACT, &text);
    pap_draft_add(draft, PAP_HOLDS_RESULT, workspace->key, text.data, text.size);
    pap_buffer_free(&text);
    json_decref(json);
}

/* Makes a lost result again, if this key logged it for this file. */
static pap_status rebuild(pap_workspace *workspace, const pap_study_data *study_data, size_t index,
                          pap_error *err)
{
    const pap_logged_result *lost = &workspace->history->results[index];
    if (lost->json || !lost->data->manifest ||
        !pap_same_dataset(lost->data->dataset, study_data->dataset) ||
        !pap_public_key_equal(&lost->entry->statement.key, &workspace->key->public_key))
        return PAP_OK;
    const pap_plan *plan = lost->version->plan;
    pap_study_data then = {.files = study_data->files,
                           .dataset = study_data->dataset,
                           .services = study_data->services,
                           .logged = lost->data->manifest};
    pap_result *result = NULL;
    pap_draft draft = {0};
    if (pap_study_data_load(plan, &then, err) == PAP_OK &&
        pap_study_data_is(workspace, &then, plan, lost->data) &&
        pap_inputs_build(workspace->history, lost->version, lost->data, then.sources,
                         &then.services, &then.inputs, err) == PAP_OK &&
        compute(workspace, *lost, index, then.inputs, &result, err) == PAP_OK)
        draft_result(workspace, result, &draft);
    const pap_status status = pap_workspace_restore(workspace, &draft.files, err);
    pap_draft_free(&draft);
    pap_result_free(result);
    pap_study_data_free(&then);
    return status;
}

/* What a new result needs beside its data. */
static pap_status check_ready(pap_workspace *workspace, const pap_study_data *study_data,
                              pap_error *err)
{
    const pap_history *history = workspace->history;
    pap_logged_result wanted = {.version = pap_history_latest(history), .data = study_data->data};
    pap_status status = pap_workspace_lets(workspace, PAP_KIND_RESULT, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_PREDICTIONS), err);
    if (status == PAP_OK)
        status = carry(workspace, history->result_count, &wanted, err);
    return status == PAP_OK ? pap_inputs_check_ready(study_data->inputs, err) : status;
}

pap_status pap_run_restore(pap_workspace *workspace, pap_study_data *study_data, pap_error *err)
{
    pap_status status = pap_study_data_rebuild(workspace, study_data, err);
    for (size_t i = 0; status == PAP_OK && i < workspace->history->result_count; i++)
        status = rebuild(workspace, study_data, i, err);
    return status;
}

pap_status pap_run_prepare(pap_workspace *workspace, pap_run *run, pap_error *err)
{
    const pap_history *history = workspace->history;
    pap_status status = pap_run_restore(workspace, &run->study_data, err);
    if (status == PAP_OK)
        status = pap_study_data_read(workspace, &run->study_data, err);
    if (status != PAP_OK)
        return status;
    const pap_logged_result *logged =
        pap_history_result(history, pap_history_latest(history), run->study_data.data);
    if (!logged)
        return check_ready(workspace, &run->study_data, err);
    return logged->json ? PAP_OK
                        : pap_workspace_lacks(workspace, logged->entry, PAP_HOLDS_RESULT, err);
}

static pap_status give_result(pap_workspace *workspace, pap_run *run, pap_error *err)
{
    const pap_history *history = workspace->history;
    const pap_logged_result wanted = {.version = pap_history_latest(history),
                                      .data = run->study_data.data};
    const pap_logged_result *logged = pap_history_result(history, wanted.version, wanted.data);
    const size_t index = logged ? (size_t)(logged - history->results) : history->result_count;
    pap_status status = PAP_OK;
    run->study_data.inputs->analysis.wants_units = run->wants_units;
    if (logged && !run->wants_units)
        run->result = pap_result_from_json(wanted.version->plan, logged->json);
    else
        status = compute(workspace, wanted, index, run->study_data.inputs, &run->result, err);
    if (logged) {
        run->receipt = (pap_step){logged->entry, true};
    } else if (status == PAP_OK) {
        pap_draft draft = {.statement = {.kind = PAP_KIND_RESULT, .data = wanted.data->entry->id}};
        draft_result(workspace, run->result, &draft);
        status = pap_workspace_log(workspace, &draft, &run->receipt, err);
        pap_draft_free(&draft);
    }
    if (status == PAP_OK)
        run->json = history->results[index].json;
    return status;
}

pap_status pap_run_finish(pap_workspace *workspace, pap_run *run, pap_error *err)
{
    pap_status status = pap_study_data_log(workspace, &run->study_data, &run->data, err);
    if (status == PAP_OK)
        status = give_result(workspace, run, err);
    if (status == PAP_OK || !run->data.entry || run->data.repeated)
        return status;
    return pap_fail_in(err, status == PAP_EINPUT ? PAP_UNPROVEN : status,
                       "the data are logged as entry %" PRIu64
                       ", with no result yet; `pap run` goes on from there. ",
                       run->data.entry->index);
}

void pap_run_free(pap_run *run)
{
    pap_result_free(run->result);
    pap_study_data_free(&run->study_data);
}
