#include "report/markup.h"

#include <string.h>

typedef struct {
    const char *start, *between, *end;
    void (*escape)(char c, pap_buffer *out);
} row_style;

static void escape_markdown(char c, pap_buffer *out)
{
    pap_buffer_printf(out, strchr("\\`*_[]<>|&!~$", c) ? "\\%c" : "%c", c);
}

void pap_latex_escape(char c, pap_buffer *out)
{
    static const char specials[] = "\\~^<>|";
    static const char *const names[] = {"backslash", "asciitilde", "asciicircum",
                                        "less",      "greater",    "bar"};
    const char *special = strchr(specials, c);
    if (special)
        pap_buffer_printf(out, "\\text%s{}", names[special - specials]);
    else /* in braces, [ and * are not read as arguments of the line break before them */
        pap_buffer_printf(out, strchr("&%$#_{}", c) ? "\\%c" : strchr("[*", c) ? "{%c}" : "%c", c);
}

static void add_row(const pap_grid *grid, size_t first, const row_style *style, pap_buffer *out)
{
    const char *before = style->start;
    for (size_t column = 0; grid->align[column]; column++) {
        if (!pap_grid_shows(grid, column))
            continue;
        pap_buffer_puts(out, before);
        for (const char *c = grid->cells[first + column]; *c; c++)
            style->escape(*c, out);
        before = style->between;
    }
    pap_buffer_puts(out, style->end);
}

static void add_body(pap_grid *grid, const row_style *style, pap_buffer *out)
{
    for (size_t first = strlen(grid->align); first < grid->count; first += strlen(grid->align))
        add_row(grid, first, style, out);
    pap_grid_free(grid);
}

void pap_grid_markdown(pap_grid *grid, pap_buffer *out)
{
    static const row_style style = {"| ", " | ", " |\n", escape_markdown};
    if (grid->count > strlen(grid->align)) {
        add_row(grid, 0, &style, out);
        for (size_t column = 0; grid->align[column]; column++)
            if (pap_grid_shows(grid, column))
                pap_buffer_puts(out, grid->align[column] == 'r' ? "|---:" : "|---");
        pap_buffer_puts(out, "|\n");
    }
    add_body(grid, &style, out);
}

void pap_grid_latex(pap_grid *grid, pap_buffer *out)
{
    static const row_style style = {"", " & ", " \\\\\n", pap_latex_escape};
    pap_buffer_puts(out, "\\begin{tabular}{");
    for (size_t column = 0; grid->align[column]; column++)
        if (pap_grid_shows(grid, column))
            pap_buffer_add(out, &grid->align[column], 1);
    pap_buffer_puts(out, "}\n\\hline\n");
    add_row(grid, 0, &style, out);
    pap_buffer_puts(out, "\\hline\n");
    add_body(grid, &style, out);
    pap_buffer_puts(out, "\\hline\n\\end{tabular}\n");
}

void pap_grid_html(pap_grid *grid, pap_html *html)
{
    const size_t columns = strlen(grid->align);
    pap_html_open(html, "div", "scroll");
    pap_html_open(html, "table", NULL);
    for (size_t first = 0; first < grid->count; first += columns) {
        if (first <= columns)
            pap_html_open(html, first ? "tbody" : "thead", NULL);
        pap_html_open(html, "tr", NULL);
        for (size_t column = 0; column < columns; column++)
            if (pap_grid_shows(grid, column))
                pap_html_element(html, first ? "td" : "th",
                                 grid->align[column] == 'r' ? "number" : NULL, "%s",
                                 grid->cells[first + column]);
        pap_html_close(html);
        if (first == 0 || first + columns >= grid->count)
            pap_html_close(html);
    }
    pap_html_close(html);
    pap_html_close(html);
    pap_grid_free(grid);
}
