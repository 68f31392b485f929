/* A table for people, before it has a format. */
#ifndef PAP_DOCUMENT_GRID_H
#define PAP_DOCUMENT_GRID_H

#include <stdbool.h>

#include "base/memory.h"

/* How text stands out. A mark is a badge of no colour. */
typedef enum {
    PAP_SHADE_PLAIN,
    PAP_SHADE_MUTED,
    PAP_SHADE_MARK,
    PAP_SHADE_GOOD,
    PAP_SHADE_WARY,
    PAP_SHADE_BAD
} pap_shade;

typedef struct {
    const char *text;
    const char *aside; /* lesser words after it, or NULL */
    pap_shade shade;
    size_t spans_more; /* the columns to its right that it covers; add empty cells for them */
    bool ruled;        /* in a row's first cell: a rule stands above the row */
} pap_grid_entry;

/* Starts as {.align = "lrr"}: a letter a column, for left, centre or right. Cells are added row by
 * row. A column with nothing under its header is not shown. */
typedef struct {
    const char *align;
    const char *caption, *notes; /* may be NULL. Tables with captions are numbered */
    size_t subheader_rows;       /* the header is the first row and so many more */
    bool journal;                /* set as in a paper, and never rearranged for a narrow screen */
    pap_grid_entry *cells;
    size_t count;
    pap_arena arena;
} pap_grid;

/* The cell can be changed until the next is added. */
pap_grid_entry *pap_grid_cell(pap_grid *grid, const char *format, ...) PAP_FORMAT(2, 3);

/* Adds several cells, up to a NULL. */
void pap_grid_cells(pap_grid *grid, ...) __attribute__((sentinel));

/* Fills the rest of a row that has been begun with empty cells. */
void pap_grid_end_row(pap_grid *grid);

void pap_grid_free(pap_grid *grid);

/* What a format draws: the columns that are shown, with a width for each. */
typedef struct {
    size_t rows, columns, header_rows;
    const char *align;
    const pap_grid_entry *cells; /* by row; `spans_more` counts only columns that are shown */
    const size_t *widths;        /* of each column's longest cell, in characters */
    const double *shares;        /* of a printed page's width */
    bool wraps;                  /* at those shares, some cells take several lines */
} pap_grid_layout;

/* A grid with nothing under its header has no rows. */
pap_grid_layout pap_grid_lay_out(pap_arena *arena, const pap_grid *grid);

/* A cell's text with its aside, for formats that have one size of type. */
const char *pap_grid_words(pap_arena *arena, const pap_grid_entry *cell);

#endif
