/* A document as GitHub's Markdown. */
#include <string.h>

#include "report/document/formats.h"

/* `line_end` stands for a line break in the text. */
static void escape(const char *text, const char *line_end, pap_buffer *out)
{
    for (const char *at = text; *at; at++) {
        /* At the start of a line, these would begin a heading or a list. */
        const char *start = at;
        while (start > text && strchr("0123456789 ", start[-1]))
            start--;
        const bool opens = (start == text || start[-1] == '\n') && *line_end != ' ' &&
                           (strchr("#+=-", *at) || (strchr(".)", *at) && at[1] == ' '));
        if (*at == '\n')
            pap_buffer_puts(out, line_end);
        else if ((unsigned char)*at < ' ')
            pap_buffer_puts(out, " ");
        else
            pap_buffer_printf(out, opens || strchr("\\`*_[]<>|&!~$", *at) ? "\\%c" : "%c", *at);
    }
}

static void add_bold(const char *text, pap_buffer *out)
{
    pap_buffer_puts(out, "**");
    escape(text, " ", out);
    pap_buffer_puts(out, "**");
}

/* Markdown has one row of headings, so the header's rows share it. */
static void add_rows(pap_arena *arena, const pap_grid_layout *layout, size_t first, size_t end,
                     pap_buffer *out)
{
    for (size_t column = 0; column < layout->columns; column++) {
        pap_buffer words = {0};
        for (size_t row = first; row < end; row++) {
            const char *text =
                pap_grid_words(arena, &layout->cells[row * layout->columns + column]);
            if (*text)
                pap_buffer_item(&words, " ", "%s", text);
        }
        pap_buffer_puts(out, column ? " | " : "| ");
        escape(pap_buffer_text(&words), " ", out);
        pap_buffer_free(&words);
    }
    pap_buffer_puts(out, " |\n");
}

static void add_table(pap_arena *arena, const pap_element *table, pap_buffer *out)
{
    const pap_grid_layout layout = pap_grid_lay_out(arena, &table->grid);
    if (!layout.rows)
        return;
    if (table->number) {
        add_bold(pap_element_caption(arena, table), out);
        pap_buffer_puts(out, "\n\n");
    }
    add_rows(arena, &layout, 0, layout.header_rows, out);
    for (const char *align = layout.align; *align; align++)
        pap_buffer_puts(out, *align == 'r' ? "|---:" : *align == 'c' ? "|:---:" : "|---");
    pap_buffer_puts(out, "|\n");
    for (size_t row = layout.header_rows; row < layout.rows; row++)
        add_rows(arena, &layout, row, row + 1, out);
    pap_buffer_puts(out, "\n");
    if (table->grid.notes) {
        escape(table->grid.notes, "\\\n", out);
        pap_buffer_puts(out, "\n\n");
    }
}

static void add_text(pap_arena *arena, const pap_element *element, pap_buffer *out)
{
    static const char *const openings[PAP_FOOTER + 1] = {
        [PAP_TITLE] = "# ",  [PAP_SECTION] = "## ", [PAP_SUBSECTION] = "### ",
        [PAP_BANNER] = "> ", [PAP_ITEM] = "- ",     [PAP_FACT] = "- "};
    const bool listed = element->kind == PAP_ITEM || element->kind == PAP_FACT;
    const int indent = (int)(2 * element->depth);
    const char *line_end = element->kind <= PAP_SUBSECTION
                               ? " "
                               : pap_arena_printf(arena, "\\\n%*s", listed ? indent + 2 : 0, "");
    pap_buffer_printf(out, "%*s%s", indent, "",
                      openings[element->kind] ? openings[element->kind] : "");
    if (element->lead) {
        add_bold(element->lead, out);
        pap_buffer_puts(out, element->kind == PAP_FACT ? ": " : " ");
    }
    escape(element->text, line_end, out);
    if (element->value) {
        pap_buffer_puts(out, *element->text ? " " : "");
        add_bold(element->value, out);
    }
    if (element->badge)
        escape(pap_arena_printf(arena, " (%s)", element->badge), " ", out);
    if (element->aside)
        escape(pap_arena_printf(arena, "\n%s", element->aside), line_end, out);
    const bool continues = listed && element->next && element->next->kind == element->kind;
    pap_buffer_puts(out, continues ? "\n" : "\n\n");
}

static void add_verbatim(const char *text, pap_buffer *out)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\r\n");
        pap_buffer_printf(out, "    %.*s\n", (int)length, text);
    }
    pap_buffer_puts(out, "\n");
}

void pap_document_markdown(const pap_document *document, pap_buffer *out)
{
    pap_buffer_puts(out, "<!-- " PAP_OWN_FILE " -->\n\n");
    for (const pap_element *element = document->first; element; element = element->next) {
        pap_arena arena = {0};
        if (element->kind == PAP_TABLE)
            add_table(&arena, element, out);
        else if (element->kind == PAP_VERBATIM)
            add_verbatim(element->text, out);
        else if (element->kind != PAP_FIGURE && element->kind != PAP_FOLD_END)
            add_text(&arena, element, out);
        pap_arena_free(&arena);
    }
    pap_buffer_truncate(out, out->size - 1);
}
