/* The linear models in which the models of effects that vary end. They are fitted to the later
 * rows, with the design's default errors. */
#ifndef PAP_VARYING_REGRESSION_H
#define PAP_VARYING_REGRESSION_H

#include "estimators/regression/sandwich.h"
#include "estimators/varying/scores.h"

/* Coefficient j is the sum of factors[j] times the outcomes. */
typedef struct {
    pap_basis basis;
    double *residuals, *estimates;
    double **factors;
    size_t count; /* 0 if there is nothing to estimate */
} pap_score_regression;

/* The arguments have a value for each row of the table. The first gives the mean of `y` in each of
 * the groups, none of which is empty; `group` may be NULL for one. The second gives the slope on
 * `x`, with an intercept for each fold. */
pap_score_regression pap_scores_by_group(pap_arena *arena, const pap_effect_scores *scores,
                                         const double *y, const uint32_t *group, size_t groups);
pap_score_regression pap_scores_on(pap_arena *arena, const pap_effect_scores *scores,
                                   const double *x);

/* For terms in these coefficients: a model's `covariance` and `influence`. The gradient of term s
 * starts at gradients[s * stride]. */
void pap_score_covariance(const pap_score_regression *regression, const pap_layout *layout,
                          const double *gradients, size_t stride, pap_term_estimate *estimate);
void pap_score_influence_add(const pap_score_regression *regression, const double *gradient,
                             double *by_row);

/* Of coefficient j alone. */
pap_spread pap_score_spread(const pap_score_regression *regression, const pap_layout *layout,
                            size_t j);

/* A model's `guard`. */
void pap_score_guard(const pap_score_regression *regression, const pap_layout *layout,
                     const double *gradient, const pap_term_estimate *estimate, double null,
                     pap_term_guard *out);

#endif
