#include "report/terminal/grid.h"

#include <stdlib.h>
#include <string.h>

#include "report/terminal/print.h"

void pap_grid_cell(pap_grid *grid, const char *format, ...)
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
    const size_t columns = strlen(grid->align);
    if (*cell && grid->count >= columns)
        grid->filled |= UINT64_C(1) << grid->count % columns;
    grid->cells[grid->count++] = cell;
    pap_buffer_free(&text);
}

void pap_grid_cells(pap_grid *grid, ...)
{
    va_list args;
    va_start(args, grid);
    for (const char *cell; (cell = va_arg(args, const char *));)
        pap_grid_cell(grid, "%s", cell);
    va_end(args);
}

bool pap_grid_shows(const pap_grid *grid, size_t column)
{
    return grid->filled >> column & 1;
}

void pap_grid_free(pap_grid *grid)
{
    free(grid->cells);
    pap_arena_free(&grid->arena);
    *grid = (pap_grid){.align = grid->align};
}

void pap_grid_print(pap_grid *grid)
{
    const size_t columns = strlen(grid->align);
    size_t *widths = PAP_NEW(&grid->arena, size_t, columns);
    for (size_t column = 0; column < columns; column++)
        for (size_t i = pap_grid_shows(grid, column) ? column : grid->count; i < grid->count;
             i += columns) {
            const size_t width = pap_text_width(grid->cells[i]);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    pap_buffer line = {0};
    for (size_t first = 0; first < grid->count; first += columns) {
        for (size_t column = 0; column < columns && first + column < grid->count; column++) {
            if (!widths[column])
                continue;
            const char *cell = grid->cells[first + column];
            const int gap = (int)(widths[column] - pap_text_width(cell));
            const bool right = grid->align[column] == 'r';
            pap_buffer_printf(&line, "  %*s%s%*s", right ? gap : 0, "", cell, right ? 0 : gap, "");
        }
        while (line.size && line.data[line.size - 1] == ' ')
            pap_buffer_truncate(&line, line.size - 1);
        if (first == 0)
            pap_print_toned(PAP_TONE_BOLD, pap_buffer_text(&line));
        pap_print("%s\n", first == 0 ? "" : pap_buffer_text(&line));
        pap_buffer_free(&line);
    }
    pap_grid_free(grid);
}
