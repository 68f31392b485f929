/* A document as HTML. */
#include "report/document/formats.h"
#include "report/html/page.h"
#include "report/html/svg.h"

/* In characters: a table that is wider is set as a card a row on a telephone. */
enum { NARROW_LINE = 44 };

static const char *const shades[] = {
    [PAP_SHADE_PLAIN] = NULL,  [PAP_SHADE_MUTED] = "muted", [PAP_SHADE_MARK] = "mark",
    [PAP_SHADE_GOOD] = "good", [PAP_SHADE_WARY] = "wary",   [PAP_SHADE_BAD] = "bad"};

static void add_shaded(pap_html *html, pap_shade shade, const char *text)
{
    if (shade == PAP_SHADE_PLAIN || !*text) {
        pap_html_text(html, "%s", text);
        return;
    }
    pap_html_open(html, "span", NULL);
    pap_html_attribute(html, "class", "%s%s", shade >= PAP_SHADE_MARK ? "badge " : "",
                       shades[shade]);
    pap_html_text(html, "%s", text);
    pap_html_close(html);
}

static void add_aside(pap_html *html, const char *aside)
{
    if (aside && *aside) {
        pap_html_text(html, " ");
        pap_html_element(html, "span", "aside", "%s", aside);
    }
}

static void add_row(pap_html *html, const pap_grid_layout *layout, size_t row, bool cards)
{
    const pap_grid_entry *cells = layout->cells + row * layout->columns;
    const bool header = row < layout->header_rows;
    pap_html_open(html, "tr", cells->ruled ? "ruled" : NULL);
    for (size_t column = 0; column < layout->columns; column += 1 + cells[column].spans_more) {
        const char align = layout->align[column];
        pap_html_open(html, header ? "th" : "td",
                      align == 'r'   ? "number"
                      : align == 'c' ? "centre"
                                     : NULL);
        if (cells[column].spans_more)
            pap_html_attribute(html, "colspan", "%zu", 1 + cells[column].spans_more);
        if (cards && !header && column)
            pap_html_attribute(html, "data-label", "%s", layout->cells[column].text);
        add_shaded(html, cells[column].shade, cells[column].text);
        add_aside(html, cells[column].aside);
        pap_html_close(html);
    }
    pap_html_close(html);
}

static void add_table(pap_arena *arena, pap_html *html, const pap_element *element)
{
    const pap_grid_layout layout = pap_grid_lay_out(arena, &element->grid);
    if (!layout.rows)
        return;
    size_t width = 0;
    for (size_t column = 0; column < layout.columns; column++)
        width += layout.widths[column] + 2;
    const bool cards = !element->grid.journal && width > NARROW_LINE;
    pap_html_open(html, "div", "scroll");
    if (element->anchor)
        pap_html_attribute(html, "id", "%s", element->anchor);
    pap_html_open(html, "table", element->grid.journal ? "journal" : cards ? "cards" : NULL);
    if (element->number)
        pap_html_element(html, "caption", NULL, "%s", pap_element_caption(arena, element));
    for (size_t row = 0; row < layout.rows; row++) {
        if (row == 0 || row == layout.header_rows)
            pap_html_open(html, row ? "tbody" : "thead", NULL);
        add_row(html, &layout, row, cards);
        if (row + 1 == layout.header_rows || row + 1 == layout.rows)
            pap_html_close(html);
    }
    pap_html_close(html);
    pap_html_close(html);
    if (element->grid.notes)
        pap_html_element(html, "p", "notes", "%s", element->grid.notes);
}

/* A figure is drawn at two widths, of which the style sheet shows one. */
static void add_figure(pap_arena *arena, pap_html *html, const pap_element *element)
{
    for (int narrow = 0; narrow < 2; narrow++) {
        const double width = narrow ? PAP_NARROW_DRAWING : PAP_WIDE_DRAWING;
        for (const pap_drawing *drawing = pap_element_draw(arena, element, width); drawing;
             drawing = drawing->next) {
            pap_html_open(html, "figure", narrow ? "narrow" : "wide");
            pap_svg_inline(html, drawing, pap_element_title(element));
            pap_html_close(html);
        }
    }
}

static void add_words(pap_html *html, const pap_element *element)
{
    if (element->lead && element->kind != PAP_FACT) {
        pap_html_element(html, "strong", NULL, "%s", element->lead);
        pap_html_text(html, " ");
    }
    if (element->code)
        pap_html_element(html, "span", "digest", "%s", element->text);
    else
        pap_html_text(html, "%s", element->text);
    if (element->value) {
        pap_html_text(html, "%s", *element->text ? " " : "");
        pap_html_element(html, "strong", NULL, "%s", element->value);
    }
    if (element->badge) {
        pap_html_text(html, " ");
        add_shaded(html, element->shade > PAP_SHADE_MARK ? element->shade : PAP_SHADE_MARK,
                   element->badge);
    }
    if (element->link) {
        pap_html_text(html, "%s", *element->text ? " " : "");
        pap_html_link(html, element->link, element->link_text);
    }
    add_aside(html, element->aside);
}

static void add_text(pap_arena *arena, pap_html *html, const pap_element *element)
{
    static const char *const tags[] = {
        [PAP_TITLE] = "h1",    [PAP_SECTION] = "h2",   [PAP_SUBSECTION] = "h3",
        [PAP_PARAGRAPH] = "p", [PAP_BANNER] = "p",     [PAP_ITEM] = "li",
        [PAP_FACT] = "dd",     [PAP_VERBATIM] = "pre", [PAP_FOLD] = "summary",
        [PAP_FOOTER] = "div"};
    const char *shade = element->badge ? NULL : shades[element->shade];
    if (element->kind == PAP_FACT)
        pap_html_element(html, "dt",
                         element->depth ? pap_arena_printf(arena, "in%zu",
                                                           element->depth < 4 ? element->depth : 4)
                                        : NULL,
                         "%s", element->lead);
    pap_html_open(html, tags[element->kind],
                  element->kind == PAP_BANNER
                      ? pap_arena_printf(arena, "banner %s", shade ? shade : "")
                      : shade);
    if (element->anchor)
        pap_html_attribute(html, "id", "%s", element->anchor);
    if (element->kind == PAP_TITLE)
        pap_html_attribute(html, "dir", "auto");
    add_words(html, element);
    pap_html_close(html);
}

/* What holds a run of elements of this kind, or NULL. */
static const char *holder_of(pap_element_kind kind)
{
    return kind == PAP_ITEM ? "ul" : kind == PAP_FACT ? "dl" : kind == PAP_FOOTER ? "footer" : NULL;
}

void pap_document_html(const pap_document *document, pap_html *html)
{
    const pap_element *before = NULL;
    for (const pap_element *element = document->first; element; element = element->next) {
        pap_arena arena = {0};
        const char *holder = holder_of(element->kind);
        if (holder && (!before || before->kind != element->kind))
            pap_html_open(html, holder, NULL);
        if (element->kind == PAP_FOLD)
            pap_html_open(html, "details", NULL);
        if (element->kind == PAP_TABLE)
            add_table(&arena, html, element);
        else if (element->kind == PAP_FIGURE)
            add_figure(&arena, html, element);
        else if (element->kind == PAP_FOLD_END)
            pap_html_close(html);
        else
            add_text(&arena, html, element);
        if (holder && (!element->next || element->next->kind != element->kind))
            pap_html_close(html);
        before = element;
        pap_arena_free(&arena);
    }
}

void pap_document_page(const pap_document *document, pap_buffer *out)
{
    pap_html html = {0};
    pap_page_begin(&html, document->title);
    pap_document_html(document, &html);
    pap_page_end(&html);
    pap_buffer_add(out, html.out.data, html.out.size);
    pap_buffer_free(&html.out);
}
