/* The steps of the analysis. */
#ifndef PAP_ANALYSIS_STEPS_H
#define PAP_ANALYSIS_STEPS_H

#include "estimators/finding.h"
#include "mechanism/analysis/analysis.h"

/* As pap_hypothesis_promise, once it is known whether the plan's scripts came before the draw. */
pap_promise pap_promise_given(const pap_plan *plan, const pap_hypothesis *hypothesis,
                              bool scripts_precede_draw);

/* Fills in the correlations among the findings that have scores, a value a cluster. */
void pap_correlate_scores(pap_result *result, const double *const *scores, size_t clusters,
                          pap_pool *pool);

/* The combinations or the adaptive estimates of this dataset, with their correlations. */
void pap_compose_findings(const pap_frame *frame, pap_hypothesis_kind kind, pap_result *result);

/* Sets the result's descriptions: those of this dataset, and those that are carried over. */
PAP_MUST_USE pap_status pap_find_summaries(const pap_analysis *analysis, pap_result *result,
                                           pap_error *err);

/* Adds the flow, and to this dataset's findings what their lineage leaves of their guarantees. */
void pap_result_add_lineage(const pap_frame *frame, pap_result *result);

#endif
