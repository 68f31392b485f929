#include "api/study.h"
#include "report/terminal/print.h"
#include "study/analyst/analyst.h"
#include "study/analyst/predictions.h"

static void give(pap_call *call, const pap_workspace *workspace, const pap_entry *release,
                 const pap_names *written)
{
    const char *path = "";
    for (size_t i = 0; i < written->count; i++)
        path = pap_arena_printf(&call->arena, "%s%s%s", path, i ? " " : "", written->items[i]);
    const char *study = pap_study_prefix(call, workspace);
    const char *dataset = pap_history_data(workspace->history, &release->statement.data)->dataset;
    const pap_plan *plan = pap_history_latest(workspace->history)->plan;
    const size_t fold = release->statement.fold;
    if (call->json) {
        json_t *json = pap_step_json(release);
        json_object_update_new(json, json_pack("{so ss? so?}", "files", pap_texts_json(written),
                                               "dataset", dataset, "fold",
                                               fold ? json_integer((json_int_t)fold) : NULL));
        pap_call_answer(call, json);
        return;
    }
    pap_print_folded("", "Wrote %s, as the custodian of study %s released it on %.10s.", path,
                     study, release->time.text);
    if (!fold) {
        pap_print_next("pap run %s %s%s%s", study, path, dataset ? " --dataset " : "",
                       dataset ? dataset : "");
        return;
    }
    if (plan) {
        const pap_names ids = pap_predicted_hypotheses(&call->arena, plan, dataset);
        pap_print_folded("",
                         "Fold %zu has no outcomes or treatment. Predict its outcomes by any "
                         "means, as a CSV with the columns: %s, %s.",
                         fold, plan->id, pap_names_join(&call->arena, &ids));
    }
    pap_print_next("pap predict %s CSV --fold %zu -o fold%zu.predictions", study, fold, fold);
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    pap_workspace workspace = {0};
    pap_release_file *release_file = NULL;
    const pap_entry *release = NULL;
    pap_names written = {0};
    pap_status status = pap_call_check_output(call, "output", err);
    if (status == PAP_OK)
        status = pap_session_key(&session, err);
    if (status == PAP_OK)
        status = pap_release_file_open(session.key, call->operands.items[0], &release_file, err);
    if (status == PAP_OK)
        status = pap_session_workspace(
            &session, pap_digest_hex(&pap_release_file_labelled(release_file)->study).text,
            &workspace, err);
    if (status == PAP_OK)
        status = pap_release_open(&workspace, release_file, pap_call_text(call, "output"), &release,
                                  &written, err);
    if (status == PAP_OK)
        give(call, &workspace, release, &written);
    pap_release_file_free(release_file);
    pap_workspace_close(&workspace);
    pap_session_close(&session);
    return status;
}

static const pap_flag flags[] = {PAP_FLAG_OUTPUT("the data, as CSV", PAP_WRITES_DATA), {0}};

const pap_command pap_command_open = {
    .name = "open",
    .operands = "RELEASE",
    .summary = "Decrypt data that a custodian released to you",
    .about = "Checks the file against the study's log and the custodian's signature, and keeps the "
             "private files that came with it in PAP_HOME. A plan with tables gets a file for each "
             "source: data-SOURCE.csv for -o data.csv.",
    .example = "pap open fold1.sealed -o training.csv",
    .audience = PAP_FOR_CUSTODY,
    .flags = flags,
    .run = run};
