#include "data/read/excel/opening.h"

#include <strings.h>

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

static pap_status read_opening(const pap_sheet *sheet, pap_workbook *book, opening *out,
                               pap_error *err)
{
    const pap_status status = pap_worksheet_walk(book, out->sheet, take_opening, out, NULL, err);
    if (status != PAP_OK || !out->count)
        return status;
    out->header = pap_header_choose(sheet->request, out->rows, out->count);
    const pap_names *header = &out->rows[out->header];
    out->matches = pap_header_matches(sheet->request, header, &out->complete);
    if (!sheet->request->columns || sheet->request->file.header.count)
        out->matches = pap_header_filled(header) > 2;
    return PAP_OK;
}

static bool is_better(const opening *tried, const opening *best)
{
    if (tried->complete != best->complete)
        return tried->complete;
    return tried->matches > best->matches || !best->count;
}

/* It is the sheet with most of the requested columns. With none named, it is the first that is more
 * than a list of notes. */
static pap_status choose_sheet(const pap_sheet *sheet, pap_workbook *book, opening *best,
                               pap_error *err)
{
    const char *source = sheet->table->source, *rival = NULL;
    pap_status status = PAP_OK;
    bool any = false;
    for (size_t i = 0; status == PAP_OK && i < book->parts.count; i++) {
        if (sheet->part && strcasecmp(sheet->part, book->titles.items[i]) != 0)
            continue;
        opening tried = {.sheet = i};
        any = true;
        status = read_opening(sheet, book, &tried, err);
        if (is_better(&tried, best)) {
            pap_arena_free(&best->arena);
            *best = tried;
            rival = NULL;
        } else {
            rival =
                tried.complete && tried.matches == best->matches ? book->titles.items[i] : rival;
            pap_arena_free(&tried.arena);
        }
    }
    if (status == PAP_OK && !any)
        return pap_fail(err, PAP_EINPUT, "%s has no sheet \"%.100s\". %s", source, sheet->part,
                        pap_names_advice(&book->arena, &book->titles, sheet->part));
    if (status == PAP_OK && rival)
        return pap_fail(err, PAP_EINPUT,
                        "%s has the columns on two sheets, \"%s\" and \"%s\". Name the one to read "
                        "as the source's \"sheet\" or with --sheet",
                        source, book->titles.items[best->sheet], rival);
    if (status == PAP_OK && !best->count)
        return pap_fail(err, PAP_EINPUT, "%s is empty: it has no header row of column names",
                        source);
    return status;
}

/* The number of empty columns to the left of the table. */
static size_t margin_of(const opening *found)
{
    size_t margin = SIZE_MAX;
    for (const pap_names *row = found->rows; row < found->rows + found->count; row++)
        for (size_t i = 0; i < row->count && i < margin; i++)
            margin = *row->items[i] ? i : margin;
    return margin == SIZE_MAX ? 0 : margin;
}

pap_status pap_excel_find_header(pap_sheet *sheet, pap_workbook *book, pap_excel_header *out,
                                 pap_error *err)
{
    opening best = {0};
    const pap_status status = choose_sheet(sheet, book, &best, err);
    const pap_names *given = &sheet->request->file.header;
    const pap_names *names = given->count ? given : &best.rows[best.header];
    *out =
        (pap_excel_header){.sheet = best.sheet, .row = given->count ? 0 : best.lines[best.header]};
    for (size_t i = given->count ? margin_of(&best) : 0; i; i--)
        pap_header_add(&sheet->arena, &out->names, (pap_span){"", 0});
    for (size_t i = 0; i < names->count; i++)
        pap_header_add(&sheet->arena, &out->names,
                       (pap_span){names->items[i], strlen(names->items[i])});
    pap_arena_free(&best.arena);
    return status;
}
