/* Effects that cross a regression's first, widest one. With D their columns and M the projection
 * that removes the first effect, they add Z = M D to the regressors. Neither is stored: a row of D
 * has an entry for each effect, and all that is dense is S = Z'Z, a value for each pair of columns.
 * Where even that is too large, S b = Z'x is solved by conjugate gradients. */
#ifndef PAP_CROSSED_H
#define PAP_CROSSED_H

#include "estimators/numeric/least_squares.h"
#include "estimators/regression/effect.h"

/* The most columns for which leverage is known. */
enum { PAP_MAX_CROSSED_COLUMNS = 5000 };

typedef struct {
    pap_effect first;
    const pap_effect *effects;
    size_t count;
    const size_t *offsets;    /* column k of group g is at offsets[effect] + g * its width + k */
    size_t columns, entries;  /* of D, and in one of its rows */
    const double *scales;     /* for a column of intercepts, 1 over the root of its group's mass */
    size_t rank;              /* of Z */
    const pap_factor *factor; /* of S; or NULL */
    const double *inverse;    /* a generalised one of S, if leverage was wanted */
} pap_crossed;

const pap_crossed *pap_crossed_build(pap_arena *arena, const pap_effect *first,
                                     const pap_effect_spec *specs, size_t count, bool leverage);

/* Takes from `x`, which the first effect has been removed from, its fit on Z. */
void pap_crossed_remove(const pap_crossed *crossed, double *x);

#endif
