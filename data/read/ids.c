/* The id's column: full, distinct, and the order of the rows. */
#include <strings.h>

#include "data/read/settle.h"

void pap_ids_number_rows(pap_sheet *sheet)
{
    const pap_table_request *request = sheet->request;
    for (size_t i = 0; i < sheet->column_count; i++)
        if (pap_names_row_number(request, sheet->columns[i].name))
            return;
    for (size_t i = 0; request->columns && i < request->column_count; i++) {
        if (!pap_names_row_number(request, request->columns[i].name))
            continue;
        double *cells = PAP_NEW(&sheet->table->arena, double, sheet->table->rows);
        for (size_t row = 0; row < sheet->table->rows; row++)
            cells[row] = (double)(row + 1);
        sheet->columns[sheet->column_count++] = (pap_sheet_column){
            .name = PAP_ROW_NUMBER, .want = request->columns[i].want, .cells = cells};
    }
}

static bool is_empty(const pap_sheet *sheet, double cell)
{
    return isnan(cell) && !pap_cell_text(sheet, cell);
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
        alone = i == id || is_empty(sheet, sheet->columns[i].cells[last]);
    return (alone && sheet->column_count > 1) || names_a_total(text);
}

static void keep_spellings(const pap_sheet *sheet, size_t id, const double *spelled,
                           const uint32_t *order)
{
    pap_table *table = sheet->table;
    const double *cells = sheet->columns[id].cells;
    size_t size = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(cells[row]) && isnan(spelled[row]))
            size += strlen(pap_cell_text(sheet, spelled[row])) + 1;
    if (!size)
        return;
    char *text = PAP_NEW(&table->arena, char, size);
    table->spellings = PAP_NEW(&table->arena, const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        const bool respelled = !isnan(cells[order[i]]) && isnan(spelled[order[i]]);
        table->spellings[i] = respelled ? text : table->columns[id].levels[i];
        if (respelled)
            text = stpcpy(text, pap_cell_text(sheet, spelled[order[i]])) + 1;
    }
}

pap_status pap_ids_settle(pap_sheet *sheet, size_t id, const double *spelled, uint32_t **order,
                          pap_error *err)
{
    const pap_table *table = sheet->table;
    const double *cells = sheet->columns[id].cells;
    pap_column *column = &table->columns[id];
    for (size_t row = 0; row < table->rows; row++) {
        const char *text = pap_cell_text(sheet, cells[row]);
        if (text && strcasecmp(text, column->name) == 0)
            return pap_fail(err, PAP_EINPUT, "%s repeats the header. Remove the row",
                            pap_table_cell(&sheet->arena, table, column, row));
        if (is_empty(sheet, cells[row]))
            return pap_fail(err, PAP_EINPUT,
                            "%s is empty or missing. Give every row its own id, or remove the row",
                            pap_table_cell(&sheet->arena, table, column, row));
    }
    if (table->rows && ends_in_footer(sheet, id))
        return pap_fail(err, PAP_EINPUT,
                        "%s holds \"%.80s\", which looks like a total or a note. Remove the row",
                        pap_table_cell(&sheet->arena, table, column, table->rows - 1),
                        pap_cell_text(sheet, cells[table->rows - 1]));
    bool repeats;
    const uint32_t *rows = *order = pap_labels_order(sheet, cells, column, &repeats);
    for (size_t i = 1; repeats && i < table->rows; i++)
        if (strcmp(column->levels[i - 1], column->levels[i]) == 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s repeats the id \"%.80s\" of %s %u. Give every row its own id, or "
                            "remove the duplicate",
                            pap_table_cell(&sheet->arena, table, column, rows[i]),
                            column->levels[i], table->row_word, table->lines[rows[i - 1]]);
    if (spelled)
        keep_spellings(sheet, id, spelled, rows);
    return PAP_OK;
}
