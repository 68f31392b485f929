/* The guard's part in an analysis. */
#ifndef PAP_ANALYSIS_GUARDING_H
#define PAP_ANALYSIS_GUARDING_H

#include "estimators/models/terms/report.h"
#include "mechanism/analysis/analysis.h"

/* The least level at which a test judges the hypothesis, or one that is built on it; at most 0.05.
 */
double pap_least_level(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* Makes the fits' draws, and guards their findings, which have their usual numbers. */
void pap_guard_fits(const pap_analysis *analysis, const pap_job *jobs, const pap_fit *fits,
                    size_t count, pap_result *result);

/* Guards the combinations of those fits, and of `terms`, which has a report for each of the plan's
 * hypotheses. They have their usual numbers. */
void pap_guard_combinations(const pap_analysis *analysis, const pap_job *jobs, const pap_fit *fits,
                            size_t count, const pap_term_report *terms, pap_result *result);

#endif
