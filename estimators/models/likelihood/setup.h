/* What the models that are fitted by likelihood share, from their options to their coefficients. */
#ifndef PAP_LIKELIHOOD_SETUP_H
#define PAP_LIKELIHOOD_SETUP_H

#include "estimators/inference.h"
#include "estimators/likelihood/newton.h"
#include "estimators/models/model.h"
#include "estimators/models/outputs.h"

#define PAP_LIKELIHOOD_SE_OPTION                                                                   \
    {                                                                                              \
        "se", PAP_OPTION_CHOICE, .help = "standard errors", .fallback = "\"robust\"",              \
                                 .choices = PAP_CHOICES("robust", "classical")                     \
    }

/* The `resolve` and `promise` of such a row. Classical errors are refused with clusters. */
pap_status pap_likelihood_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                  const char *path, pap_error *err);
void pap_likelihood_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise);

typedef enum { PAP_ZERO_OR_ONE, PAP_NOT_NEGATIVE } pap_value_range;

/* Refuses a variable of the sample with a value outside the range. `what` is its part in the model,
 * such as "outcome". */
PAP_MUST_USE pap_status pap_values_require(const pap_model_sample *sample, size_t variable,
                                           pap_value_range range, const char *what, pap_error *err);

/* The same for the time and the event of Surv(time, event). */
PAP_MUST_USE pap_status pap_survival_require(const pap_model_sample *sample, pap_error *err);

/* Adds a coefficient for each column of the regressors in fit->sample, and gives those columns. */
PAP_MUST_USE pap_status pap_fit_add_regressors(pap_model_fit *fit, pap_intercept intercept,
                                               const double *const **x, pap_error *err);

/* The columns of a model matrix. One that is a variable as it stands is not copied. */
const double *const *pap_matrix_columns(pap_arena *arena, const pap_model_sample *sample,
                                        const pap_model_matrix *matrix);

/* Sets the cause of a fit that reached no maximum, and says whether it did reach one. */
bool pap_fit_converged(pap_model_fit *fit, pap_convergence state);

/* Gives the regressors' coefficients their estimates, or a cause where the variance is 0. */
void pap_fit_take_estimates(pap_model_fit *fit, const double *estimates, pap_dense covariance);

/* Sets fit->covariance from that of the regressors' coefficients, once all others are added. */
void pap_fit_take_covariance(pap_model_fit *fit, pap_dense covariance);

/* Takes the covariance if the model's errors are classical, which its clusters may forbid. */
PAP_MUST_USE pap_status pap_fit_take_errors(pap_model_fit *fit, pap_dense covariance,
                                            pap_error *err);

/* Makes `guarded` the model's `inference`, unless it has one. */
void pap_guard_by_default(pap_model *model);

#endif
