#include "report/latex/latex.h"

/* A table with more lines than this may not fit a page, and so cannot float. */
enum { FLOATING_LINES = 40 };

static void add_rows(pap_arena *arena, const pap_grid_layout *layout, size_t first, size_t end,
                     const char *rule, pap_buffer *out)
{
    for (size_t row = first; row < end; row++) {
        const pap_grid_entry *cells = layout->cells + row * layout->columns;
        if (cells->ruled)
            pap_buffer_printf(out, "\\%s\n", rule);
        for (size_t column = 0; column < layout->columns; column += 1 + cells[column].spans_more) {
            pap_buffer_puts(out, column ? " & " : "");
            if (cells[column].spans_more)
                pap_buffer_printf(out, "\\multicolumn{%zu}{%s}{", 1 + cells[column].spans_more,
                                  column ? "c" : "@{}l");
            pap_latex_text(pap_grid_words(arena, &cells[column]), out);
            pap_buffer_puts(out, cells[column].spans_more ? "}" : "");
        }
        pap_buffer_puts(out, " \\\\\n");
    }
}

void pap_latex_tabular(const pap_grid *grid, pap_buffer *out)
{
    pap_arena arena = {0};
    const pap_grid_layout layout = pap_grid_lay_out(&arena, grid);
    if (layout.rows) {
        pap_buffer_printf(out, "\\begin{tabular}{%s}\n\\hline\n", layout.align);
        add_rows(&arena, &layout, 0, layout.header_rows, "hline", out);
        pap_buffer_puts(out, "\\hline\n");
        add_rows(&arena, &layout, layout.header_rows, layout.rows, "hline", out);
        pap_buffer_puts(out, "\\hline\n\\end{tabular}\n");
    }
    pap_arena_free(&arena);
}

/* Columns that fill the line: at their own widths if those fit, and otherwise at their shares. */
static void add_columns(const pap_grid_layout *layout, bool fixed, pap_buffer *out)
{
    if (!fixed) {
        pap_buffer_printf(out, "{@{\\extracolsep{\\fill}}%s@{}}\n", layout->align);
        return;
    }
    pap_buffer_puts(out, "{@{}");
    for (size_t column = 0; column < layout->columns; column++) {
        const char align = layout->align[column];
        const int gaps = (column > 0) + (column + 1 < layout->columns);
        pap_buffer_printf(
            out, "\n  >{\\%s\\arraybackslash}p{\\dimexpr %.3f\\linewidth-%d\\tabcolsep\\relax}",
            align == 'l'   ? "raggedright"
            : align == 'r' ? "raggedleft"
                           : "centering",
            layout->shares[column] - 0.0005, gaps);
    }
    pap_buffer_puts(out, "@{}}\n");
}

static void add_caption(const pap_grid *grid, const char *after, pap_buffer *out)
{
    if (!grid->caption)
        return;
    pap_buffer_puts(out, "\\caption{");
    pap_latex_text(grid->caption, out);
    pap_buffer_printf(out, "}%s\n", after);
}

static void add_header(pap_arena *arena, const pap_grid_layout *layout, pap_buffer *out)
{
    pap_buffer_puts(out, "\\toprule\n");
    add_rows(arena, layout, 0, layout->header_rows, "midrule", out);
    pap_buffer_puts(out, "\\midrule\n");
}

static void add_notes(const pap_grid *grid, pap_buffer *out)
{
    if (!grid->notes)
        return;
    pap_buffer_puts(out, "\\par\\smallskip\\noindent\\parbox{\\linewidth}{\\footnotesize ");
    pap_latex_text(grid->notes, out);
    pap_buffer_puts(out, "}\n");
}

static void add_floating(pap_arena *arena, const pap_grid *grid, const pap_grid_layout *layout,
                         pap_buffer *out)
{
    pap_buffer_puts(out, "\\begin{table}\n");
    add_caption(grid, "", out);
    pap_buffer_puts(out, "\\smallskip\\small\n\\begin{tabular*}{\\linewidth}");
    add_columns(layout, layout->wraps, out);
    add_header(arena, layout, out);
    add_rows(arena, layout, layout->header_rows, layout->rows, "midrule", out);
    pap_buffer_puts(out, "\\bottomrule\n\\end{tabular*}\n");
    add_notes(grid, out);
    pap_buffer_puts(out, "\\end{table}\n");
}

static void add_long(pap_arena *arena, const pap_grid *grid, const pap_grid_layout *layout,
                     pap_buffer *out)
{
    pap_buffer_puts(out,
                    "{\\small\\setlength{\\LTpost}{0pt}\\setlength{\\LTcapwidth}{\\linewidth}\n"
                    "\\begin{longtable}");
    add_columns(layout, true, out);
    add_caption(grid, " \\\\", out);
    add_header(arena, layout, out);
    pap_buffer_puts(out, "\\endfirsthead\n");
    add_header(arena, layout, out);
    pap_buffer_puts(out, "\\endhead\n");
    add_rows(arena, layout, layout->header_rows, layout->rows, "midrule", out);
    pap_buffer_puts(out, "\\bottomrule\n\\end{longtable}}\n");
    /* A longtable takes a number even without a caption. */
    pap_buffer_puts(out, grid->caption ? "" : "\\addtocounter{table}{-1}\n");
    add_notes(grid, out);
    pap_buffer_puts(out, "\\bigskip\n");
}

void pap_latex_table(const pap_grid *grid, pap_buffer *out)
{
    pap_arena arena = {0};
    const pap_grid_layout layout = pap_grid_lay_out(&arena, grid);
    if (layout.rows * (layout.wraps && !grid->journal ? 3 : 1) > FLOATING_LINES)
        add_long(&arena, grid, &layout, out);
    else if (layout.rows)
        add_floating(&arena, grid, &layout, out);
    pap_arena_free(&arena);
}
