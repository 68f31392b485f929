/* Local polynomials on one side of a cutoff, with the triangular kernel. */
#ifndef PAP_DISCONTINUITY_SIDE_H
#define PAP_DISCONTINUITY_SIDE_H

#include <stdint.h>

#include "estimators/numeric/dense.h"

/* Rows are in order from the cutoff outwards, so those within a bandwidth come first. */
typedef struct {
    size_t rows;
    const double *x;          /* the running variable less the cutoff */
    const double *running;    /* itself, in which equal distances stay equal */
    const double *y, *takeup; /* `takeup` is NULL in a sharp design */
    const double *const *covariates;
    size_t covariate_count;
    const uint32_t *cluster; /* or NULL */
    size_t clusters;
} pap_side;

size_t pap_side_within(const pap_side *side, double bandwidth);

enum { PAP_MAX_LOCAL_ORDER = 4 };

typedef struct {
    const pap_side *side;
    size_t order, rows;
    double bandwidth;
    pap_dense inverse; /* of the Gram matrix of the powers of x / bandwidth */
    bool singular;     /* if so, nothing below may be called */
} pap_local_fit;

pap_local_fit pap_local_fit_of(pap_arena *arena, const pap_side *side, size_t order,
                               double bandwidth);

/* The coefficient of x to this power is the sum of these weights times an outcome. There is one for
 * each of the first `rows`, which are no fewer than the fit's. */
double *pap_local_weights(pap_arena *arena, const pap_local_fit *fit, size_t power, size_t rows);

double pap_weighted_sum(const double *weights, const double *values, size_t rows);

/* The variance of such a sum of `u`: from nearest neighbours, or with clusters from the fit's
 * residuals. */
double pap_local_variance(const pap_local_fit *fit, const double *weights, const double *u,
                          size_t rows);

/* A side's outcome and take-up, less what the covariates explain. */
typedef struct {
    double *y, *takeup;
} pap_net_values;

/* The covariates have one set of coefficients beside the polynomials of `count` fits, one or two.
 * Fills out[i] for the first rows[i] rows of each one's side. */
void pap_local_adjust(pap_arena *arena, const pap_local_fit *fits, const size_t *rows, size_t count,
                      pap_net_values *out);

/* Turns `y` into what the ratio of two estimates varies with, by the delta method. */
void pap_net_linearise(const pap_net_values *net, size_t rows, double of_y, double of_takeup);

#endif
