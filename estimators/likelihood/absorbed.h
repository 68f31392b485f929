/* Poisson regression with absorbed effects, on plain arrays. */
#ifndef PAP_ABSORBED_POISSON_H
#define PAP_ABSORBED_POISSON_H

#include "estimators/likelihood/glm.h"
#include "estimators/regression/effect.h"

typedef struct {
    /* Its columns are those of the model less their fit on the effects, weighted by the
     * information, and its offset makes up the linear predictor. So pap_glm_influence and
     * pap_glm_predict serve. */
    pap_glm_fit glm;
    const struct pap_absorbed_search *search;
} pap_absorbed_fit;

/* The model has no intercept, and no group of an effect has only zeros. */
pap_absorbed_fit pap_absorbed_maximise(pap_arena *arena, const pap_glm *model,
                                       const pap_effect_spec *effects, size_t count);

/* A sum of the rows' linear predictors, each times its slope, also moves with the estimated
 * effects. This takes from `gradient` what the effects undo of a change in the coefficients. It
 * sets `by_row` so that a row's influence through the effects is that times its score. */
void pap_absorbed_gradient(const pap_absorbed_fit *fit, const double *slopes, double *gradient,
                           double *by_row);

/* What those influences add to the classical variance. */
double pap_absorbed_variance(const pap_absorbed_fit *fit, const double *by_row);

#endif
