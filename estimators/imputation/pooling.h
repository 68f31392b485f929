/* Rubin's rules: one inference from the analyses of several imputed data sets. */
#ifndef PAP_POOLING_H
#define PAP_POOLING_H

#include "estimators/numeric/dense.h"

typedef struct {
    double *values;
    pap_dense covariance;
    double df;      /* of the t, or of the denominator of F = Wald / q */
    double missing; /* the share of the variance that is due to imputation */
} pap_pooled;

/* `values` has a row of q estimates for each imputation, of which there are at least five. `within`
 * is the mean of their covariances, and `df` what each would have with complete data, or infinite.
 * One estimate gets the degrees of freedom of Barnard and Rubin (1999); several get the test D1 of
 * Li, Raghunathan and Rubin (1991), with the same allowance for a small sample. */
pap_pooled pap_pool_estimates(pap_arena *arena, pap_dense values, pap_dense within, double df);

/* One p from each imputation's one-sided p, by Rubin's rules on their normal scores (Licht 2010).
 */
double pap_pool_tails(const double *p, size_t count);

/* One p from each imputation's χ², by the test D2 of Li, Meng, Raghunathan and Rubin (1991). */
double pap_pool_chi_squares(const double *statistics, size_t count, double df);

#endif
