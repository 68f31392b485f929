/* The chance that a multivariate normal falls in each cell of a grid. Deterministic, thread-safe.
 */
#ifndef PAP_NUMERIC_CELLS_H
#define PAP_NUMERIC_CELLS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/pool.h"

enum { PAP_MAX_AXES = 18, PAP_MAX_CELLS = 1 << 18 };

/* Cells are numbered with the last axis varying fastest. The outer ones are unbounded. */
typedef struct {
    size_t axes;
    size_t levels[PAP_MAX_AXES];
    const double *cuts[PAP_MAX_AXES]; /* rising, and one fewer than the levels */
} pap_cells;

size_t pap_cells_count(const pap_cells *cells);

/* The cell that holds a point. One on a cut belongs above it. */
size_t pap_cells_find(const pap_cells *cells, const double *point);

/* P(Z > z). */
static inline double pap_normal_tail(double z)
{
    return erfc(z * M_SQRT1_2) / 2;
}

/* Overwrites the lower triangle with the Cholesky factor. False unless the matrix is symmetric
 * and positive definite. */
bool pap_cholesky_lower(double *matrix, size_t count);

/* Whether the covariance is positive definite, and the integration would take some seconds at
 * most. Independent axes cost nothing, but each correlated one multiplies the time by 60 or more.
 */
bool pap_cells_tractable(const pap_cells *cells, const double *covariance);

/* Fills each cell's chance, for a tractable covariance. A sum of them is within 1e-9. `mean` is
 * NULL for zero, and `pool` may be NULL. */
void pap_cells_chances(const pap_cells *cells, const double *mean, const double *covariance,
                       pap_pool *pool, double *chances);

#endif
