/* From a fit to a term's finding. */
#ifndef PAP_TERM_REPORT_H
#define PAP_TERM_REPORT_H

#include "estimators/models/terms/guarding.h"

/* `fits` are those of the term's models, in their order. */
PAP_MUST_USE pap_status pap_term_report_of(const pap_model_fit *fits, pap_term_report *report,
                                           pap_error *err);

/* Follows the guard's draws: guards the finding, and takes it out of logs. */
void pap_term_report_finish(pap_term_report *report);

#endif
