/* The lasso: minimises b'Gb/2 - c'b + sum of penalty_j |b_j|, where G = X'WX and c = X'Wy, for
 * columns that the caller has centred. That is half the weighted sum of squared residuals, plus
 * the penalty. Results have the same bits on every machine. */
#ifndef PAP_LASSO_H
#define PAP_LASSO_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* A solver copies this, and borrows its arrays and context for as long as it lives. */
typedef struct {
    size_t count;
    const double *cross;    /* c */
    const double *diagonal; /* of G; a column with 0 here is never selected */
    const double *gram;     /* all of G, count by count; or NULL, and then `columns` gives it */
    /* Sets out[k] to column which[k] of G. Only columns that come near selection are asked for,
     * once each, so wide data never needs all of G. */
    void (*columns)(const void *context, const uint32_t *which, size_t count, double *const *out);
    const void *context;
} pap_lasso_problem;

typedef struct pap_lasso pap_lasso;

/* Starts with every coefficient 0. */
pap_lasso *pap_lasso_new(const pap_lasso_problem *problem);
void pap_lasso_free(pap_lasso *lasso);

/* Solves from the last solution, with penalty_j = lambda * loadings[j]; a loading of 0 leaves the
 * column free. It has converged when no coefficient's step would move the fitted values by more
 * than `tolerance` times what the best single column explains; 1e-12 is attainable. Returns
 * false if it gave up first. */
bool pap_lasso_solve(pap_lasso *lasso, double lambda, const double *loadings, double tolerance);

/* `count` values, which the next solve changes. */
const double *pap_lasso_coefficients(const pap_lasso *lasso);

/* Solves a new solver's problem at `lambda`, by way of larger penalties. Loadings are the roots of
 * its diagonal. */
void pap_lasso_descend(pap_lasso *lasso, double lambda);

/* Cross-validates the penalty. Each of `parts` is the problem of `whole` without one inner fold,
 * centred anew. Loadings are the roots of each problem's diagonal.
 * Every problem descends from the least penalty that selects nothing by the same
 * factors, until the held-out error has clearly turned. Leaves each solver, all new, at the best
 * factor. */
void pap_lasso_cross_validate(pap_lasso *whole, pap_lasso *const *parts, size_t count);

#endif
