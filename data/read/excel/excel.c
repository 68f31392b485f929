/* Reads the rows of the sheet that holds the table. */
#include "data/read/excel/excel.h"

#include "data/read/excel/merged.h"
#include "data/read/excel/opening.h"
#include "data/read/header.h"

typedef struct {
    pap_sheet *sheet;
    const pap_workbook *book;
    const pap_excel_header *header;
    size_t line; /* of the table's last row */
    pap_status status;
    pap_error *err;
} filling;

/* A date is text, as in the sheet's CSV. So a number that Excel took for a date is refused. */
static double date_cell(const filling *job, double days)
{
    const pap_date_text date = pap_date_write(days);
    return pap_sheet_text(job->sheet, 0, (pap_span){date.text, strlen(date.text)});
}

static double text_cell(const filling *job, const pap_excel_cell *cell)
{
    double days;
    if (job->book->old)
        return pap_sheet_text(job->sheet, 0, cell->text);
    if (cell->iso_date && pap_date_parse(cell->text.start, &days))
        return date_cell(job, days);
    return cell->error ? NAN : pap_sheet_text(job->sheet, 0, cell->text);
}

static double value_of(const filling *job, pap_sheet_column *column, const pap_excel_cell *cell)
{
    enum { LAST_DATE = 2958466, FROM_1900 = 25569, FROM_1904 = 24107 };
    const char *end = cell->text.start + cell->text.size;
    pap_decimal number = {0};
    const bool numeric =
        cell->numeric && pap_decimal_scan(cell->text.start, end, '.', &number) == end;
    const bool time =
        !job->book->old && (cell->format.time || number.value < !job->book->from_1904);
    const bool date =
        numeric && cell->format.date && !time && number.value >= 0 && number.value < LAST_DATE;
    if (numeric && !date && !(column->want & PAP_WANT_TEXT))
        return number.value;
    column->shapes |= PAP_SHAPE_TEXT;
    if (!numeric)
        return text_cell(job, cell);
    if (date)
        return date_cell(job, number.value - (job->book->from_1904 ? FROM_1904 : FROM_1900));
    const bool percent = cell->format.percent;
    return pap_sheet_numeral(job->sheet, number.value * (percent ? 100 : 1), cell->format.decimals,
                             percent ? "%" : "");
}

/* A cell under no name is a note beside the table, and makes no row. */
static bool is_in_table(const filling *job, const pap_excel_cell *cell)
{
    const pap_names *names = &job->header->names;
    return cell->row > job->header->row &&
           (job->book->old || (cell->column < names->count && *names->items[cell->column]));
}

static bool take_cell(void *context, const pap_excel_cell *cell)
{
    filling *job = context;
    pap_sheet *sheet = job->sheet;
    pap_table *table = sheet->table;
    if (!is_in_table(job, cell))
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
    if (column && !cell->unsaved)
        column->cells[table->rows - 1] = value_of(job, column, cell);
    else if (column && column != sheet->probe)
        job->status = pap_sheet_refuse(sheet, column->name, table->rows - 1, job->err,
                                       " is a formula with no saved value. Open the file in a "
                                       "spreadsheet, have it recalculated, and save it again");
    return job->status == PAP_OK;
}

static bool pass_cell(void *context, const pap_excel_cell *cell)
{
    (void)context;
    (void)cell;
    return true;
}

static pap_status read_sheet(pap_sheet *sheet, pap_workbook *book, const pap_excel_header *header,
                             pap_buffer *merged, pap_error *err)
{
    if (pap_header_bind(sheet, &header->names, err) != PAP_OK) {
        pap_error cause = {0};
        if (pap_worksheet_walk(book, header->sheet, pass_cell, NULL, merged, &cause) == PAP_OK &&
            pap_merged_check_header(sheet, merged, header->row, &cause) != PAP_OK)
            *err = cause;
        return PAP_EINPUT;
    }
    filling job = {.sheet = sheet, .book = book, .header = header, .err = err};
    const pap_status status = pap_worksheet_walk(book, header->sheet, take_cell, &job, merged, err);
    if (status != PAP_OK || job.status != PAP_OK || book->old)
        return status != PAP_OK ? status : job.status;
    return pap_merged_fill(sheet, merged, header->row, err);
}

pap_status pap_excel_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    pap_workbook book;
    pap_excel_header header;
    pap_buffer merged = {0};
    sheet->table->row_word = "row";
    sheet->typed_by_hand = !pap_sheet_is_old(sheet);
    pap_status status = pap_workbook_open(sheet, input, &book, err);
    if (status == PAP_OK)
        status = pap_excel_find_header(sheet, &book, &header, err);
    if (status == PAP_OK)
        status = read_sheet(sheet, &book, &header, &merged, err);
    pap_buffer_free(&merged);
    pap_workbook_free(&book);
    return status;
}
