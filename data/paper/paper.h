/* A manuscript as it would be printed: passages of text, and tables. Every format gives this. */
#ifndef PAP_PAPER_H
#define PAP_PAPER_H

#include <stdint.h>

#include "base/names.h"
#include "base/pool.h"

enum {
    PAP_PAPER_MAX_FILES = 50,
    PAP_PAPER_MAX_BYTES = 256 << 20,     /* of a PDF or Word file */
    PAP_PAPER_MAX_TEXT_BYTES = 64 << 20, /* of markup, once it is unpacked and expanded */
    PAP_PAPER_MAX_PAGES = 2000,
    PAP_PAPER_MAX_PAGE_WORDS = 20000,
    PAP_PAPER_MAX_NESTING = 500,
    PAP_PAPER_MAX_COLUMNS = 200,
    PAP_PAPER_MAX_CELLS = 2000000 /* in all its tables */
};

typedef struct {
    const char *text; /* never NULL; each column under a merged cell has its text */
    bool continues;   /* it is part of the cell to its left */
} pap_paper_cell;

typedef struct {
    const char *location;        /* "Table 3" */
    const char *caption, *notes; /* "" if there is none */
    size_t rows, columns;
    pap_paper_cell *cells; /* row by row */
    bool recognised;       /* read from a scan by a machine, which may have erred */
} pap_paper_table;

typedef struct {
    const char *location; /* "Abstract", a section's heading, or "page 4" */
    const char *text;
    bool abstract, recognised;
} pap_passage;

typedef struct {
    pap_paper_table *tables;
    size_t table_count;
    pap_passage *passages;
    size_t passage_count;
    pap_names unread; /* what may hold results, as "page 2, which is a scan"; no file is named */
    bool has_pdf;
    size_t figures; /* none of which is read */
    pap_arena arena;
} pap_paper;

/* Reads a paper and its appendices as one: PDF, Word, LaTeX, HTML or Markdown. Nothing in them is
 * run or fetched. */
PAP_MUST_USE pap_status pap_paper_read(const pap_names *paths, pap_pool *pool, pap_paper **out,
                                       pap_error *err);
void pap_paper_free(pap_paper *paper);

static inline const pap_paper_cell *pap_paper_cell_at(const pap_paper_table *table, size_t row,
                                                      size_t column)
{
    return &table->cells[row * table->columns + column];
}

#endif
