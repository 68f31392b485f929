#include "report/document/document.h"

static pap_element *append(pap_document *document, pap_element_kind kind, const char *text)
{
    pap_element *element = PAP_NEW(&document->arena, pap_element, 1);
    *element = (pap_element){.kind = kind, .text = text};
    *(document->last ? &document->last->next : &document->first) = element;
    document->last = element;
    return element;
}

static const char *formatted(pap_document *document, const char *format, va_list args)
{
    pap_buffer text = {0};
    pap_buffer_vprintf(&text, format, args);
    const char *copy = pap_arena_printf(&document->arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return copy;
}

pap_element *pap_document_add(pap_document *document, pap_element_kind kind, const char *format,
                              ...)
{
    va_list args;
    va_start(args, format);
    pap_element *element = append(document, kind, formatted(document, format, args));
    va_end(args);
    return element;
}

pap_element *pap_document_fact(pap_document *document, const char *term, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pap_element *element = append(document, PAP_FACT, formatted(document, format, args));
    va_end(args);
    element->lead = pap_arena_printf(&document->arena, "%s", term);
    return element;
}

void pap_document_items(pap_document *document, const pap_names *sentences, pap_shade shade)
{
    for (size_t i = 0; i < sentences->count; i++)
        pap_document_add(document, PAP_ITEM, "%s", sentences->items[i])->shade = shade;
}

pap_element *pap_document_table(pap_document *document, pap_grid grid)
{
    pap_element *element = append(document, PAP_TABLE, "");
    element->grid = grid;
    element->number = grid.caption ? ++document->captions : 0;
    return element;
}

void pap_document_plot(pap_document *document, const pap_plot *plot)
{
    pap_plot *copy = PAP_NEW(&document->arena, pap_plot, 1);
    *copy = *plot;
    append(document, PAP_FIGURE, "")->plot = copy;
}

void pap_document_flowchart(pap_document *document, const pap_flowchart *chart)
{
    pap_flowchart *copy = PAP_NEW(&document->arena, pap_flowchart, 1);
    *copy = *chart;
    append(document, PAP_FIGURE, "")->flowchart = copy;
}

void pap_document_free(pap_document *document)
{
    for (pap_element *element = document->first; element; element = element->next)
        pap_grid_free(&element->grid);
    pap_arena_free(&document->arena);
    *document = (pap_document){0};
}

const pap_drawing *pap_element_draw(pap_arena *arena, const pap_element *figure, double width)
{
    return figure->plot ? pap_plot_draw(arena, figure->plot, width)
                        : pap_flowchart_draw(arena, figure->flowchart, width);
}

const char *pap_element_title(const pap_element *figure)
{
    const char *title = figure->plot ? figure->plot->title : figure->flowchart->title;
    return title ? title : "Plot";
}

const char *pap_element_caption(pap_arena *arena, const pap_element *table)
{
    return table->number
               ? pap_arena_printf(arena, "Table %zu. %s", table->number, table->grid.caption)
               : NULL;
}
