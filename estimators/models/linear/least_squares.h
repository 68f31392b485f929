/* Least squares, or its two stages, for one outcome on a prepared design. These are the linear
 * row's members. With absorbed effects the outcome's mean is an ancillary parameter. */
#ifndef PAP_LINEAR_LEAST_SQUARES_H
#define PAP_LINEAR_LEAST_SQUARES_H

#include "estimators/models/linear/design.h"

typedef struct {
    const pap_linear_design *design;
    double *residuals;
    bool exact; /* they are all 0 */
} pap_linear_fit;

PAP_MUST_USE pap_status pap_linear_estimate(const pap_model_job *job, pap_model_fit *fit,
                                            pap_error *err);

/* The term with this gradient, as a sum over the outcomes. */
pap_piece pap_linear_piece(pap_arena *arena, const pap_model_fit *fit, const double *gradient);

/* The standardised coefficient, as SPSS and Stata's `regress, beta` give it. NaN unless the term is
 * one slope. */
double pap_linear_beta(const pap_model_fit *fit, const pap_term_estimate *estimate);

/* Sets the covariance and degrees of freedom of terms, from a piece for each. */
void pap_estimate_by_sandwich(const pap_piece *pieces, const pap_errors *errors,
                              pap_term_estimate *estimate);

void pap_linear_influence(const pap_model_fit *fit, const double *gradient, double *by_row);
void pap_linear_covariance(const pap_model_fit *fit, pap_term_estimate *estimate);
void pap_linear_absorbed_gradient(const pap_model_fit *fit, const double *slopes, double *gradient);

#endif
