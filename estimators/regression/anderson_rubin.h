/* Anderson and Rubin's (1949) test, which holds its level however weak the instruments: under the
 * null, they do not predict the outcome less the null's effect. */
#ifndef PAP_ANDERSON_RUBIN_H
#define PAP_ANDERSON_RUBIN_H

#include "estimators/regression/sandwich.h"

/* First-stage F statistics: Staiger and Stock's (1997) rule of thumb, and that above which the
 * usual test holds its level (Lee, McCrary, Moreira and Porter 2022). */
#define PAP_WEAK_F 10
#define PAP_STRONG_F 104.7
#define PAP_WEAK_INSTRUMENTS                                                                       \
    "The instruments are weak (first-stage F below 10), so the estimate is biased and its usual "  \
    "interval too narrow."

/* The two-sided p, robust to unequal variances and to the layout's clusters. The columns of `basis`
 * from `first` are the instruments. `outcome` is a residual from the columns before them. */
double pap_anderson_rubin(const pap_basis *basis, size_t first, const double *outcome,
                          const pap_layout *layout, pap_pool *pool);

#endif
