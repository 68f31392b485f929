/* A report before it has a format: a list of headings, paragraphs, facts, tables and figures.
 * Write it once, and formats.h gives it as terminal text, HTML, LaTeX, Markdown or Word. All text
 * stays text in every format.
 *
 *   pap_document document = {.title = "A trial"};
 *   pap_document_add(&document, PAP_SECTION, "Results")->anchor = "results";
 *   pap_document_fact(&document, "Rows", "%zu", rows);
 *   pap_document_table(&document, pap_findings_grid(result));
 *   status = pap_document_write(&document, "results.docx", err);
 *   pap_document_free(&document);
 */
#ifndef PAP_DOCUMENT_H
#define PAP_DOCUMENT_H

#include "report/document/grid.h"
#include "report/plot/flowchart.h"
#include "report/plot/plot.h"

typedef enum {
    PAP_TITLE,
    PAP_SECTION,
    PAP_SUBSECTION,
    PAP_PARAGRAPH,
    PAP_BANNER,   /* a paragraph that is seen first, in its shade */
    PAP_ITEM,     /* those that follow each other form a list */
    PAP_FACT,     /* likewise; `lead` is what the text describes */
    PAP_VERBATIM, /* lines to copy */
    PAP_TABLE,
    PAP_FIGURE,
    PAP_FOLD, /* what follows, up to its end, is shown on request; its text says what that is */
    PAP_FOLD_END,
    PAP_FOOTER /* small print */
} pap_element_kind;

/* Its words read: lead, text, value, aside, link. All but the text may be NULL, and are borrowed:
 * put them in the document's arena. */
typedef struct pap_element {
    pap_element_kind kind;
    const char *lead;             /* in bold */
    const char *text;             /* keeps its line breaks */
    const char *value;            /* in bold */
    const char *aside;            /* lesser words, on a line of their own */
    const char *badge;            /* a word in the element's shade, after the text */
    const char *link, *link_text; /* "#anchor", "/path" or an address; on pages only */
    const char *anchor;
    pap_shade shade;
    size_t depth; /* of a fact within the fact before it */
    bool code;    /* the text is a digest or the like */

    pap_grid grid;
    size_t number; /* of a table with a caption, from 1 */
    const pap_plot *plot;
    const pap_flowchart *flowchart;
    struct pap_element *next;
} pap_element;

/* Starts as {.title = "…"}. */
typedef struct {
    const char *title; /* names the file; add a PAP_TITLE to show it */
    bool unfolded;     /* the terminal shows what is folded too */
    pap_element *first, *last;
    size_t captions;
    pap_arena arena;
} pap_document;

pap_element *pap_document_add(pap_document *document, pap_element_kind kind, const char *format,
                              ...) PAP_FORMAT(3, 4);
pap_element *pap_document_fact(pap_document *document, const char *term, const char *format, ...)
    PAP_FORMAT(3, 4);

/* An item for each sentence. */
void pap_document_items(pap_document *document, const pap_names *sentences, pap_shade shade);

/* Takes the grid. One with nothing under its header is shown as nothing. */
pap_element *pap_document_table(pap_document *document, pap_grid grid);

/* These copy the struct, and borrow what it points to. */
void pap_document_plot(pap_document *document, const pap_plot *plot);
void pap_document_flowchart(pap_document *document, const pap_flowchart *chart);

void pap_document_free(pap_document *document);

/* For the formats: a figure's drawings and its title; and "Table 2. Caption", or NULL. */
const pap_drawing *pap_element_draw(pap_arena *arena, const pap_element *figure, double width);
const char *pap_element_title(const pap_element *figure);
const char *pap_element_caption(pap_arena *arena, const pap_element *table);

#endif
