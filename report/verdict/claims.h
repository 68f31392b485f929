/* The paper beside the plan, as sections of a verdict's report. */
#ifndef PAP_REPORT_CLAIMS_H
#define PAP_REPORT_CLAIMS_H

#include "report/document/document.h"
#include "verifier/verifier.h"

/* Each number that the paper prints, beside the plan's. Its anchor is "claims". */
void pap_verdict_comparisons(const pap_verdict *verdict, pap_document *document);

/* Each hypothesis with its conclusion, standing and evidence. */
void pap_verdict_standings(const pap_verdict *verdict, pap_document *document);

#endif
