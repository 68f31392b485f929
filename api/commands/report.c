#include "api/study.h"
#include "base/file.h"
#include "report/document/formats.h"
#include "report/paper/paper.h"
#include "report/terminal/print.h"

/* Finds which of the result's datasets the file is, and leaves its frame in `loaded`. */
static pap_status load(pap_workspace *workspace, const pap_logged_result *logged,
                       pap_study_data *loaded, pap_error *err)
{
    const pap_study_data blank = *loaded;
    const pap_plan *plan = logged->version->plan;
    size_t unread = 0;
    pap_status status = PAP_OK;
    for (size_t i = 0; i < logged->rests_on_count; i++) {
        const pap_data *data = logged->rests_on[i];
        if (!data->manifest)
            return pap_workspace_lacks(workspace, data->entry, PAP_HOLDS_MANIFEST, err);
        loaded->dataset = data->dataset;
        loaded->logged = data->manifest;
        status = pap_study_data_load(plan, loaded, err);
        unread += status != PAP_OK;
        if (status == PAP_OK && pap_study_data_is(workspace, loaded, plan, data))
            return pap_inputs_build(workspace->history, logged->version, data, loaded->sources,
                                    &loaded->services, &loaded->inputs, err);
        pap_study_data_free(loaded);
        *loaded = blank;
    }
    if (unread == logged->rests_on_count)
        return status;
    return pap_fail_at(
        err, PAP_EINPUT, PAP_AT(.file = *loaded->files.items),
        "%s is not the data of the latest result. Give the file that `pap run` was last given",
        pap_names_join(&workspace->arena, &loaded->files));
}

static pap_status write_files(pap_call *call, const pap_populated *study, pap_error *err)
{
    const pap_names paths = pap_call_texts(call, "output");
    pap_document document = pap_populated_document(study);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < paths.count; i++)
        status = pap_document_write(&document, paths.items[i], err);
    pap_document_free(&document);
    if (status != PAP_OK || !pap_call_has(call, "macros"))
        return status;
    pap_buffer macros = {0};
    pap_populated_macros(study, &macros);
    return pap_file_write_buffer(pap_call_text(call, "macros"), &macros, PAP_FILE_PLAIN, err);
}

static void give(pap_call *call, const pap_workspace *workspace)
{
    const pap_names reports = pap_call_texts(call, "output");
    pap_names files = {0};
    for (size_t i = 0; i < reports.count; i++)
        pap_names_add(&call->arena, &files, reports.items[i]);
    pap_names_add(&call->arena, &files, pap_call_text(call, "macros"));
    if (call->json) {
        pap_call_answer(call, json_pack("{ss so}", "study", pap_study_name(call, workspace),
                                        "files", pap_texts_json(&files)));
        return;
    }
    pap_print_folded("", "Wrote the latest result to %s.", pap_names_join(&call->arena, &files));
    if (reports.count && !pap_call_has(call, "data"))
        pap_print_next("add --data FILE, for balance and attrition by arm");
    else
        pap_print_next("once the paper is written, pap verify %s --data DATA --paper PAPER",
                       pap_study_prefix(call, workspace));
}

static pap_status write_latest(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const pap_logged_result *logged;
    pap_status status = pap_study_latest_result(call, workspace, &logged, err);
    if (status != PAP_OK)
        return status;
    /* Each file is a dataset or, in a plan with tables, all are the sources of one. */
    pap_names paths = pap_call_texts(call, "data");
    const size_t each = pap_plan_has_tables(logged->version->plan) && paths.count ? paths.count : 1;
    paths.count /= each;
    pap_study_data *loaded = PAP_NEW(&call->arena, pap_study_data, paths.count);
    const pap_description **samples = PAP_NEW(&call->arena, const pap_description *, paths.count);
    pap_result *result = pap_result_from_json(logged->version->plan, logged->json);
    for (size_t i = 0; status == PAP_OK && i < paths.count; i++) {
        loaded[i] =
            (pap_study_data){.files = {&paths.items[i], each, each}, .services.pool = call->pool};
        status = load(workspace, logged, &loaded[i], err);
        if (status == PAP_OK && loaded[i].inputs)
            samples[i] = pap_describe_sample(&call->arena, loaded[i].inputs->frame);
    }
    if (status == PAP_OK)
        status = write_files(
            call, &(pap_populated){workspace->history, logged, result, samples, paths.count}, err);
    if (status == PAP_OK)
        give(call, workspace);
    for (size_t i = 0; i < paths.count; i++)
        pap_study_data_free(&loaded[i]);
    pap_result_free(result);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const pap_names paths = pap_call_texts(call, "output");
    if (!paths.count && !pap_call_has(call, "macros"))
        return pap_fail(err, PAP_EINPUT,
                        "there is nothing to write. Give -o FILE, --macros FILE or both");
    for (size_t i = 0; i < paths.count; i++)
        if (pap_document_check_path(paths.items[i], err) != PAP_OK)
            return PAP_EINPUT;
    const pap_status status = pap_call_check_output(call, "macros", err);
    return status == PAP_OK ? pap_study_read(call, write_latest, err) : status;
}

static const pap_flag flags[] = {
    {"output", "FILE", .letter = 'o', .repeats = true, .writes = PAP_WRITES_DOCUMENT,
     .help = "the report, as .tex, .docx, .html or .md"},
    {"data", "FILE", .repeats = true,
     .help = "the data that were run, for balance and attrition by arm; once for each dataset"},
    {"macros", "FILE", .writes = PAP_WRITES_DOCUMENT,
     .help = "LaTeX that defines \\pap{ID}{FIELD}, for numbers in running text"},
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_report = {
    .name = "report",
    .operands = "STUDY",
    .summary = "Write the latest result as a paper's tables",
    .about =
        "Writes the populated plan: the flow of units, balance, attrition, a table for each test "
        "as journals print it, and every departure from the plan.",
    .example = "pap report 1a2b3c4d --data trial.dta -o results.tex --macros numbers.tex",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
