/* Aligned tables for the terminal. */
#ifndef PAP_GRID_H
#define PAP_GRID_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* Starts as {.align = "lrr"}: a letter a column, for left or right. The first row is the header.
 * Cells are added row by row; a column with nothing under its header is not shown. */
typedef struct {
    const char *align;
    const char **cells;
    size_t count;
    uint64_t filled; /* a bit for each column, of at most 64, that has text under its header */
    pap_arena arena;
} pap_grid;

void pap_grid_cell(pap_grid *grid, const char *format, ...) PAP_FORMAT(2, 3);

/* Adds several cells, up to a NULL. */
void pap_grid_cells(pap_grid *grid, ...) __attribute__((sentinel));

/* Whether anything stands under the column's header. */
bool pap_grid_shows(const pap_grid *grid, size_t column);
void pap_grid_free(pap_grid *grid);

/* Prints the table to stdout, and frees it. */
void pap_grid_print(pap_grid *grid);

#endif
