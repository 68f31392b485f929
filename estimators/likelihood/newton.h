/* Newton's method, for every likelihood. It either reaches a maximum or says why not. */
#ifndef PAP_LIKELIHOOD_NEWTON_H
#define PAP_LIKELIHOOD_NEWTON_H

#include "estimators/numeric/dense.h"

typedef struct {
    size_t count;

    /* Returns the log likelihood, or NaN outside its domain. Unless that is below `needed`, adds
     * the gradient, and the lower triangle of the observed information, to arrays of zeros. */
    double (*evaluate)(void *context, const double *parameters, double needed, double *gradient,
                       pap_dense information);
    void *context;

    /* A concave likelihood with no maximum is separated. Any other is taken to have one, and
     * should have parameters of which 1 is a large change. */
    bool concave;

    /* The factor by which weights or large counts multiply a row's information; else 1. */
    double unit;
} pap_likelihood;

typedef enum { PAP_CONVERGED, PAP_SEPARATED, PAP_NOT_CONVERGED } pap_convergence;

/* The arrays mean nothing unless it converged. The last evaluation was then within 1e-7 standard
 * errors of `parameters`, so what it left in its context describes the maximum. */
typedef struct {
    pap_convergence state;
    double value;
    double *parameters;

    /* The inverse of the information. Its row is 0 for a parameter that the earlier ones determine,
     * which stays at its start. */
    pap_dense covariance;
} pap_maximum;

pap_maximum pap_maximise(pap_arena *arena, const pap_likelihood *likelihood, const double *start);

static inline bool pap_maximum_determines(const pap_maximum *maximum, size_t parameter)
{
    return pap_dense_row(maximum->covariance, parameter)[parameter] > 0;
}

#endif
