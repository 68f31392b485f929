/* Aligned tables on the terminal. */
#ifndef PAP_GRID_H
#define PAP_GRID_H

#include "report/document/grid.h"

void pap_grid_layout_print(const pap_grid_layout *layout);

/* Prints the table, and frees it. */
void pap_grid_print(pap_grid *grid);

#endif
