/* The parts of a table: headers, panels, labels, values and notes. */
#ifndef PAP_PAPER_LAYOUT_H
#define PAP_PAPER_LAYOUT_H

#include "data/paper/paper.h"
#include "verifier/paper/printed/mentions.h"

/* A column, within one stretch of rows under the same header. */
typedef struct {
    const char *label; /* its headings, and any words at its foot, as "Women" under "Sample" */
    pap_heading heading;
} pap_table_column_label;

typedef struct {
    pap_mentions *cells; /* NULL if the row has no values; a cell of words has no mentions */
    const char *label, *panel;
    pap_heading heading;
    pap_table_column_label *columns;
    bool opens_panel; /* nothing above it belongs with it */
} pap_table_row_layout;

typedef struct {
    pap_table_row_layout *rows;
    const char *notes; /* those below the table, and those in its own rows */
    pap_names prose;   /* cells of words that hold numbers too */
} pap_table_layout;

pap_table_layout pap_table_lay_out(pap_arena *arena, const pap_paper_table *table,
                                   pap_typography typography);

#endif
