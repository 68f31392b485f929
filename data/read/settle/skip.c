#include "data/read/settle/skip.h"

#include <assert.h>

static bool holds_import_id(const pap_sheet *sheet, size_t row)
{
    for (size_t i = 0; row < sheet->table->rows && i < sheet->column_count; i++) {
        const char *text = pap_cell_text(sheet, sheet->columns[i].cells[row]);
        if (text &&
            (strncmp(text, "{\"ImportId\"", 11) == 0 || strncmp(text, "{'ImportId'", 11) == 0))
            return true;
    }
    return false;
}

/* "Response ID" under ResponseId, or under the V1 of old exports. */
static bool starts_with_questions(const pap_sheet *sheet)
{
    static const char *const pairs[][2] = {{"responseid", "responseid"},
                                           {"startdate", "startdate"},
                                           {"recordeddate", "recordeddate"},
                                           {"v1", "responseid"}};
    pap_buffer name = {0}, cell = {0};
    bool found = false;
    for (size_t i = 0; sheet->table->rows && !found && i < sheet->column_count; i++) {
        const char *text = pap_cell_text(sheet, sheet->columns[i].cells[0]);
        pap_spelling_fold(sheet->columns[i].name, "", &name);
        pap_spelling_fold(text ? text : "", "", &cell);
        for (size_t k = 0; k < PAP_COUNT(pairs); k++)
            found |= strcmp(pap_buffer_text(&name), pairs[k][0]) == 0 &&
                     strcmp(pap_buffer_text(&cell), pairs[k][1]) == 0;
    }
    pap_buffer_free(&name);
    pap_buffer_free(&cell);
    return found;
}

static size_t qualtrics_rows(const pap_sheet *sheet)
{
    if (holds_import_id(sheet, 1))
        return 2;
    return holds_import_id(sheet, 0) || starts_with_questions(sheet);
}

void pap_skip_rows(pap_sheet *sheet)
{
    const size_t rows = sheet->table->rows, asked = sheet->request->file.skip;
    const size_t found = pap_sheet_is_old(sheet) ? 0 : qualtrics_rows(sheet);
    const size_t most = asked > found ? asked : found, skipped = most < rows ? most : rows;
    if (sheet->probe) {
        assert(sheet->probe == &sheet->columns[sheet->column_count - 1]);
        pap_sheet_release(sheet->probe);
        sheet->column_count--;
        sheet->probe = NULL;
    }
    sheet->table->rows = 0;
    pap_sheet_keep_rows(sheet, skipped, rows - skipped);
}
