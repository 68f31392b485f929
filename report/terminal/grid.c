#include "report/terminal/grid.h"

#include "report/terminal/print.h"

static void add_row(pap_arena *arena, const pap_grid_layout *layout, size_t row, pap_buffer *line)
{
    const pap_grid_entry *cells = layout->cells + row * layout->columns;
    for (size_t column = 0; column < layout->columns; column += 1 + cells[column].spans_more) {
        const char *text = pap_grid_words(arena, &cells[column]);
        int gap = (int)layout->widths[column] - (int)pap_text_width(text);
        for (size_t k = 1; k <= cells[column].spans_more; k++)
            gap += 2 + (int)layout->widths[column + k];
        gap = gap > 0 ? gap : 0;
        const char align = layout->align[column];
        const int before = align == 'r' ? gap : align == 'c' ? gap / 2 : 0;
        pap_buffer_printf(line, "  %*s%s%*s", before, "", text, gap - before, "");
    }
    while (line->size && line->data[line->size - 1] == ' ')
        pap_buffer_truncate(line, line->size - 1);
}

void pap_grid_layout_print(const pap_grid_layout *layout)
{
    pap_arena arena = {0};
    for (size_t row = 0; row < layout->rows; row++) {
        pap_buffer line = {0};
        add_row(&arena, layout, row, &line);
        if (row < layout->header_rows)
            pap_print_toned(PAP_TONE_BOLD, pap_buffer_text(&line));
        pap_print("%s\n", row < layout->header_rows ? "" : pap_buffer_text(&line));
        pap_buffer_free(&line);
    }
    pap_arena_free(&arena);
}

void pap_grid_print(pap_grid *grid)
{
    const pap_grid_layout layout = pap_grid_lay_out(&grid->arena, grid);
    pap_grid_layout_print(&layout);
    pap_grid_free(grid);
}
