/* A plan as a document that a person can read. */
#ifndef PAP_PLAN_PAGE_H
#define PAP_PLAN_PAGE_H

#include "report/html/html.h"
#include "report/terminal/grid.h"
#include "schema/plan.h"

/* Each hypothesis on one line. */
pap_grid pap_hypotheses_grid(const pap_plan *plan);

/* The plan's sections, each under an h2. `anonymous` leaves out what could name its authors. */
void pap_plan_html(const pap_plan *plan, bool anonymous, pap_html *html);

#endif
