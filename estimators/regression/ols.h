/* Least squares on the treatment and controls, for the rows that share it. */
#ifndef PAP_OLS_H
#define PAP_OLS_H

#include "estimators/regression/controls.h"
#include "estimators/regression/randomization.h"

#define PAP_REGRESSION_OPTIONS                                                                     \
    PAP_SE_OPTION, PAP_FIXED_EFFECTS_OPTION, PAP_WEIGHTS_OPTION, PAP_INFERENCE_OPTIONS

PAP_MUST_USE pap_status pap_ols(pap_regression *model, const pap_controls *controls, pap_fit *fit,
                                pap_error *err);

/* The randomisation test of the treatment's slope, times `direction`. */
void pap_ols_randomization(const pap_regression *model, const pap_basis *basis, double direction);

/* Block dummies weight each block by the variance of its treatment. Weakens the promise if the
 * blocks' shares treated differ by more than a draw's rounding. */
void pap_ols_check_shares(pap_regression *model, pap_fit *fit);

/* A row's `resolve`, for PAP_REGRESSION_OPTIONS. */
PAP_MUST_USE pap_status pap_resolve_regression(const pap_plan *plan,
                                               const pap_hypothesis *hypothesis, const char *path,
                                               pap_error *err);

/* A row's `promise`. */
void pap_promise_regression(const pap_plan *plan, const pap_hypothesis *hypothesis,
                            pap_promise *promise);

#endif
