#include "data/read/settle/ids.h"

#include <strings.h>

void pap_ids_number_rows(pap_sheet *sheet)
{
    const pap_table_request *request = sheet->request;
    for (size_t i = 0; i < sheet->column_count; i++)
        if (strcmp(sheet->columns[i].name, PAP_ROW_NUMBER) == 0)
            return;
    for (size_t i = 0; request->columns && i < request->column_count; i++) {
        if (!pap_wants_row_numbers(&request->columns[i]))
            continue;
        double *cells = pap_resize(NULL, sheet->table->rows, sizeof *cells);
        for (size_t row = 0; row < sheet->table->rows; row++)
            cells[row] = (double)(row + 1);
        const unsigned want = request->columns[i].want;
        sheet->columns[sheet->column_count++] =
            (pap_sheet_column){.name = PAP_ROW_NUMBER,
                               .want = want & PAP_WANT_VALUES ? want | PAP_WANT_EITHER : want,
                               .cells = cells};
    }
}

static bool names_a_total(const char *text)
{
    static const char *const totals[] = {"total", "totals", "grand total",
                                         "sum",   "mean",   "average"};
    for (size_t i = 0; i < PAP_COUNT(totals); i++)
        if (strcasecmp(text, totals[i]) == 0)
            return true;
    return false;
}

/* A spreadsheet's last row may hold totals, or a sentence with nothing beside it. */
static bool ends_in_footer(const pap_sheet *sheet, size_t id)
{
    const size_t last = sheet->table->rows - 1;
    const char *text = pap_cell_text(sheet, sheet->columns[id].cells[last]);
    const char *first = pap_cell_text(sheet, sheet->columns[id].cells[0]);
    if (!text || !last)
        return false;
    bool alone = strchr(text, ' ') && !(first && strchr(first, ' '));
    for (size_t i = 0; alone && i < sheet->column_count; i++)
        alone = i == id || pap_cell_is_empty(sheet->columns[i].cells[last]);
    return (alone && sheet->column_count > 1) || names_a_total(text);
}

void pap_ids_keep_spellings(const pap_sheet *sheet, const pap_column *id, const double *spelled)
{
    pap_table *table = sheet->table;
    size_t size = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const char *text = pap_cell_text(sheet, spelled[row]);
        if (text && id->codes[row] != PAP_NO_CODE && strcmp(text, id->levels[id->codes[row]]) != 0)
            size += strlen(text) + 1;
    }
    if (!size)
        return;
    char *copy = PAP_NEW(&table->arena, char, size);
    table->spellings = PAP_NEW(&table->arena, const char *, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        const char *text = pap_cell_text(sheet, spelled[row]);
        const char *label = id->codes[row] == PAP_NO_CODE ? NULL : id->levels[id->codes[row]];
        const bool respelled = text && label && strcmp(text, label) != 0;
        table->spellings[row] = respelled ? copy : label ? label : "";
        if (respelled) {
            memcpy(copy, text, strlen(text) + 1);
            copy += strlen(text) + 1;
        }
    }
}

pap_status pap_ids_check_rows(pap_sheet *sheet, size_t id, pap_error *err)
{
    const size_t rows = sheet->table->rows;
    const pap_sheet_column *column = &sheet->columns[id];
    for (size_t row = 0; column->shapes & PAP_SHAPE_TEXT && row < rows; row++) {
        const char *text = pap_cell_text(sheet, column->cells[row]);
        if (text && strcasecmp(text, column->name) == 0)
            return pap_sheet_refuse(sheet, column->name, row, err,
                                    " repeats the header. Remove the row");
    }
    if (rows && ends_in_footer(sheet, id))
        return pap_sheet_refuse_cell(sheet, column, rows - 1,
                                     "which looks like a total or a note. Remove the row", err);
    return PAP_OK;
}
