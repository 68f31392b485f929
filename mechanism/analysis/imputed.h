/* Multiple imputation: a model is fitted to each completed table, and its terms are pooled. */
#ifndef PAP_ANALYSIS_IMPUTED_H
#define PAP_ANALYSIS_IMPUTED_H

#include "estimators/models/terms/report.h"
#include "mechanism/analysis/analysis.h"

/* The reports' terms are all in one model, which has imputations. */
PAP_MUST_USE pap_status pap_report_imputed(const pap_analysis *analysis,
                                           pap_term_report *const *reports, size_t count,
                                           pap_error *err);

#endif
