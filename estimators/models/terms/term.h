/* From a fit to the estimate of a hypothesis's term, and from that to its finding. Whatever pools
 * several fits, as multiple imputation does, stands between the two. */
#ifndef PAP_TERM_H
#define PAP_TERM_H

#include "estimators/models/terms/names.h"

/* For a hypothesis whose term is in this one model, and is no test. A name that no data could
 * give the model is bad input, which lists the right ones. */
PAP_MUST_USE pap_status pap_term_estimate_of(pap_arena *arena, const pap_model_fit *fit,
                                             const pap_hypothesis *hypothesis,
                                             pap_term_estimate *out, pap_error *err);

/* Sets the covariance and degrees of freedom from the gradients, by the model's own errors. */
void pap_term_covariance(const pap_model_fit *fit, pap_term_estimate *estimate);

/* Sets the status, and Wald's estimate, error, statistic, p and interval; or the F of a joint
 * test. `finding->details` must be an object. */
void pap_term_infer(const pap_term_estimate *estimate, const pap_hypothesis *hypothesis,
                    pap_finding *finding);

/* The same for a model that is a test. */
void pap_test_infer(const pap_model_test *test, const pap_hypothesis *hypothesis,
                    pap_finding *finding);

/* The values and gradients, given the coefficients that each leaf names. */
pap_term_estimate pap_term_evaluate(pap_arena *arena, const pap_model_term *term,
                                    const pap_named *named, const double *estimates,
                                    size_t parameters);

/* Drops a term of a joint test that the others imply. */
void pap_term_drop_redundant(pap_arena *arena, pap_term_estimate *estimate, size_t parameters);

/* Of two terms, by their gradients and the fit's `covariance`. */
double pap_fit_covariance(const pap_model_fit *fit, const double *a, const double *b);

/* NaN if the covariance is singular. */
double pap_wald_statistic(const double *values, const double *covariance, size_t q);

/* Of a joint test with a statistic: the sum of its terms whose t, squared, is Wald's. Its variance
 * is 1. */
pap_term_estimate pap_term_strongest(pap_arena *arena, const pap_term_estimate *joint,
                                     size_t parameters);
double pap_joint_p(double wald, size_t q, double df, double f_scale);

#endif
