#include "report/results/result_files.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "data/csv_writer.h"
#include "report/html/page.h"
#include "report/markup.h"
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

static void as_csv(const pap_result *result, const char *standing, pap_buffer *out)
{
    static const char *const header[] = {"id",      "status", "estimate",   "se",
                                         "df",      "p",      "adjusted_p", "ci_low",
                                         "ci_high", "n",      "reject",     "guarantee"};
    (void)standing;
    pap_csv_writer csv = {0};
    for (size_t i = 0; i < PAP_COUNT(header); i++)
        pap_csv_text(&csv, header[i]);
    pap_csv_end_row(&csv);
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        add_finding(result, i, &csv);
    *out = csv.text;
}

static void add_grids(const pap_result *result, void (*write)(pap_grid *grid, pap_buffer *out),
                      pap_buffer *out)
{
    pap_grid findings = pap_findings_grid(result);
    write(&findings, out);
    if (result->plan->test_count) {
        pap_grid decisions = pap_decisions_grid(result);
        pap_buffer_puts(out, "\n");
        write(&decisions, out);
    }
}

static void as_markdown(const pap_result *result, const char *standing, pap_buffer *out)
{
    add_grids(result, pap_grid_markdown, out);
    pap_buffer_printf(out, "\n%s.\n", standing);
}

static void as_latex(const pap_result *result, const char *standing, pap_buffer *out)
{
    pap_buffer_printf(out, "%% %s.\n", standing);
    add_grids(result, pap_grid_latex, out);
}

static void as_page(const pap_result *result, const char *standing, pap_buffer *out)
{
    pap_html html = {0};
    pap_page_begin(&html, result->plan->title);
    pap_html_element(&html, "h1", NULL, "%s", result->plan->title);
    pap_html_element(&html, "p", "muted digest", "%s. %zu rows.", standing, result->rows);
    pap_result_html(result, &html);
    pap_page_end(&html);
    *out = html.out;
}

typedef struct {
    const char *ending;
    void (*write)(const pap_result *result, const char *standing, pap_buffer *out);
} file_format;

static const file_format *format_of(const char *path)
{
    static const file_format formats[] = {
        {".csv", as_csv}, {".md", as_markdown}, {".tex", as_latex}, {".html", as_page}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < PAP_COUNT(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0)
            return &formats[i];
    return NULL;
}

pap_status pap_result_file_check(const char *path, pap_error *err)
{
    return format_of(path)
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "%s: end the name in .csv, .md, .tex or .html", path);
}

pap_status pap_result_file_write(const char *path, const pap_result *result, const char *standing,
                                 pap_error *err)
{
    const file_format *format = format_of(path);
    if (!format)
        return pap_result_file_check(path, err);
    pap_buffer text = {0};
    format->write(result, standing, &text);
    return pap_file_write_buffer(path, &text, PAP_FILE_PLAIN, err);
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
    pap_csv_end_row(&csv);
    for (size_t row = 0; row < frame->layout.rows; row++) {
        pap_csv_text(&csv, frame->layout.ids[row]);
        pap_csv_number(&csv, result->folds[row] + 1);
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            if (result->findings[i].phi)
                pap_csv_number(&csv, result->findings[i].phi[row]);
        pap_csv_end_row(&csv);
    }
    return pap_file_write_buffer(path, &csv.text, PAP_FILE_PLAIN, err);
}
