/* Single cells, whether a column holds labels, numbers or both; and rows added to a table. */
#ifndef PAP_WORKFLOW_CELLS_H
#define PAP_WORKFLOW_CELLS_H

#include "data/table.h"

/* A missing cell has neither. */
typedef struct {
    const char *label; /* or NULL */
    double number;     /* or NaN */
} pap_cell;

/* A NULL column is wholly missing. */
pap_cell pap_cell_at(const pap_column *column, size_t row);
bool pap_cells_equal(pap_cell a, pap_cell b);

/* Its number, or that which its label spells; otherwise NaN. */
double pap_cell_number(pap_cell cell);

typedef struct {
    const char *const *ids; /* rising, and new to the table */
    size_t count;
    pap_cell (*cell)(const void *context, const pap_column *column, size_t index);
    const void *context;
} pap_new_rows;

/* A copy of the table, which is sorted by `id`, with the new rows in their places. Their lines are
 * 0. `sources` gives each row's origin: a row of the table, or table->rows plus a new one's index.
 */
pap_table *pap_table_extend(pap_arena *arena, const pap_table *table, const char *id,
                            const pap_new_rows *rows, const uint32_t **sources);

#endif
