/* A document as a Word file. */
#include "report/document/formats.h"
#include "report/word/word.h"

static void add_text(pap_arena *arena, pap_html *xml, const pap_element *element)
{
    static const char *const styles[] = {
        [PAP_TITLE] = "Title",      [PAP_SECTION] = "Heading1", [PAP_SUBSECTION] = "Heading2",
        [PAP_PARAGRAPH] = "Normal", [PAP_BANNER] = "Quote",     [PAP_ITEM] = "ListBullet",
        [PAP_FACT] = "Fact",        [PAP_VERBATIM] = "Normal",  [PAP_FOLD] = "Normal",
        [PAP_FOOTER] = "TableNotes"};
    static const char code[] =
        "<w:rFonts w:ascii=\"Courier New\" w:hAnsi=\"Courier New\"/><w:sz w:val=\"17\"/>";
    const bool fact = element->kind == PAP_FACT;
    pap_word_markup(xml, "<w:p><w:pPr><w:pStyle w:val=\"%s\"/>", styles[element->kind]);
    if (element->depth)
        pap_word_markup(xml, "<w:ind w:left=\"%zu\" w:hanging=\"360\"/>",
                        360 * (1 + element->depth));
    pap_word_markup(xml, "</w:pPr>");
    if (element->lead)
        pap_word_run(xml, fact ? "<w:i/>" : "<w:b/>",
                     pap_arena_printf(arena, "%s%s ", element->lead, fact ? ":" : ""));
    pap_word_run(xml, element->code || element->kind == PAP_VERBATIM ? code : "", element->text);
    if (element->value)
        pap_word_run(xml, "<w:b/>",
                     pap_arena_printf(arena, "%s%s", *element->text ? " " : "", element->value));
    if (element->badge)
        pap_word_run(xml, "", pap_arena_printf(arena, " (%s)", element->badge));
    if (element->aside)
        pap_word_run(xml, "<w:sz w:val=\"20\"/>", pap_arena_printf(arena, "\n%s", element->aside));
    pap_word_markup(xml, "</w:p>\n");
}

pap_status pap_document_word(const pap_document *document, pap_buffer *out, pap_error *err)
{
    pap_html xml = {0};
    size_t shapes = 0;
    for (const pap_element *element = document->first; element; element = element->next) {
        pap_arena arena = {0};
        if (element->kind == PAP_TABLE)
            pap_word_table(&xml, element);
        else if (element->kind == PAP_FIGURE)
            for (const pap_drawing *drawing = pap_element_draw(&arena, element, PAP_WIDE_DRAWING);
                 drawing; drawing = drawing->next)
                pap_word_drawing(&xml, drawing, pap_element_title(element), &shapes);
        else if (element->kind != PAP_FOLD_END)
            add_text(&arena, &xml, element);
        pap_arena_free(&arena);
    }
    const pap_status status = pap_word_package(&xml.out, out, err);
    pap_buffer_free(&xml.out);
    return status;
}
