/* Least squares from a Gram matrix, by a Cholesky factor that drops collinear columns in order. */
#ifndef PAP_LEAST_SQUARES_H
#define PAP_LEAST_SQUARES_H

#include <stdint.h>

#include "base/memory.h"

/* A column is collinear if the earlier ones leave no more than this share of its variance. */
#define PAP_COLLINEAR 1e-10

typedef struct {
    size_t count, rank;
    uint32_t *kept; /* the positions of the `rank` columns that stay, rising */
    double *lower;  /* L L' is their Gram matrix; L[i][j] is lower[i * count + j], i below `rank` */
} pap_factor;

/* Reads gram[j * stride + k] for k <= j < count. Drops column j if the columns kept before it
 * leave a sum of squares of floors[j] or less; without `floors`, PAP_COLLINEAR of its diagonal. */
pap_factor pap_factor_gram(pap_arena *arena, const double *gram, size_t count, size_t stride,
                           const double *floors);

/* The coefficients, given X'y; 0 for a dropped column. Both have `count` values, and may be the
 * same array. */
void pap_factor_solve(const pap_factor *factor, const double *cross, double *coefficients);

/* A generalised inverse of the Gram matrix, `count` by `count`: 0 for the dropped columns. */
double *pap_factor_inverse(pap_arena *arena, const pap_factor *factor);

#endif
