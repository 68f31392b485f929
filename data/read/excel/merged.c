#include "data/read/excel/merged.h"

static pap_excel_range range_at(const pap_buffer *merged, size_t offset)
{
    pap_excel_range range;
    memcpy(&range, merged->data + offset, sizeof range);
    return range;
}

pap_status pap_merged_check_header(const pap_sheet *sheet, const pap_buffer *merged, size_t row,
                                   pap_error *err)
{
    for (size_t at = 0; at < merged->size; at += sizeof(pap_excel_range)) {
        const pap_excel_range range = range_at(merged, at);
        if (range.first_row <= row && row <= range.last_row && range.first_row < range.last_row)
            return pap_fail_at(err, PAP_EINPUT, PAP_AT(.row = row),
                               "%s has a header of merged cells, in rows %zu to %zu. Give each "
                               "column one name, in one row; or if the first row has the names, "
                               "drop the others with the source's \"skip\"",
                               sheet->table->source, range.first_row, range.last_row);
    }
    return PAP_OK;
}

/* The table's first row that is not above that row of the sheet. */
static size_t row_from(const pap_table *table, size_t line)
{
    size_t low = 0, high = table->rows;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (table->lines[middle] < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pap_status pap_merged_fill(pap_sheet *sheet, const pap_buffer *merged, size_t header,
                           pap_error *err)
{
    const pap_table *table = sheet->table;
    /* Sound ranges do not overlap, so they cover no more cells than there are. */
    uint64_t left = (uint64_t)table->rows * sheet->width;
    for (size_t at = 0; at < merged->size; at += sizeof(pap_excel_range)) {
        const pap_excel_range range = range_at(merged, at);
        const size_t first = row_from(table, range.first_row);
        const size_t skip = sheet->request->file.skip;
        if (range.first_row <= header && skip < table->rows && table->lines[skip] <= range.last_row)
            return pap_merged_check_header(sheet, merged, header, err);
        if (first == table->rows || table->lines[first] != range.first_row || first < skip ||
            range.first_column >= sheet->width)
            continue;
        const size_t rows = row_from(table, range.last_row + 1) - first;
        const size_t end = range.last_column < sheet->width ? range.last_column + 1 : sheet->width;
        const uint64_t cells = (uint64_t)rows * (end - range.first_column);
        if (cells > left)
            return pap_fail(err, PAP_EINPUT, "%s has merged cells that overlap. Save it again",
                            table->source);
        left -= cells;
        for (size_t i = range.first_column + 1; i < end && !sheet->request->lenient; i++)
            if (sheet->at[i] && sheet->at[i] != sheet->probe)
                return pap_sheet_refuse(
                    sheet, sheet->at[i]->name, first, err,
                    " is merged with the cell to its left. Give each column its "
                    "own value; or if the row is a note, remove it");
        pap_sheet_column *column = sheet->at[range.first_column];
        for (size_t row = first + 1; column && row < first + rows; row++)
            column->cells[row] = column->cells[first];
    }
    return PAP_OK;
}
