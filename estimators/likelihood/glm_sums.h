/* One pass over the rows of a generalised linear model: its likelihood, gradient and information.
 */
#ifndef PAP_GLM_SUMS_H
#define PAP_GLM_SUMS_H

#include "estimators/likelihood/glm.h"

enum { PAP_GLM_CHUNK = 512 }; /* rows whose columns stay in the cache together */

typedef struct {
    const pap_glm *model;
    size_t ancillary;
    size_t every;  /* only one chunk in so many counts */
    double *score; /* receives each row's */
} pap_glm_sums;

/* The `evaluate` of a pap_likelihood whose context is a pap_glm_sums. */
double pap_glm_evaluate(void *context, const double *parameters, double needed, double *gradient,
                        pap_dense information);

/* A row of a model with ancillary parameters, unweighted. */
pap_ancillary_row pap_glm_row(const pap_glm *model, const double *ancillary, size_t count,
                              size_t row, double predictor);

#endif
