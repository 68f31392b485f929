/* A result's plots. */
#ifndef PAP_REPORT_FIGURES_H
#define PAP_REPORT_FIGURES_H

#include "report/document/document.h"
#include "schema/result.h"

/* Every estimate with its interval: differences in one forest plot, and ratios in another, on a
 * log axis. */
void pap_result_forests(const pap_result *result, pap_document *document);

/* The plots that the findings describe, such as survival curves; each once. */
void pap_result_plots(const pap_result *result, pap_document *document);

#endif
