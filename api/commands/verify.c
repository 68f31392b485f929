#include "api/journal.h"
#include "api/outputs.h"
#include "base/file.h"
#include "report/document/formats.h"
#include "report/terminal/print.h"
#include "report/verdict/batch.h"
#include "report/verdict/verdict.h"
#include "study/workspace.h"

static pap_status check_usage(pap_call *call, pap_error *err)
{
    const bool batch = pap_call_has(call, "batch");
    if (batch == (call->operands.count > 0))
        return pap_fail(err, PAP_EINPUT, "name one bundle or study, or give --batch TABLE");
    for (const char *const *flag =
             batch ? PAP_CHOICES("data", "paper", "claims", "html", "sign", "anonymous")
                   : PAP_CHOICES("shard", "summary");
         *flag; flag++)
        if (pap_call_has(call, *flag))
            return pap_fail(err, PAP_EINPUT, "--%s goes with %s", *flag,
                            batch ? "one bundle, not with --batch" : "--batch TABLE");
    for (const char *const *flag = PAP_CHOICES("sign", "anonymous"); *flag; flag++)
        if (pap_call_has(call, *flag) && !pap_call_has(call, "html"))
            return pap_fail(err, PAP_EINPUT, "--%s is about the report. Add --html FILE", *flag);
    if (pap_call_has(call, "placebo") && !pap_call_has(call, "allow-exec"))
        return pap_fail(err, PAP_EINPUT,
                        "--placebo runs the plan's scripts. Read them, then add --allow-exec");
    return batch ? pap_call_check_output(call, "summary", err) : pap_call_check_page(call, err);
}

/* Someone who holds only a study's public part has no grounds to refute it. */
static pap_status fetch(pap_workspace *workspace, const char *study, pap_error *err)
{
    const pap_status status = pap_workspace_open(workspace, study, err);
    const pap_names lacking =
        status == PAP_OK ? pap_record_lacks(&workspace->arena, &workspace->record) : (pap_names){0};
    if (lacking.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s is private, and you do not hold it. Ask the study's authors for its "
                        "bundle, from `pap export`, and verify that",
                        lacking.items[0]);
    return status;
}

static pap_status write_report(const pap_journal *journal, const pap_record *record,
                               const pap_verdict *verdict, pap_error *err)
{
    pap_call *call = journal->call;
    const char *path = pap_call_text(call, "html");
    pap_buffer page = {0}, signature = {0};
    pap_document report =
        pap_verdict_report(verdict, &record->head, pap_call_has(call, "anonymous"));
    pap_document_page(&report, &page);
    pap_document_free(&report);
    pap_status status = pap_file_write(path, page.data, page.size, PAP_FILE_PLAIN, err);
    if (status == PAP_OK && pap_call_has(call, "sign")) {
        pap_sign(
            journal->session.key, page.data, page.size,
            pap_arena_printf(&call->arena, "pap verdict: %s", pap_verdict_name(verdict->status)),
            &signature);
        status = pap_file_write(pap_arena_printf(&call->arena, "%s.minisig", path), signature.data,
                                signature.size, PAP_FILE_PLAIN, err);
    }
    pap_buffer_free(&signature);
    pap_buffer_free(&page);
    return status;
}

static void print_next(const pap_journal *journal, const pap_verdict *verdict)
{
    const pap_call *call = journal->call;
    const char *page = pap_call_text(call, "html");
    if (verdict->status == PAP_REFUTED)
        pap_print_next("ask the authors about each failed check");
    else if (verdict->checks[PAP_RECORD_TRUST].grade == PAP_CHECK_UNPROVEN)
        pap_print_next("get the registry's key from its registrar, and add --trust KEY");
    else if (!pap_call_has(call, "data"))
        pap_print_next("add --data FILE, to replay the plan");
    else if (!pap_call_has(call, "claims") && !pap_call_has(call, "paper"))
        pap_print_next("add --paper FILE, to check the manuscript");
    else if (pap_call_has(call, "sign"))
        pap_print_next("pass on %s and %s.minisig; `minisign -Vm %s -P %s` checks them", page, page,
                       page, pap_public_key_text(&journal->session.key->public_key).text);
    else if (page)
        pap_print_next("open %s", page);
    else
        pap_print_next("add --html FILE, for a report to keep or pass on");
}

static pap_status verify_one(pap_journal *journal, bool fetches, pap_error *err)
{
    pap_call *call = journal->call;
    const char *name = call->operands.items[0];
    pap_workspace workspace = {
        .client = journal->session.client, .home = journal->session.home, .pool = call->pool};
    pap_submitted paper = {.data = pap_call_texts(call, "data"),
                           .manuscripts = pap_call_texts(call, "paper"),
                           .claims_path = pap_call_text(call, "claims")};
    pap_status status =
        pap_call_has(call, "sign") ? pap_session_key(&journal->session, err) : PAP_OK;
    if (status == PAP_OK)
        status = fetches ? fetch(&workspace, name, err)
                         : pap_bundle_read(name, &workspace.record.bundle, err);
    if (status == PAP_OK)
        status = pap_submitted_judge(&journal->common, &workspace.record, &paper, err);
    if (status == PAP_OK && pap_call_has(call, "html"))
        status = write_report(journal, &workspace.record, paper.verdict, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, pap_verdict_json(paper.verdict));
    } else if (status == PAP_OK) {
        pap_document summary = pap_verdict_summary(paper.verdict);
        summary.unfolded = pap_call_has(call, "all");
        pap_document_print(&summary);
        pap_document_free(&summary);
        print_next(journal, paper.verdict);
    }
    status = status == PAP_OK ? paper.verdict->status : status;
    pap_submitted_free(&paper);
    pap_workspace_close(&workspace);
    return status;
}

static pap_status verify_batch(const pap_journal *journal, pap_error *err)
{
    pap_call *call = journal->call;
    const char *summary = pap_call_text(call, "summary");
    pap_batch_verdicts batch;
    pap_status status = pap_batch_judge(&journal->common, pap_call_text(call, "batch"),
                                        pap_call_text(call, "shard"), &batch, err);
    if (status != PAP_OK)
        return status;
    status = summary ? pap_batch_write(summary, batch.verdicts, err) : PAP_OK;
    if (call->json)
        pap_call_answer(call, json_pack("{sO}", "verdicts", batch.verdicts));
    else
        pap_batch_print(batch.verdicts);
    json_decref(batch.verdicts);
    return status == PAP_OK ? batch.worst : status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_status status = check_usage(call, err);
    if (status != PAP_OK)
        return status;
    const char *name = call->operands.count ? call->operands.items[0] : NULL;
    const bool fetches = name && pap_is_study_name(name) && !pap_file_exists(name);
    pap_journal journal;
    status = pap_journal_open(call, fetches, &journal, err);
    if (status == PAP_OK)
        status = name ? verify_one(&journal, fetches, err) : verify_batch(&journal, err);
    pap_journal_close(&journal);
    return status;
}

static const pap_flag flags[] = {
    {"data", "[SOURCE=]FILE", .repeats = true, .help = "the study's data; once for each file"},
    {"paper", "FILE", .repeats = true,
     .help = "the manuscript, as PDF, Word, LaTeX, HTML or Markdown; once more for each appendix"},
    {"claims", "FILE", .help = "a table of the paper's numbers, typed as printed"},
    {"trust", "KEY", .repeats = true,
     .help = "a registry's verifier key, or a file of them: your word that its registrar is not "
             "the researcher"},
    {"policy", "FILE", .help = "the journal's demands, as JSON"},
    {"all", .help = "also print the checks that pass and the numbers that hold"},
    {"html", "FILE", .help = "write the report as one self-contained page"},
    {"anonymous", .help = "leave names, keys, reasons and times out of that page"},
    {"sign", .help = "sign that page with your key, as FILE.minisig"},
    PAP_FLAG_ALLOW_EXEC,
    {"placebo", "N", .help = "also run script models on N fresh draws of treatment, such as 200"},
    {"batch", "TABLE",
     .help = "verify each row of a table with columns bundle, data, paper and claims"},
    {"shard", "I/N", .help = "take only every Nth row of the batch, from row I"},
    {"summary", "FILE", .help = "write the batch's verdicts as CSV", .writes = PAP_WRITES_VERDICTS},
    {0}};

const pap_command pap_command_verify = {
    .name = "verify",
    .operands = "[BUNDLE|STUDY]",
    .summary = "Check that a paper's numbers are the planned ones",
    .about = "Checks the study's record, replays its plan on the data and compares the paper's "
             "results. A bundle needs no network and no key of your own; with --registry, pap also "
             "asks whether it is still current. Exits 0 if verified, 1 if refuted, 3 if unproven.",
    .example = "pap verify bundle.json --data trial.dta --paper paper.pdf --trust registry.key\n"
               "pap verify --batch papers.csv --policy policy.json --summary verdicts.csv",
    .audience = PAP_FOR_EDITORS,
    .flags = flags,
    .run = run};
