/* Each hypothesis's standing, in the words that every table gives it. */
#ifndef PAP_REPORT_STANDING_H
#define PAP_REPORT_STANDING_H

#include "report/document/grid.h"
#include "study/history/standing.h"

const char *pap_position_words(const pap_position *position);

/* A cell with those words, which stands out unless the hypothesis is as planned. */
void pap_position_cell(pap_grid *grid, const pap_position *position);

/* The positions of a logged result's hypotheses. */
pap_position *pap_logged_positions(pap_arena *arena, const pap_history *history,
                                   const pap_logged_result *logged);

/* Whether any of the plan's is not as planned; false for NULL. */
bool pap_any_departs(const pap_plan *plan, const pap_position *positions);

#endif
