/* The weights of approximate residual balancing (Athey, Imbens and Wager 2018). For N rows they
 * minimise (1 - zeta) sum(w^2) + zeta max_j (X'w)_j^2, subject to sum(w) = 1 and w >= 1e-4 / N. */
#ifndef PAP_BALANCING_H
#define PAP_BALANCING_H

#include "estimators/design/matrix.h"

/* The columns of `matrix` are centred on the means to be reached, and `zeta` lies strictly between
 * 0 and 1. `sparse` is as in pap_dummy_run_of. Returns false if it did not converge. */
PAP_MUST_USE bool pap_balancing_weights(const pap_matrix *matrix, bool sparse, double zeta,
                                        pap_pool *pool, double *weights);

#endif
