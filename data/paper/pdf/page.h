/* A PDF's page: words with their boxes, and the phrases and lines that they make. */
#ifndef PAP_PDF_PAGE_H
#define PAP_PDF_PAGE_H

#include "data/paper/blocks.h"

/* In points, from the page's top left corner. */
typedef struct {
    double left, top, right, bottom;
} pap_box;

typedef struct {
    pap_box box;
    const char *text;
} pap_word;

typedef struct {
    double width, height;
    pap_word *words; /* each line's in the order of reading */
    size_t count;
    double picture_share; /* of the page, that its largest picture covers */
} pap_pdf_page;

/* Words that stand too near each other to be in different cells. */
typedef struct {
    pap_box box;
    pap_buffer text;
    size_t words;
    double size;  /* the height of its type */
    bool numeric; /* it holds numbers and their ornaments alone */
} pap_phrase;

typedef struct {
    pap_box box;
    pap_phrase *phrases; /* from left to right */
    size_t count, words;
    double size;
    const char *text;
} pap_line;

/* Turns the pages into paragraphs and tables, whatever program found their words. */
void pap_pdf_read_pages(pap_pdf_page *pages, size_t count, pap_blocks *blocks);

/* Turns the page the way that most of its text reads, and mends the boxes and letters that fonts
 * misreport. Says whether it turned the page. */
bool pap_page_mend_words(pap_arena *arena, pap_pdf_page *page);

/* The page's phrases, from the top down, once its words are mended.
 * Margins' line numbers and the page's number are left out. Free each one's text. */
pap_phrase *pap_page_phrases(pap_arena *arena, pap_pdf_page *page, size_t *count);

/* Sorts the phrases into lines. */
pap_line *pap_phrases_lines(pap_arena *arena, pap_phrase *phrases, size_t count, size_t *lines);

/* Reorders the phrases so that a page of two columns reads down one and then the other. `starts`
 * gets the first phrase of each stretch that is read on its own, and then `count`. Returns the
 * number of stretches. */
size_t pap_page_stretches(pap_phrase *phrases, size_t count, size_t *starts);

/* Whether the line is like a table's row of numbers. */
bool pap_line_is_tabular(const pap_line *line);

/* Adds the lines as one table. */
void pap_lines_table(const pap_line *lines, size_t count, pap_blocks *blocks);

static inline pap_box pap_box_union(pap_box a, pap_box b)
{
    return (pap_box){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                     a.right > b.right ? a.right : b.right,
                     a.bottom > b.bottom ? a.bottom : b.bottom};
}

#endif
