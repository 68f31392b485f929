/* Logit, probit, Poisson, negative binomial and ordered logit regression, on plain arrays. */
#ifndef PAP_GLM_H
#define PAP_GLM_H

#include "base/pool.h"
#include "estimators/likelihood/newton.h"
#include "estimators/likelihood/response.h"

/* The arrays are borrowed for as long as the fit is used. */
typedef struct {
    pap_response response;
    size_t rows, count;
    const double *const *x; /* `count` columns. Include an intercept, except for PAP_ORDERED */
    const double *y;        /* 0 or 1; at least 0; or for PAP_ORDERED every code from 0 up */
    const double *offset;   /* may be NULL */
    const double *weight;   /* positive; may be NULL */
    pap_pool *pool;         /* may be NULL */
} pap_glm;

typedef struct {
    pap_glm model; /* its response is PAP_POISSON for a negative binomial whose θ is infinite */

    /* The coefficients, and after them any ancillary parameters: log θ, or the cuts. */
    pap_maximum maximum;
    size_t ancillary;

    double *score; /* each row's derivative in its linear predictor: y − μ for logit and Poisson */
} pap_glm_fit;

pap_glm_fit pap_glm_maximise(pap_arena *arena, const pap_glm *model);

/* Each row's linear predictor at these coefficients, for `count` rows from `first` on. */
void pap_glm_predict(const pap_glm *model, const double *coefficients, size_t first, size_t count,
                     double *out);

/* Each row's information about its linear predictor, at the maximum. */
double *pap_glm_information(pap_arena *arena, const pap_glm_fit *fit);

/* Each row's influence on the sum of the coefficients times `gradient`: its score, times the
 * inverse of the information, times that gradient. */
void pap_glm_influence(const pap_glm_fit *fit, const double *gradient, double *out);

#endif
