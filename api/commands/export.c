#include "api/study.h"
#include "base/file.h"
#include "report/terminal/print.h"
#include "study/history/timeline.h"
#include "study/steps.h"

static void print_bundle(pap_call *call, const pap_workspace *workspace, const pap_names *listing)
{
    const char *path = pap_call_text(call, "output");
    pap_print_folded("", "Wrote %s: %zu entr%s of study %s, with their proofs and files.", path,
                     workspace->record.study.entries.count,
                     workspace->record.study.entries.count == 1 ? "y" : "ies",
                     pap_study_prefix(call, workspace));
    if (workspace->record.study.embargoed)
        pap_print_folded("", "It shows the embargoed plan to whoever gets it.");
    if (listing->count)
        pap_print_folded("", "These files in it list units, so guard it as you do the data: %s.",
                         pap_names_join(&call->arena, listing));
    else
        pap_print("No file in it lists units.\n");
    if (pap_call_has(call, "colleague"))
        pap_print_next("your colleague adds --attach %s to their next command", path);
    else if (!workspace->history->result_count)
        pap_study_print_next(call, workspace);
    else
        pap_print_next(
            "send it with the paper. The editor runs\n  pap verify %s --data DATA --claims "
            "CLAIMS --trust %s",
            path, pap_verifier_key_text(pap_client_key(workspace->client)).text);
}

static pap_status write_bundle(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const char *path = pap_call_text(call, "output");
    pap_buffer bundle = {0};
    pap_names listing = {0};
    pap_status status =
        pap_export(workspace, pap_call_has(call, "colleague"), &bundle, &listing, err);
    if (status == PAP_OK)
        status = pap_file_write(path, bundle.data, bundle.size, PAP_FILE_PLAIN, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, json_pack("{ss so sI so}", "study", pap_study_name(call, workspace),
                                        "file", pap_json_string(path), "entries",
                                        (json_int_t)workspace->record.study.entries.count,
                                        "lists_units", pap_texts_json(&listing)));
    else if (status == PAP_OK)
        print_bundle(call, workspace, &listing);
    pap_buffer_free(&bundle);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_read(call, write_bundle, err);
}

static const pap_flag flags[] = {
    PAP_FLAG_OUTPUT("the bundle", PAP_WRITES_BUNDLE),
    {"colleague", .help = "for a colleague's --attach: every private file that you hold"},
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_export = {
    .name = "export",
    .operands = "STUDY",
    .summary = "Write the bundle that a journal verifies",
    .about =
        "A bundle holds the study's entries, the registry's proofs, and the plans, manifests "
        "and results. It does not hold the data. A roster in it shows who was treated, so give "
        "it to no analyst who has a fold to predict.",
    .example = "pap export 1a2b3c4d -o bundle.json",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
