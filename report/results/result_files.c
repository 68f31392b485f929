#include "report/results/result_files.h"

#include <math.h>

#include "base/file.h"
#include "data/csv_writer.h"
#include "report/document/formats.h"
#include "report/latex/latex.h"
#include "report/results/results.h"

static void add_finding(const pap_result *result, size_t index, pap_csv_writer *csv)
{
    const pap_finding *f = &result->findings[index];
    const pap_ruling decided = pap_ruling_on(result->plan, result->decisions, index);
    const bool reported = f->status == PAP_REPORTED;
    const double numbers[] = {
        f->estimate,        f->se,    f->df,    f->p,
        decided.adjusted_p, f->ci[0], f->ci[1], reported ? (double)f->n : NAN};
    pap_csv_text(csv, result->plan->hypotheses[index].id);
    pap_csv_text(csv, pap_finding_statuses[f->status]);
    for (size_t i = 0; i < PAP_COUNT(numbers); i++)
        pap_csv_number(csv, numbers[i]);
    pap_csv_text(csv, !reported ? NULL : decided.rejected ? "yes" : "no");
    pap_csv_text(csv, reported ? pap_guarantees[f->promise.guarantee] : NULL);
    pap_csv_end_row(csv);
}

static void as_csv(const pap_result *result, pap_buffer *out)
{
    static const char *const header[] = {"id",      "status", "estimate",   "se",
                                         "df",      "p",      "adjusted_p", "ci_low",
                                         "ci_high", "n",      "reject",     "guarantee"};
    pap_csv_writer csv = {0};
    for (size_t i = 0; i < PAP_COUNT(header); i++)
        pap_csv_text(&csv, header[i]);
    pap_csv_end_row(&csv);
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        add_finding(result, i, &csv);
    *out = csv.text;
}

/* Bare tables, to \input. */
static void as_latex(const pap_result *result, const pap_history *history, pap_buffer *out)
{
    pap_arena arena = {0};
    pap_grid grids[] = {pap_findings_grid(result, pap_result_positions(&arena, result, history)),
                        pap_decisions_grid(result)};
    pap_buffer_printf(out, "%% " PAP_OWN_FILE ". %s\n", pap_result_standing(&arena, history));
    for (size_t i = 0; i < PAP_COUNT(grids); i++) {
        pap_buffer_puts(out, i ? "\n" : "");
        pap_latex_tabular(&grids[i], out);
        pap_grid_free(&grids[i]);
    }
    const char *guarded = pap_guard_sentence(&arena, result);
    if (guarded) {
        pap_buffer_puts(out, "\n{\\footnotesize ");
        pap_latex_text(guarded, out);
        pap_buffer_puts(out, "\\par}\n");
    }
    pap_arena_free(&arena);
}

static void as_markdown(const pap_result *result, const pap_history *history, pap_buffer *out)
{
    pap_document tables = {0};
    pap_arena *arena = &tables.arena;
    const char *guarded = pap_guard_sentence(arena, result);
    pap_document_table(&tables,
                       pap_findings_grid(result, pap_result_positions(arena, result, history)));
    pap_document_table(&tables, pap_decisions_grid(result));
    if (guarded)
        pap_document_add(&tables, PAP_PARAGRAPH, "%s", guarded);
    pap_document_add(&tables, PAP_PARAGRAPH, "%s", pap_result_standing(arena, history));
    pap_document_markdown(&tables, out);
    pap_document_free(&tables);
}

pap_status pap_result_file_check(const char *path, pap_error *err)
{
    if (pap_path_ends_in(path, ".csv") || pap_document_check_path(path, err) == PAP_OK)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT, "%s: end the name in .csv, .md, .tex, .docx or .html", path);
}

pap_status pap_result_file_write(const char *path, const pap_result *result,
                                 const pap_history *history, pap_error *err)
{
    pap_buffer text = {0};
    if (pap_path_ends_in(path, ".csv"))
        as_csv(result, &text);
    else if (pap_path_ends_in(path, ".tex"))
        as_latex(result, history, &text);
    else if (pap_path_ends_in(path, ".md"))
        as_markdown(result, history, &text);
    if (text.size)
        return pap_file_write_buffer(path, &text, PAP_FILE_PLAIN, err);
    pap_document document = pap_result_document(result, history);
    const pap_status status = pap_document_write(&document, path, err);
    pap_document_free(&document);
    return status;
}

pap_status pap_units_file_write(const char *path, const pap_frame *frame, const pap_result *result,
                                pap_error *err)
{
    const pap_plan *plan = result->plan;
    pap_csv_writer csv = {0};
    pap_csv_text(&csv, "id");
    pap_csv_text(&csv, "fold");
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (result->findings[i].phi)
            pap_csv_text(&csv, plan->hypotheses[i].id);
    for (size_t k = 0; k < result->unit_names.count; k++)
        pap_csv_text(&csv, result->unit_names.items[k]);
    pap_csv_end_row(&csv);
    for (size_t row = 0; row < frame->layout.rows; row++) {
        pap_csv_text(&csv, frame->layout.ids[row]);
        pap_csv_number(&csv, result->folds[row] + 1);
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            if (result->findings[i].phi)
                pap_csv_number(&csv, result->findings[i].phi[row]);
        for (size_t k = 0; k < result->unit_names.count; k++)
            pap_csv_number(&csv, result->unit_values[k][row]);
        pap_csv_end_row(&csv);
    }
    return pap_file_write_buffer(path, &csv.text, PAP_FILE_PLAIN, err);
}
