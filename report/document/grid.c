#include "report/document/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/terminal/print.h"

/* In characters: a printed line of a table, the gap between columns, and the longest word that is
 * given room. */
enum { PRINTED_LINE = 96, GUTTER = 3, LONGEST_WORD = 24 };

pap_grid_entry *pap_grid_cell(pap_grid *grid, const char *format, ...)
{
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    if ((grid->count & (grid->count - 1)) == 0)
        grid->cells = pap_resize(grid->cells, 2 * grid->count + 1, sizeof *grid->cells);
    char *cell = pap_arena_printf(&grid->arena, "%s", pap_buffer_text(&text));
    /* A line break in a user's text could pass for a row of its own. */
    for (char *gap = cell; (gap = strpbrk(gap, "\n\t"));)
        *gap = ' ';
    pap_buffer_free(&text);
    grid->cells[grid->count] = (pap_grid_entry){.text = cell};
    return &grid->cells[grid->count++];
}

void pap_grid_cells(pap_grid *grid, ...)
{
    va_list args;
    va_start(args, grid);
    for (const char *cell; (cell = va_arg(args, const char *));)
        pap_grid_cell(grid, "%s", cell);
    va_end(args);
}

void pap_grid_end_row(pap_grid *grid)
{
    while (grid->count % strlen(grid->align))
        pap_grid_cell(grid, "%s", "");
}

void pap_grid_free(pap_grid *grid)
{
    free(grid->cells);
    pap_arena_free(&grid->arena);
    *grid = (pap_grid){.align = grid->align};
}

const char *pap_grid_words(pap_arena *arena, const pap_grid_entry *cell)
{
    if (!cell->aside || !*cell->aside)
        return cell->text;
    return pap_arena_printf(arena, "%s%s(%s)", cell->text, *cell->text ? " " : "", cell->aside);
}

static size_t longest_word(const char *text)
{
    size_t longest = 0;
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, " ");
        longest = length > longest ? length : longest;
    }
    return longest < LONGEST_WORD ? longest : LONGEST_WORD;
}

/* Numbers never wrap. Words share what room is left, by how much more they would like. */
static void measure(pap_arena *arena, pap_grid_layout *layout)
{
    size_t *widths = PAP_NEW(arena, size_t, layout->columns);
    double *shares = PAP_NEW(arena, double, layout->columns);
    double wanted = 0, needed = 0;
    for (size_t column = 0; column < layout->columns; column++) {
        for (size_t row = 0; row < layout->rows; row++) {
            const pap_grid_entry *cell = &layout->cells[row * layout->columns + column];
            const char *text = cell->spans_more ? "" : pap_grid_words(arena, cell);
            const size_t width = pap_text_width(text);
            const bool wraps = row < layout->header_rows || layout->align[column] == 'l';
            widths[column] = width > widths[column] ? width : widths[column];
            shares[column] = fmax(
                shares[column], fmin((double)width, (double)(wraps ? longest_word(text) : width)));
        }
        wanted += (double)widths[column] + GUTTER;
        needed += shares[column] + GUTTER;
    }
    layout->wraps = wanted > PRINTED_LINE;
    const double spare = fmax(PRINTED_LINE - needed, 0);
    const double granted = layout->wraps && wanted > needed ? spare / (wanted - needed) : 1;
    for (size_t column = 0; column < layout->columns; column++)
        shares[column] =
            (shares[column] + GUTTER + granted * ((double)widths[column] - shares[column])) /
            (needed + granted * (wanted - needed));
    layout->widths = widths;
    layout->shares = shares;
}

pap_grid_layout pap_grid_lay_out(pap_arena *arena, const pap_grid *grid)
{
    const size_t columns = strlen(grid->align), header_rows = 1 + grid->subheader_rows;
    const size_t rows = grid->count / columns;
    bool *shown = PAP_NEW(arena, bool, columns);
    for (size_t i = header_rows * columns; i < rows * columns; i++)
        shown[i % columns] |= *grid->cells[i].text || grid->cells[i].aside;
    char *align = PAP_NEW(arena, char, columns + 1);
    pap_grid_layout layout = {.header_rows = header_rows, .align = align};
    for (size_t column = 0; column < columns; column++)
        if (shown[column])
            align[layout.columns++] = grid->align[column];
    layout.rows = layout.columns ? rows : 0;
    pap_grid_entry *cells = PAP_NEW(arena, pap_grid_entry, layout.rows * layout.columns);
    for (size_t i = 0, kept = 0; i < layout.rows * columns; i++) {
        const size_t column = i % columns;
        if (!shown[column])
            continue;
        cells[kept] = grid->cells[i];
        cells[kept].spans_more = 0;
        for (size_t k = 1; k <= grid->cells[i].spans_more && column + k < columns; k++)
            cells[kept].spans_more += shown[column + k];
        kept++;
    }
    layout.cells = cells;
    measure(arena, &layout);
    return layout;
}
