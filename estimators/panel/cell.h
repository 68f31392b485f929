/* One cohort's effect in one period: Sant'Anna and Zhao's doubly robust difference in differences.
 */
#ifndef PAP_PANEL_CELL_H
#define PAP_PANEL_CELL_H

#include "estimators/panel/panel.h"

typedef struct {
    const pap_panel *panel;
    double cohort;       /* its start */
    size_t base, period; /* the base is the last before that */
    bool not_yet;        /* units that start later than both are controls too */
} pap_cohort_cell;

/* Sets the effect and each unit's influence on it; or returns why it has none. */
const char *pap_cell_estimate(const pap_cohort_cell *cell, double *effect, double *influence);

#endif
