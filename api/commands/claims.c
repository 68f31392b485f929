#include "api/study.h"
#include "base/file.h"
#include "base/notice.h"
#include "data/csv_writer.h"
#include "mechanism/analysis/conclusion.h"
#include "report/digits.h"
#include "report/terminal/print.h"
#include "report/verdict/draft.h"
#include "study/history/standing.h"
#include "verifier/submission.h"

#include <math.h>

static void write_row(pap_csv_writer *writer, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pap_csv_text(writer, cells[i]);
    pap_csv_end_row(writer);
}

enum { COLUMNS = 12 };

/* A result, with what the verifier will make of each hypothesis and test. */
typedef struct {
    const pap_result *result;
    pap_standing *standings;
    pap_conclusions conclusions;
    pap_arena *arena;
} standing_result;

/* A decision that pap cannot make is left for the author. */
static const char *decision_cell(pap_conclusion conclusion)
{
    return conclusion == PAP_REJECTED ? "yes" : conclusion == PAP_NOT_REJECTED ? "no" : NULL;
}

static const char *mark(bool marked)
{
    return marked ? "yes" : NULL;
}

static void write_finding(pap_csv_writer *writer, const standing_result *of, size_t index)
{
    const pap_result *result = of->result;
    const pap_finding *finding = &result->findings[index];
    const pap_conclusion conclusion = of->conclusions.hypotheses[index];
    const pap_ruling ruling = pap_ruling_on(result->plan, result->decisions, index);
    const double se = finding->se, adjusted = conclusion == PAP_UNDECIDED ? NAN : ruling.adjusted_p;
    write_row(writer,
              (const char *[COLUMNS]){
                  result->plan->hypotheses[index].id, pap_digits(finding->estimate, se).text,
                  pap_digits(se, se).text, pap_digits_p(finding->p).text,
                  pap_digits_p(adjusted).text, pap_digits(finding->ci[0], se).text,
                  pap_digits(finding->ci[1], se).text,
                  finding->n ? pap_number_text((double)finding->n).text : NULL,
                  ruling.rejected || !isnan(adjusted) ? decision_cell(conclusion) : NULL,
                  mark(of->standings[index] == PAP_FOLLOW_UP),
                  mark(of->standings[index] == PAP_EXPLORATORY)},
              COLUMNS);
}

static void write_test(pap_csv_writer *writer, const standing_result *of, size_t t)
{
    const pap_test *test = &of->result->plan->tests[t];
    write_row(
        writer,
        (const char *[COLUMNS]){
            test->id, [8] = decision_cell(of->conclusions.tests[t]),
            mark(pap_test_leans_on(of->arena, of->result, test, of->standings, PAP_FOLLOW_UP)),
            mark(pap_test_leans_on(of->arena, of->result, test, of->standings, PAP_EXPLORATORY))},
        COLUMNS);
}

static size_t write_claims(pap_arena *arena, const pap_history *history,
                           const pap_logged_result *logged, const pap_result *result,
                           pap_csv_writer *writer)
{
    static const char *const header[COLUMNS] = {
        "id",      "estimate", "se",     "p",         "adjusted_p",  "ci_low",
        "ci_high", "n",        "reject", "follow_up", "exploratory", "location"};
    const pap_plan *plan = result->plan;
    const pap_position *positions =
        pap_positions_of(arena, history, plan, logged->version->number, logged);
    const standing_result of = {result, pap_standings_at(arena, plan, positions),
                                pap_conclusions_of(arena, result, NULL), arena};
    size_t rows = plan->test_count;
    write_row(writer, header, COLUMNS);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (result->findings[i].status == PAP_REPORTED) {
            write_finding(writer, &of, i);
            rows++;
        }
    for (size_t t = 0; t < plan->test_count; t++)
        write_test(writer, &of, t);
    return rows;
}

static pap_status draft(pap_call *call, const pap_history *history, pap_csv_writer *writer,
                        size_t *rows, pap_error *err)
{
    const pap_names paths = pap_call_texts(call, "paper");
    pap_paper *paper = NULL;
    pap_matching matching;
    pap_status status = pap_paper_read(&paths, call->pool, &paper, err);
    if (status == PAP_OK)
        status = pap_paper_match_study(&call->arena, paper, history, NULL, &matching, err);
    if (status == PAP_OK)
        *rows = pap_draft_write(&matching, writer);
    if (status == PAP_OK && paper->unread.count)
        pap_notice("Not read, so add any results there by hand: %s",
                   pap_names_join(&call->arena, &paper->unread));
    pap_paper_free(paper);
    return status;
}

/* `name` is what `verify` would be given. */
static pap_status write_table(pap_call *call, const pap_history *history, const char *name,
                              pap_error *err)
{
    const char *path = pap_call_text(call, "output");
    const bool from_paper = pap_call_has(call, "paper");
    pap_csv_writer writer = {0};
    size_t rows = 0;
    pap_status status = PAP_OK;
    if (from_paper) {
        status = draft(call, history, &writer, &rows, err);
    } else {
        const pap_logged_result *last = &history->results[history->result_count - 1];
        pap_result *result = pap_result_from_json(last->version->plan, last->json);
        rows = write_claims(&call->arena, history, last, result, &writer);
        pap_result_free(result);
    }
    if (status == PAP_OK)
        status = pap_file_write(path, writer.text.data, writer.text.size, PAP_FILE_PLAIN, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call,
                        json_pack("{ss so sI}", "study", pap_digest_hex(&history->study->id).text,
                                  "file", pap_json_string(path), "rows", (json_int_t)rows));
    } else if (status == PAP_OK) {
        if (from_paper)
            pap_print_folded("",
                             "Wrote %zu of the paper's results to %s. Check each against the "
                             "paper, and do what its note asks.",
                             rows, path);
        else
            pap_print_folded("",
                             "Wrote the latest result to %s. Make each number read as the paper "
                             "prints it, and note its table under `location`.",
                             path);
        pap_print_next("pap verify %s --data DATA --claims %s", name, path);
    }
    pap_buffer_free(&writer.text);
    return status;
}

static pap_status from_study(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const pap_logged_result *last;
    const pap_status status = pap_study_latest_result(call, workspace, &last, err);
    return status == PAP_OK
               ? write_table(call, workspace->history, pap_study_prefix(call, workspace), err)
               : status;
}

static pap_status from_bundle(pap_call *call, const char *path, pap_error *err)
{
    pap_record record = {0};
    pap_history *history = NULL;
    pap_status status = pap_call_check_output(call, "output", err);
    if (status == PAP_OK)
        status = pap_bundle_history(path, &record, &history, err);
    if (status == PAP_OK)
        status =
            history->result_count
                ? write_table(call, history, path, err)
                : pap_fail_at(
                      err, PAP_EINPUT, PAP_AT(.file = path),
                      "%s holds no result yet. Ask the authors for a bundle from after their run",
                      path);
    pap_history_free(history);
    pap_record_free(&record);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *name = call->operands.items[0];
    return pap_is_study_name(name) && !pap_file_exists(name) ? pap_study_read(call, from_study, err)
                                                             : from_bundle(call, name, err);
}

static const pap_flag flags[] = {
    {"paper", "FILE", .repeats = true,
     .help = "take the numbers from this manuscript, as it prints them"},
    PAP_FLAG_OUTPUT("the claims, as CSV", PAP_WRITES_CLAIMS),
    PAP_FLAG_ATTACH,
    {0}};

const pap_command pap_command_claims = {
    .name = "claims",
    .operands = "STUDY|BUNDLE",
    .summary = "Write a table of claims, from the latest result or from a paper",
    .about =
        "A journal checks this table, so it must say what the paper says. There is a row for "
        "each reported hypothesis and each test. Add a row for any other finding of the paper, "
        "with `yes` under `exploratory`.",
    .example =
        "pap claims 1a2b3c4d -o claims.csv\npap claims bundle.json --paper paper.pdf -o claims.csv",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
