#include "data/read/sheet.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

static bool fits(const pap_sheet *sheet, size_t rows)
{
    return rows <= PAP_TABLE_MAX_ROWS &&
           (uint64_t)rows * sheet->column_count <= PAP_TABLE_MAX_CELLS;
}

void pap_sheet_release(pap_sheet_column *column)
{
    free(column->cells);
    column->cells = NULL;
}

pap_status pap_sheet_reserve(pap_sheet *sheet, size_t rows, size_t heaps, pap_error *err)
{
    pap_table *table = sheet->table;
    if (!fits(sheet, rows))
        return pap_fail(err, PAP_EINPUT,
                        "%s has %zu rows of %zu columns to read, which is past the limit of %d "
                        "rows or %d cells. Check that it is the right file",
                        table->source, rows, sheet->column_count, PAP_TABLE_MAX_ROWS,
                        PAP_TABLE_MAX_CELLS);
    table->lines = pap_resize(table->lines, rows, sizeof *table->lines);
    for (size_t i = 0; i < sheet->column_count; i++)
        sheet->columns[i].cells = pap_resize(sheet->columns[i].cells, rows, sizeof(double));
    sheet->room = rows;
    if (!sheet->heaps) {
        sheet->heaps = pap_alloc(heaps, sizeof *sheet->heaps);
        sheet->heap_count = heaps;
    }
    return PAP_OK;
}

pap_status pap_sheet_open_row(pap_sheet *sheet, size_t line, pap_error *err)
{
    const size_t rows = sheet->table->rows, wider = rows + rows / 2 + 64;
    if (rows == sheet->room &&
        pap_sheet_reserve(sheet, fits(sheet, wider) ? wider : rows + 1, 1, err) != PAP_OK)
        return PAP_EINPUT;
    sheet->table->lines[rows] = (uint32_t)line;
    return PAP_OK;
}

void pap_sheet_keep_rows(pap_sheet *sheet, size_t first, size_t count)
{
    pap_table *table = sheet->table;
    assert(table->rows <= first && first + count <= sheet->room);
    if (table->rows < first) {
        for (size_t i = 0; i < sheet->column_count; i++) {
            double *cells = sheet->columns[i].cells;
            memmove(cells + table->rows, cells + first, count * sizeof *cells);
        }
        memmove(table->lines + table->rows, table->lines + first, count * sizeof *table->lines);
    }
    table->rows += count;
}

void pap_sheet_free(pap_sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        pap_sheet_release(&sheet->columns[i]);
    for (size_t i = 0; i < sheet->heap_count; i++)
        pap_buffer_free(&sheet->heaps[i].text);
    free(sheet->heaps);
    pap_arena_free(&sheet->arena);
}

static size_t slot_of(pap_span text)
{
    uint64_t hash = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.start + at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (; at < text.size; at++)
        hash = hash * 31 + (unsigned char)text.start[at];
    return (size_t)(hash * 0x9E3779B97F4A7C15U >> 40) % PAP_HEAP_RECENT;
}

double pap_sheet_text(pap_sheet *sheet, size_t heap, pap_span text)
{
    text = pap_spelling_trim(text);
    if (!text.size)
        return NAN;
    if (text.size > PAP_TABLE_MAX_TEXT || memchr(text.start, 0, text.size))
        text = (pap_span){"\xff", 1};
    pap_buffer *kept = &sheet->heaps[heap].text;
    uint64_t *recent = &sheet->heaps[heap].recent[slot_of(text)];
    if (!*recent || *recent + text.size > kept->size || kept->data[*recent - 1 + text.size] ||
        memcmp(kept->data + *recent - 1, text.start, text.size) != 0) {
        *recent = kept->size + 1;
        char *copy = pap_buffer_grow(kept, text.size + 1);
        memcpy(copy, text.start, text.size);
        copy[text.size] = '\0';
    }
    const uint64_t bits = PAP_CELL_TEXT | (uint64_t)heap << PAP_CELL_OFFSET_BITS | (*recent - 1);
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

double pap_sheet_numeral(pap_sheet *sheet, double value, int decimals, const char *unit)
{
    char text[80];
    int size = snprintf(text, sizeof text, "%.15g%s", value, unit);
    if (!*unit && fabs(value) >= 1e15 && fabs(value) < 0x1p53 && !pap_sheet_is_old(sheet))
        size = snprintf(text, sizeof text, "%.0f", value);
    pap_decimal shown;
    if (pap_decimal_scan(text, text + size, '.', &shown) && shown.decimals < decimals &&
        fabs(value) < 1e15)
        size = snprintf(text, sizeof text, "%.*f%s", decimals, value, unit);
    return pap_sheet_text(sheet, 0, (pap_span){text, (size_t)size});
}

double pap_sheet_number_as_text(pap_sheet *sheet, pap_sheet_column *column, double value)
{
    const pap_date_scale dates = column->dates;
    const double days = dates.units > 0 ? (value - dates.origin) / dates.units : NAN;
    column->shapes |= PAP_SHAPE_TEXT;
    if (!(fabs(days) < 1e7))
        return pap_sheet_numeral(sheet, column->floats ? pap_decimal_name_float(value) : value, 0,
                                 "");
    const pap_date_text date = pap_date_write(days);
    return pap_sheet_text(sheet, 0, (pap_span){date.text, strlen(date.text)});
}

pap_status pap_sheet_refuse(const pap_sheet *sheet, const char *column, size_t row, pap_error *err,
                            const char *format, ...)
{
    const pap_table *table = sheet->table;
    pap_buffer rest = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&rest, format, args);
    va_end(args);
    pap_error_set(err, "%s, %s %u, column \"%s\"%s", table->source, table->row_word,
                  table->lines[row], column, rest.data);
    pap_error_locate(err, PAP_AT(.code = "bad_cell", .file = table->source,
                                 .row = table->lines[row], .column = column));
    pap_buffer_free(&rest);
    return PAP_EINPUT;
}

pap_status pap_sheet_refuse_cell(const pap_sheet *sheet, const pap_sheet_column *column, size_t row,
                                 const char *rest, pap_error *err)
{
    const char *text = pap_cell_text(sheet, column->cells[row]);
    const pap_numeral numeral = pap_number_text(text ? 0 : column->cells[row]);
    return pap_sheet_refuse(sheet, column->name, row, err, " holds \"%.80s\", %s",
                            text ? text : numeral.text, rest);
}

pap_status pap_refuse_format(const pap_sheet *sheet, const char *kind, pap_error *err)
{
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "unknown_format"),
                       "%s is %s. Save the table itself as CSV, .xlsx, .dta, .sav or .rds",
                       sheet->table->source, kind);
}
