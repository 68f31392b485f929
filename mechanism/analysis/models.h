/* The analysis of typed models: each is fitted once, and gives the findings of its terms. */
#ifndef PAP_ANALYSIS_MODELS_H
#define PAP_ANALYSIS_MODELS_H

#include "estimators/models/terms/report.h"
#include "mechanism/analysis/analysis.h"

/* Fills in the findings of this dataset's terms. `reports` has a zeroed place for each of the
 * plan's hypotheses, which holds a term's scores; free each whatever the status. */
PAP_MUST_USE pap_status pap_estimate_terms(const pap_analysis *analysis, pap_result *result,
                                           pap_term_report *reports, pap_error *err);

/* Equal for models that differ in their outcome alone. */
const char *pap_model_family_key(pap_arena *arena, const pap_model *model);

#endif
