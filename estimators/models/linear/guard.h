/* What the guard needs of a linear model's term. */
#ifndef PAP_LINEAR_GUARD_H
#define PAP_LINEAR_GUARD_H

#include "estimators/models/linear/least_squares.h"

/* The row's `guard`. */
void pap_linear_guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                      const pap_guard_test *test, pap_term_guard *out);

/* The first stage's effective F (Montiel Olea and Pflueger 2013), if one column is instrumented;
 * infinite if the instruments determine it; otherwise NaN. */
double pap_linear_strength(const pap_model_fit *fit);

/* Gives the loadings, and the residuals of the fit under the null, which the term exceeds by so
 * much. */
void pap_piece_guard(const pap_piece *piece, double excess, pap_term_guard *out);

#endif
