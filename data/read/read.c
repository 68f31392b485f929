#include "data/read/read.h"

#include <stdlib.h>

#include "base/file.h"
#include "data/read/archive/archive.h"
#include "data/read/csv/csv.h"
#include "data/read/excel/excel.h"
#include "data/read/rdata/rdata.h"
#include "data/read/settle/settle.h"
#include "data/read/statfile/statfile.h"

#define MOST_BYTES (UINT64_C(16) << 30)

/* Formats that people may bring, and that pap does not read. */
static const char *const others[][2] = {
    {"\xd0\xcf\x11\xe0", "an old Excel or Word file (.xls, .doc), or one with a password"},
    {"PAR1\x15", "a Parquet file"},
    {"ARROW1", "an Arrow or Feather file"},
    {"FEA1", "a Feather file"},
    {"SQLite format 3", "an SQLite database"},
    {"\x89HDF", "an HDF5 file"},
    {"MATLAB 5.0 MAT", "a MATLAB file"},
    {"MATLAB 7.3 MAT", "a MATLAB file"},
    {"**COMPRESSED**", "a SAS CPORT file"},
    {"RDA2\n", "an R file saved with ascii = TRUE"},
    {"RDA3\n", "an R file saved with ascii = TRUE"},
    {"7z\xbc\xaf", "a 7-Zip archive"},
    {"Rar!\x1a", "a RAR archive"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd"},
    {"%PDF-", "a PDF"},
    {"{\\rtf", "rich text"},
    {"<!DOCTYPE", "a web page"},
    {"<html", "a web page"},
    {"<?xml", "XML"},
    {"version https://git-lfs", "a pointer to a file in Git LFS"}};

static const char *other_format(const pap_input *input)
{
    for (size_t i = 0; i < PAP_COUNT(others); i++)
        if (pap_input_has(input, 0, others[i][0]))
            return others[i][1];
    return pap_input_has(input, 257, "ustar") && !input->bytes[99] ? "a tar archive" : NULL;
}

/* The bytes decide the format, whatever the file's name. An archive holds a table, which may be a
 * workbook or a compressed file of R's, so `depth` is at most 2. */
static pap_status read_format(pap_sheet *sheet, const pap_input *input, int depth, pap_error *err)
{
    const char *source = sheet->table->source, *other = other_format(input);
    if (pap_is_archive(input)) {
        pap_unpacked unpacked = {0};
        pap_status status = pap_archive_open(sheet, input, &unpacked, err);
        if (status == PAP_OK && unpacked.workbook)
            status = pap_excel_read(sheet, input, err);
        else if (status == PAP_OK && depth == 2)
            status = pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = source),
                                 "%s holds archives within archives. Unpack it first", source);
        else if (status == PAP_OK)
            status = read_format(
                sheet, &(pap_input){pap_buffer_text(&unpacked.bytes), unpacked.bytes.size, false},
                depth + 1, err);
        pap_buffer_free(&unpacked.bytes);
        return status;
    }
    if (pap_is_statfile(input))
        return pap_statfile_read(sheet, input, err);
    if (pap_is_rdata(input))
        return pap_rdata_read(sheet, input, err);
    if (other)
        return pap_refuse_format(sheet, other, err);
    return pap_csv_read(sheet, input, err);
}

static pap_status parse(const pap_input *input, const char *source,
                        const pap_table_request *request, pap_table **out, pap_error *err)
{
    pap_table *table = pap_alloc(1, sizeof *table);
    table->source = pap_arena_printf(&table->arena, "%s", source);
    table->row_word = "line";
    table->first_release = request->logged.first_release;
    pap_sheet sheet = {.table = table, .request = request, .part = request->file.sheet};
    if (request->hash)
        table->sha256 = pap_sha256(input->bytes, input->size);
    pap_status status = read_format(&sheet, input, 0, err);
    if (status == PAP_OK)
        status = pap_sheet_settle(&sheet, err);
    pap_sheet_free(&sheet);
    pap_arena_adopt(&table->arena, table->lines);
    if (status == PAP_OK) {
        *out = table;
    } else {
        pap_error_locate(err, PAP_AT(.file = source));
        pap_table_free(table);
    }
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
    const uint64_t room = SIZE_MAX / 4;
    pap_status status =
        pap_file_view_open(path, (size_t)(room < MOST_BYTES ? room : MOST_BYTES), &view, err);
    if (status == PAP_OK)
        status = parse(&(pap_input){view.size ? view.bytes : "", view.size, view.mapped}, path,
                       request, out, err);
    pap_file_view_close(&view);
    return status;
}
