/* The flow of rows and units, by arm. */
#ifndef PAP_REPORT_FLOW_H
#define PAP_REPORT_FLOW_H

#include "mechanism/description/description.h"
#include "report/document/document.h"
#include "schema/result.h"

/* Each step that dropped rows or left them unmatched. `flow` is the result's, and may be NULL. */
pap_grid pap_flow_grid(const json_t *flow);

/* The CONSORT diagram: the steps of the default table, then who was analysed for the first primary
 * hypothesis. `flow` and `sample` may be NULL; each adds what it knows. */
void pap_flow_diagram(const pap_result *result, const json_t *flow, const pap_description *sample,
                      pap_document *document);

/* "Treated" and "Control" for 1 and 0, if those are the only `arms`; any other as it is. */
const char *pap_arm_words(const char *level, const char *const *arms, size_t count);

#endif
