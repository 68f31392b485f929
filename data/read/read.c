#include "data/read/read.h"

#include <stdlib.h>

#include "base/file.h"
#include "data/read/csv/csv.h"
#include "data/read/excel/excel.h"
#include "data/read/settle/settle.h"
#include "data/read/statfile/statfile.h"

#define MAX_FILE_BYTES                                                                             \
    (SIZE_MAX / 4 < UINT64_C(16) << 30 ? SIZE_MAX / 4 : (size_t)(UINT64_C(16) << 30))

/* Before version 117, a Stata file opens with its version, its byte order and a 1. */
static bool is_stata(const pap_input *input)
{
    const char *head = input->bytes;
    return pap_input_has(input, 0, "<stata_dta>") ||
           (input->size > 3 && head[0] >= 104 && head[0] <= 115 && (head[1] == 1 || head[1] == 2) &&
            head[2] == 1);
}

/* Formats that people may bring, and that pap does not read. */
static const char *const others[][2] = {
    {"\xd0\xcf\x11\xe0", "an old Excel file (.xls), or one with a password"},
    {"\x1f\x8b", "compressed with gzip, as are R's .rds and .RData"},
    {"\xfd\x37zXZ", "compressed with xz"},
    {"PAR1\x15", "a Parquet file"},
    {"ARROW1", "an Arrow or Feather file"},
    {"SQLite format 3", "an SQLite database"},
    {"%PDF-", "a PDF"},
    {"{\\rtf", "rich text"},
    {"<!DOCTYPE", "a web page"},
    {"<html", "a web page"},
    {"<?xml", "XML"},
    {"version https://git-lfs", "a pointer to a file in Git LFS"}};

/* The bytes decide the format, whatever the file's name. */
static pap_status read_format(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    if (is_stata(input) || pap_input_has(input, 0, "$FL2") || pap_input_has(input, 0, "$FL3"))
        return pap_statfile_read(sheet, input, err);
    if (pap_input_has(input, 0, "PK\3\4"))
        return pap_excel_read(sheet, input, err);
    for (size_t i = 0; i < PAP_COUNT(others); i++)
        if (pap_input_has(input, 0, others[i][0]))
            return pap_fail(err, PAP_EINPUT,
                            "%s is %s. Give the table itself as CSV, .xlsx, .dta or .sav",
                            sheet->table->source, others[i][1]);
    return pap_csv_read(sheet, input, err);
}

static pap_status parse(const pap_input *input, const char *source,
                        const pap_table_request *request, pap_table **out, pap_error *err)
{
    pap_table *table = pap_alloc(1, sizeof *table);
    table->source = pap_arena_printf(&table->arena, "%s", source);
    table->row_word = "line";
    pap_sheet sheet = {.table = table, .request = request};
    if (request->hash)
        table->sha256 = pap_sha256(input->bytes, input->size);
    pap_status status = read_format(&sheet, input, err);
    if (status == PAP_OK)
        status = pap_sheet_settle(&sheet, err);
    pap_sheet_free(&sheet);
    pap_arena_adopt(&table->arena, table->lines);
    if (status == PAP_OK)
        *out = table;
    else
        pap_table_free(table);
    return status;
}

pap_status pap_table_parse(const char *bytes, size_t size, const char *source,
                           const pap_table_request *request, pap_table **out, pap_error *err)
{
    return parse(&(pap_input){size ? bytes : "", size, false}, source, request, out, err);
}

pap_status pap_table_read(const char *path, const pap_table_request *request, pap_table **out,
                          pap_error *err)
{
    pap_file_view view;
    pap_status status = pap_file_view_open(path, MAX_FILE_BYTES, &view, err);
    if (status == PAP_OK)
        status = parse(&(pap_input){view.size ? view.bytes : "", view.size, view.mapped}, path,
                       request, out, err);
    pap_file_view_close(&view);
    return status;
}
