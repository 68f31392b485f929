/* The covariance of a regression's residuals if the errors are independent and alike, as I plus
 * signed products F F', plus Y W Y' for crossed effects. Without weights that is I - H. Sampling
 * weights say nothing of the errors' variance, so with them it is (I - H)(I - H)', for the H of the
 * unweighted outcomes. */
#ifndef PAP_HAT_H
#define PAP_HAT_H

#include "estimators/regression/basis.h"

/* F has a column for each of the basis, and `grouped` for each group of its first effect. Those of
 * all groups are stored as one, since no row is in two. */
typedef struct {
    double sign;
    double *const *columns; /* the basis's, and then the groups' */
} pap_hat_factor;

typedef struct {
    const pap_basis *basis;
    pap_hat_factor factors[2];
    size_t factor_count, grouped;

    /* Y has `width` columns: one for each crossed column, or two with weights. */
    size_t width;
    const double *metric; /* W, width by width */
    const double *root;   /* of the weights, scaled to a mean square of 1; or NULL */
    const size_t
        *starts; /* group g meets the crossed columns met[starts[g]] to met[starts[g + 1]] */
    const uint32_t *met;
    const double *b, *e; /* for each of those, `grouped` values of Q'D and of Q' root^2 Z */
} pap_hat;

pap_hat pap_hat_build(pap_arena *arena, const pap_basis *basis);

/* How many entries row i of Y has, and those entries. */
size_t pap_hat_row_size(const pap_hat *hat, size_t i);
void pap_hat_row(const pap_hat *hat, size_t i, uint32_t *columns, double *values);

#endif
