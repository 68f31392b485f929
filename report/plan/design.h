/* An optimal test for people: its power, its rejection region, and the simple rule beside it. */
#ifndef PAP_REPORTS_DESIGN_H
#define PAP_REPORTS_DESIGN_H

#include "mechanism/optimal/cutoff.h"
#include "mechanism/optimal/optimum.h"

typedef struct {
    pap_problem problem;
    pap_programme programme;
    pap_optimum optimum;
    pap_cutoff simple;
} pap_designed;

void pap_designed_print(pap_arena *arena, const pap_designed *design);

/* Draws the rejection region, as pap_plot_write does. */
PAP_MUST_USE pap_status pap_designed_draw(pap_arena *arena, const pap_designed *design,
                                          const char *path, pap_error *err);

#endif
