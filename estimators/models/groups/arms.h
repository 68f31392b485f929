/* Models that compare groups with no regression: `outcome ~ arm`, perhaps within strata. */
#ifndef PAP_MODEL_ARMS_H
#define PAP_MODEL_ARMS_H

#include "estimators/classical/contingency.h"
#include "estimators/models/model.h"
#include "estimators/survival/risk_sets.h"

enum { PAP_MAX_COMPARED_ARMS = 100, PAP_MAX_TABLE_OUTCOMES = 1000 };

/* The `resolve` of a row whose right side is one column, and of one where it may also be 1. */
pap_status pap_one_column_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                  const char *path, pap_error *err);
pap_status pap_one_column_or_none_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                          const char *path, pap_error *err);

/* The `promise` of a row that reads Surv(time, event). */
void pap_censoring_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise);

/* That column in the sample, or NULL. */
const pap_values *pap_sample_regressor(const pap_model_sample *sample);

/* Each row's arm, with the reference as 0. If there is one arm, or too many, the fit gets a cause.
 */
pap_grouping pap_fit_arms(pap_model_fit *fit);

/* The rows by arm, outcome and the strata after the formula's bar, unless the fit gets a cause. */
pap_classified pap_fit_classify(pap_model_fit *fit);

/* The cells of the strata after the bar, or in strata(). */
pap_grouping pap_sample_strata(pap_arena *arena, const pap_model_sample *sample);

pap_follow_up pap_sample_follow_up(pap_arena *arena, const pap_model_sample *sample);

/* Puts the number of events in the details. If there is none, sets the cause and returns false. */
bool pap_fit_count_events(pap_model_fit *fit);

/* Makes the outcome the fit's test, or `cause` the fit's cause if it has no p. */
void pap_fit_take_test(pap_model_fit *fit, pap_test_outcome outcome, const char *cause);

/* The members that every test's row shares. */
#define PAP_TEST_MODEL_TYPE                                                                        \
    .has_formula = true, .categorical = true, .is_test = true, .clusters = PAP_CLUSTERS_REFUSED

#endif
