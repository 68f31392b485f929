/* The two arms that a term compares, if it does: as an average of a treatment, or as a treatment's
 * own coefficient. */
#ifndef PAP_TERM_ARMS_H
#define PAP_TERM_ARMS_H

#include "estimators/models/model.h"

/* For each row of the fit's sample: 1 if treated, 0 if a control, and otherwise NaN. NULL if the
 * term is no such contrast. */
double *pap_term_arms(pap_arena *arena, const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                      const pap_term_estimate *estimate);

/* Where the treatment has interactions, its own coefficient is the effect in the rows for which
 * they are all 0. Sets the arm of the other rows to NaN. */
void pap_term_arms_narrow(const pap_model_fit *fit, const pap_hypothesis *hypothesis, double *arms);

/* For any other term that involves the treatment, as an interaction or a sum of arms does: 1 for
 * the rows at the levels that it raises, 0 at those that it lowers and at the reference, and
 * otherwise NaN. NULL if it involves none, or a dose. */
double *pap_term_sides(pap_arena *arena, const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                       const double *gradients);

#endif
