/* Estimates with their intervals, in a table and in a plot. */
#ifndef PAP_INTERVALS_H
#define PAP_INTERVALS_H

#include "mechanism/selection/truncated.h"
#include "report/terminal/grid.h"

/* Two cells, with the digits that `se` calls for; they are empty for NaN. */
void pap_interval_cells(pap_grid *grid, pap_corrected interval, double se);

typedef struct {
    const char *name;
    pap_corrected interval;
    bool corrected;
    double estimate, se; /* as first reported; the axis stops at eight of these from it */
} pap_interval_row;

/* Writes a forest plot. */
PAP_MUST_USE pap_status pap_intervals_plot(const char *path, const char *title, double level,
                                           const pap_interval_row *rows, size_t count,
                                           pap_error *err);

#endif
