/* Excel workbooks: finds the sheet that holds the table, and reads its rows. */
#include "data/read/excel/excel.h"

#include <time.h>

#include "data/read/excel/worksheet.h"
#include "data/read/header.h"

/* A sheet's first rows. */
typedef struct {
    pap_arena arena;
    pap_names rows[PAP_HEADER_ROWS];
    size_t lines[PAP_HEADER_ROWS];
    size_t count, header, matches, sheet;
    bool complete;
} opening;

static bool take_opening(void *context, const pap_excel_cell *cell)
{
    opening *found = context;
    if (!found->count || found->lines[found->count - 1] != cell->row) {
        if (found->count == PAP_HEADER_ROWS)
            return false;
        found->lines[found->count++] = cell->row;
    }
    pap_names *row = &found->rows[found->count - 1];
    while (row->count < cell->column)
        pap_header_add(&found->arena, row, (pap_span){"", 0});
    pap_header_add(&found->arena, row, cell->text);
    return true;
}

/* With no columns named, the table is on the first sheet that is more than a list of notes. */
static pap_status choose_sheet(const pap_sheet *sheet, pap_workbook *book, opening *best,
                               pap_error *err)
{
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < book->parts.count; i++) {
        opening tried = {.sheet = i};
        status = pap_worksheet_walk(book, i, take_opening, &tried, err);
        if (status == PAP_OK && tried.count) {
            tried.header = pap_header_choose(sheet->request, tried.rows, tried.count);
            const pap_names *header = &tried.rows[tried.header];
            tried.matches = pap_header_matches(sheet->request, header, &tried.complete);
            if (!sheet->request->columns)
                tried.matches = pap_header_filled(header) > 2;
        }
        if (tried.complete && best->complete)
            status = pap_fail(err, PAP_EINPUT,
                              "%s has the columns on two sheets, \"%s\" and \"%s\". Hide or remove "
                              "the one that is not to be read",
                              sheet->table->source, book->titles.items[best->sheet],
                              book->titles.items[i]);
        if (!best->complete && (tried.complete || tried.matches > best->matches || !best->count)) {
            pap_arena_free(&best->arena);
            *best = tried;
        } else {
            pap_arena_free(&tried.arena);
        }
    }
    if (status == PAP_OK && !best->count)
        return pap_fail(err, PAP_EINPUT, "%s is empty: it has no header row of column names",
                        sheet->table->source);
    return status;
}

typedef struct {
    pap_sheet *sheet;
    const pap_workbook *book;
    size_t header, line;
    pap_status status;
    pap_error *err;
} filling;

/* A date is text, as in the sheet's CSV. So a number that Excel took for a date is refused. */
static double date_cell(const filling *job, double serial)
{
    enum { DAY = 86400, UNIX_FROM_1900 = 25569, UNIX_FROM_1904 = 24107 };
    const double days = serial - (job->book->from_1904 ? UNIX_FROM_1904 : UNIX_FROM_1900);
    const time_t seconds = (time_t)round(days * DAY);
    struct tm moment;
    char text[40];
    const size_t size =
        strftime(text, sizeof text, seconds % DAY ? "%F %T" : "%F", gmtime_r(&seconds, &moment));
    return pap_sheet_text(job->sheet, 0, (pap_span){text, size});
}

static double value_of(const filling *job, pap_sheet_column *column, const pap_excel_cell *cell)
{
    enum { LAST_DATE = 2958466 };
    const char *end = cell->text.start + cell->text.size;
    pap_decimal number = {0};
    const bool numeric =
        cell->numeric && pap_decimal_scan(cell->text.start, end, '.', &number) == end;
    const bool date = numeric && cell->format.date && number.value >= 0 && number.value < LAST_DATE;
    if (numeric && !date && !(column->want & PAP_WANT_TEXT))
        return number.value;
    column->shapes |= PAP_SHAPE_TEXT;
    if (!numeric)
        return pap_sheet_text(job->sheet, 0, cell->text);
    if (date)
        return date_cell(job, number.value);
    const bool percent = cell->format.percent;
    return pap_sheet_numeral(job->sheet, number.value * (percent ? 100 : 1), cell->format.decimals,
                             percent ? "%" : "");
}

static bool take_cell(void *context, const pap_excel_cell *cell)
{
    filling *job = context;
    pap_sheet *sheet = job->sheet;
    pap_table *table = sheet->table;
    if (cell->row <= job->header)
        return true;
    if (cell->row != job->line) {
        job->status = pap_sheet_open_row(sheet, cell->row, job->err);
        if (job->status != PAP_OK)
            return false;
        for (size_t i = 0; i < sheet->column_count; i++)
            sheet->columns[i].cells[table->rows] = NAN;
        job->line = cell->row;
        table->rows++;
    }
    pap_sheet_column *column = cell->column < sheet->width ? sheet->at[cell->column] : NULL;
    if (column && cell->unsaved)
        job->status =
            pap_fail(job->err, PAP_EINPUT,
                     "%s is a formula with no saved value. Open the file in a "
                     "spreadsheet and save it again",
                     pap_sheet_where(&sheet->arena, sheet, column->name, table->rows - 1));
    else if (column)
        column->cells[table->rows - 1] = value_of(job, column, cell);
    return job->status == PAP_OK;
}

pap_status pap_excel_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    pap_workbook book;
    opening best = {0};
    sheet->table->row_word = "row";
    pap_status status = pap_workbook_open(input, sheet->table->source, &book, err);
    if (status == PAP_OK)
        status = choose_sheet(sheet, &book, &best, err);
    if (status == PAP_OK)
        status = pap_header_bind(sheet, &best.rows[best.header], err);
    filling job = {.sheet = sheet, .book = &book, .header = best.lines[best.header], .err = err};
    if (status == PAP_OK)
        status = pap_worksheet_walk(&book, best.sheet, take_cell, &job, err);
    pap_arena_free(&best.arena);
    pap_workbook_free(&book);
    return status == PAP_OK ? job.status : status;
}
