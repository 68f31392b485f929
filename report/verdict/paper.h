/* How a paper was read, so that an editor can check the matching. */
#ifndef PAP_REPORT_VERDICT_PAPER_H
#define PAP_REPORT_VERDICT_PAPER_H

#include "report/document/document.h"
#include "verifier/verifier.h"

/* A count of its results of each status. With `redrawn`, also each table with its cells marked, and
 * the results in its sentences. */
void pap_verdict_paper(const pap_verdict *verdict, bool redrawn, pap_document *document);

#endif
