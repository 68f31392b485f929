/* The rows logit, probit, poisson, negbin and ordered differ only in their response. */
#ifndef PAP_GLM_MODEL_H
#define PAP_GLM_MODEL_H

#include "estimators/likelihood/glm.h"
#include "estimators/models/likelihood/setup.h"

extern const pap_option pap_glm_options[];

/* Checks the outcome, drops lost levels and adds the regressors. `out` is then the problem on
 * fit->sample, unless the fit has a cause. */
PAP_MUST_USE pap_status pap_glm_model_start(pap_model_fit *fit, pap_response response, pap_glm *out,
                                            pap_error *err);

/* Makes a maximum, which must outlive the fit, the fit's own. */
PAP_MUST_USE pap_status pap_glm_model_take(pap_model_fit *fit, const pap_glm_fit *own,
                                           pap_error *err);

/* All three steps, for a model that absorbs nothing. */
PAP_MUST_USE pap_status pap_glm_model_fit(pap_model_fit *fit, pap_response response,
                                          pap_error *err);
void pap_glm_model_influence(const pap_model_fit *fit, const double *gradient, double *by_row);
void pap_glm_model_guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                         const pap_guard_test *test, pap_term_guard *out);

/* The inverse links. */
double pap_inverse_logit(double predictor, double *slope);
double pap_inverse_probit(double predictor, double *slope);
double pap_inverse_log(double predictor, double *slope);

/* The members that those rows share. */
#define PAP_GLM_MODEL_TYPE                                                                         \
    .options = pap_glm_options, .has_formula = true, .takes_weights = true,                        \
    .resolve = pap_likelihood_resolve, .promise = pap_likelihood_promise,                          \
    .guard = pap_glm_model_guard, .outputs = PAP_OUTPUTS(&pap_output_lost_rows, &pap_output_theta)

#endif
