/* A verdict for people. It opens with the verdict and its reasons, and folds away what holds. */
#ifndef PAP_VERDICT_REPORT_H
#define PAP_VERDICT_REPORT_H

#include "report/document/document.h"
#include "verifier/verifier.h"

/* For the terminal: without the result, the timeline and the plan. */
pap_document pap_verdict_summary(const pap_verdict *verdict);

/* The whole report. `anonymous` leaves out what names or identifies the study and its people. */
pap_document pap_verdict_report(const pap_verdict *verdict, const pap_head *head, bool anonymous);

#endif
