/* A document on the terminal. */
#include <string.h>

#include "report/document/formats.h"
#include "report/terminal/grid.h"
#include "report/terminal/plot.h"
#include "report/terminal/print.h"

static pap_tone tone_of(pap_shade shade)
{
    return shade == PAP_SHADE_GOOD   ? PAP_TONE_GOOD
           : shade == PAP_SHADE_WARY ? PAP_TONE_WARY
           : shade == PAP_SHADE_BAD  ? PAP_TONE_BAD
                                     : PAP_TONE_BOLD;
}

static const char *words_of(pap_arena *arena, const pap_element *element)
{
    return pap_arena_printf(arena, "%s%s%s%s%s%s%s%s", element->text,
                            element->value && *element->text ? " " : "",
                            element->value ? element->value : "", element->badge ? " [" : "",
                            element->badge ? element->badge : "", element->badge ? "]" : "",
                            element->aside ? "\n" : "", element->aside ? element->aside : "");
}

/* Further lines hang under the text, unless the lead is too long for that. */
static void print_text(pap_arena *arena, const pap_element *element)
{
    enum { LONGEST_LEAD = 24 };
    const char *words = words_of(arena, element);
    const char *margin = pap_arena_printf(arena, "%*s%s", (int)(2 * element->depth), "",
                                          element->kind == PAP_ITEM ? "- " : "");
    const char *lead = !element->lead              ? ""
                       : element->kind == PAP_FACT ? pap_arena_printf(arena, "%s:", element->lead)
                                                   : element->lead;
    if (element->kind == PAP_ITEM || !*lead || pap_text_width(lead) > LONGEST_LEAD) {
        pap_print_folded(margin, "%s%s%s", lead, *lead ? " " : "", words);
        return;
    }
    pap_print("%s", margin);
    pap_print_toned(tone_of(element->shade), lead);
    pap_print_folded_after(strlen(margin) + pap_text_width(lead), " ", words);
}

static void print_table(pap_arena *arena, const pap_element *table, const pap_grid_layout *layout)
{
    if (table->number)
        pap_print_folded("", "%s", pap_element_caption(arena, table));
    pap_grid_layout_print(layout);
    if (table->grid.notes)
        pap_print_folded("  ", "%s", table->grid.notes);
}

static bool is_listed(const pap_element *element)
{
    return element->kind == PAP_ITEM || element->kind == PAP_FACT || element->kind == PAP_FOOTER;
}

/* A blank line parts the elements, but for a list's and what follows a heading. */
static bool stands_apart(const pap_element *before, const pap_element *element)
{
    if (!before || (before->kind == element->kind && is_listed(element)))
        return false;
    const bool heading = element->kind == PAP_SECTION || element->kind == PAP_SUBSECTION;
    return heading || before->kind > PAP_SUBSECTION ||
           (before->kind == PAP_TITLE && element->kind != PAP_PARAGRAPH);
}

static bool can_show(const pap_element *element, const pap_grid_layout *layout)
{
    if (element->kind == PAP_FIGURE)
        return element->plot && !element->plot->row_count;
    return element->kind == PAP_TABLE ? layout->rows > 0 : element->kind != PAP_FOLD_END;
}

void pap_document_print(const pap_document *document)
{
    const pap_element *before = NULL;
    size_t folds = 0;
    for (const pap_element *element = document->first; element; element = element->next) {
        const bool hidden = folds && !document->unfolded;
        folds = folds + (element->kind == PAP_FOLD) - (element->kind == PAP_FOLD_END);
        pap_arena arena = {0};
        const pap_grid_layout layout = element->kind == PAP_TABLE && !hidden
                                           ? pap_grid_lay_out(&arena, &element->grid)
                                           : (pap_grid_layout){0};
        if (!hidden && can_show(element, &layout)) {
            if (stands_apart(before, element))
                pap_print("\n");
            if (element->kind <= PAP_SUBSECTION) {
                pap_print_toned(PAP_TONE_BOLD, words_of(&arena, element));
                pap_print("\n");
            } else if (element->kind == PAP_TABLE)
                print_table(&arena, element, &layout);
            else if (element->kind == PAP_FIGURE)
                pap_plot_print(element->plot);
            else if (element->kind == PAP_VERBATIM)
                pap_print_lines("  ", element->text);
            else
                print_text(&arena, element);
            before = element;
        }
        pap_arena_free(&arena);
    }
}
