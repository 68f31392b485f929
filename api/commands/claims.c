#include "api/study.h"
#include "base/file.h"
#include "data/csv_writer.h"
#include "mechanism/analysis/conclusion.h"
#include "report/digits.h"
#include "report/terminal/print.h"
#include "study/history/standing.h"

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

static pap_status write_latest(pap_call *call, pap_workspace *workspace, pap_error *err)
{
    const pap_history *history = workspace->history;
    const char *path = pap_call_text(call, "output");
    const pap_logged_result *last;
    const pap_status found = pap_study_latest_result(call, workspace, &last, err);
    if (found != PAP_OK)
        return found;
    pap_result *result = pap_result_from_json(last->version->plan, last->json);
    pap_csv_writer writer = {0};
    const size_t rows = write_claims(&call->arena, history, last, result, &writer);
    const pap_status status =
        pap_file_write(path, writer.text.data, writer.text.size, PAP_FILE_PLAIN, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{ss so sI}", "study", pap_study_name(call, workspace),
                                        "file", pap_json_string(path), "rows", (json_int_t)rows));
    } else if (status == PAP_OK) {
        pap_print_folded("",
                         "Wrote the latest result to %s. Make each number read as the paper "
                         "prints it, and note its table under `location`.",
                         path);
        pap_print_next("pap verify %s --data DATA --claims %s", pap_study_prefix(call, workspace),
                       path);
    }
    pap_buffer_free(&writer.text);
    pap_result_free(result);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_study_read(call, write_latest, err);
}

static const pap_flag flags[] = {
    PAP_FLAG_OUTPUT("the claims, as CSV", PAP_WRITES_CLAIMS), PAP_FLAG_ATTACH, {0}};

const pap_command pap_command_claims = {
    .name = "claims",
    .operands = "STUDY",
    .summary = "Write the latest result as a table of claims",
    .about =
        "A journal checks this table, so it must say what the paper says. There is a row for "
        "each reported hypothesis and each test. Add a row for any other finding of the paper, "
        "with `yes` under `exploratory`.",
    .example = "pap claims 1a2b3c4d -o claims.csv",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};
