/* A result for people: on the terminal, and as part of a page. */
#ifndef PAP_REPORTS_RESULTS_H
#define PAP_REPORTS_RESULTS_H

#include "report/html/html.h"
#include "report/terminal/grid.h"
#include "schema/result.h"

pap_grid pap_findings_grid(const pap_result *result);
pap_grid pap_decisions_grid(const pap_result *result);

void pap_result_print(const pap_result *result);

/* The estimates, a forest plot, the tests and the notes. */
void pap_result_html(const pap_result *result, pap_html *html);

#endif
