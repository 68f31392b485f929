/* A logit or Poisson fit on the kept controls, the exposure and some candidates, as a series of
 * weighted linear ones. So it absorbs what they absorb, and a category stays sparse. */
#ifndef PAP_SPARSE_REWEIGHTED_H
#define PAP_SPARSE_REWEIGHTED_H

#include "estimators/likelihood/response.h"
#include "estimators/sparse/candidates.h"

typedef struct {
    pap_regression *model;
    pap_response response;
    /* For each row of the frame. */
    double *predictor, *residuals; /* the outcome less its fitted mean */
    double *weights;               /* the slope of that mean */
    double slope;                  /* on the exposure */
    bool separated;                /* the last maximum that was sought has no finite slope */
} pap_reweighted;

/* An outcome that the family cannot have is bad input. */
PAP_MUST_USE pap_status pap_reweighted_start(pap_regression *model, pap_reweighted *out,
                                             pap_error *err);

/* Sets the weights and residuals from the predictor. */
void pap_reweighted_update(pap_reweighted *fit);

/* The model with the fit's weights as they stand, and an arena of its own for the caller to free.
 */
pap_regression pap_reweighted_model(const pap_reweighted *fit);

/* Maximises the likelihood. `null` is NaN, or the value at which the slope is held. Controls that
 * determine the exposure are bad input. */
PAP_MUST_USE pap_status pap_reweighted_maximise(pap_reweighted *fit, const pap_controls *controls,
                                                double null, pap_error *err);

/* One pass of the lasso, from a maximum on the controls last chosen. It takes its loadings there,
 * and sets `chosen`. `share` is of the plug-in penalty. */
PAP_MUST_USE pap_status pap_reweighted_select(pap_reweighted *fit, double share, bool *chosen,
                                              pap_error *err);

#endif
