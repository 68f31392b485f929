/* Tables with a journal's three rules. They are formatted directly, and so look the same when
 * they are pasted into a paper. */
#include "report/word/word.h"

/* A table of at most so many rows is kept on one page. */
enum { UNBROKEN_ROWS = 40 };

static void add_rule(pap_html *xml, const char *side, int eighths)
{
    pap_word_markup(xml, "<w:%s w:val=\"single\" w:sz=\"%d\" w:space=\"0\" w:color=\"000000\"/>",
                    side, eighths);
}

static void add_row(pap_arena *arena, pap_html *xml, const pap_grid_layout *layout, size_t row)
{
    const pap_grid_entry *cells = layout->cells + row * layout->columns;
    const bool header = row < layout->header_rows;
    pap_word_markup(xml, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>", header ? "<w:tblHeader/>" : "");
    for (size_t column = 0; column < layout->columns; column += 1 + cells[column].spans_more) {
        const char align = (char)(cells[column].spans_more && column ? 'c' : layout->align[column]);
        double share = 0;
        for (size_t k = 0; k <= cells[column].spans_more; k++)
            share += layout->shares[column + k];
        pap_word_markup(xml, "<w:tc><w:tcPr><w:tcW w:w=\"%.0f\" w:type=\"dxa\"/>",
                        share * PAP_WORD_LINE);
        if (cells[column].spans_more)
            pap_word_markup(xml, "<w:gridSpan w:val=\"%zu\"/>", 1 + cells[column].spans_more);
        pap_word_markup(xml, "<w:tcBorders>");
        if (cells->ruled)
            add_rule(xml, "top", 4);
        if (row + 1 == layout->header_rows)
            add_rule(xml, "bottom", 4);
        pap_word_markup(xml,
                        "</w:tcBorders></w:tcPr><w:p><w:pPr><w:pStyle w:val=\"TableText\"/>%s"
                        "<w:jc w:val=\"%s\"/></w:pPr>",
                        header || layout->rows <= UNBROKEN_ROWS ? "<w:keepNext/>" : "",
                        align == 'r'   ? "right"
                        : align == 'c' ? "center"
                                       : "left");
        pap_word_run(xml, "", pap_grid_words(arena, &cells[column]));
        pap_word_markup(xml, "</w:p></w:tc>");
    }
    pap_word_markup(xml, "</w:tr>\n");
}

static void add_paragraph(pap_html *xml, const char *style, const char *text)
{
    pap_word_markup(xml, "<w:p><w:pPr><w:pStyle w:val=\"%s\"/></w:pPr>", style);
    pap_word_run(xml, "", text);
    pap_word_markup(xml, "</w:p>\n");
}

void pap_word_table(pap_html *xml, const pap_element *table)
{
    pap_arena arena = {0};
    const pap_grid_layout layout = pap_grid_lay_out(&arena, &table->grid);
    if (!layout.rows)
        goto done;
    if (table->number)
        add_paragraph(xml, "Caption", pap_element_caption(&arena, table));
    pap_word_markup(xml, "<w:tbl><w:tblPr><w:tblW w:w=\"5000\" w:type=\"pct\"/><w:tblBorders>");
    add_rule(xml, "top", 8);
    add_rule(xml, "bottom", 8);
    pap_word_markup(xml, "</w:tblBorders><w:tblLayout w:type=\"fixed\"/><w:tblCellMar>"
                         "<w:left w:w=\"70\" w:type=\"dxa\"/><w:right w:w=\"70\" w:type=\"dxa\"/>"
                         "</w:tblCellMar></w:tblPr><w:tblGrid>");
    for (size_t column = 0; column < layout.columns; column++)
        pap_word_markup(xml, "<w:gridCol w:w=\"%.0f\"/>", layout.shares[column] * PAP_WORD_LINE);
    pap_word_markup(xml, "</w:tblGrid>\n");
    for (size_t row = 0; row < layout.rows; row++)
        add_row(&arena, xml, &layout, row);
    pap_word_markup(xml, "</w:tbl>\n");
    /* Even if it is empty, since Word would join two tables that touch. */
    add_paragraph(xml, "TableNotes", table->grid.notes);
done:
    pap_arena_free(&arena);
}
