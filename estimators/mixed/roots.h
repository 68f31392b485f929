/* From derivatives in the entries of covariance matrices to those in the entries of their roots. */
#ifndef PAP_COVARIANCE_ROOTS_H
#define PAP_COVARIANCE_ROOTS_H

#include "estimators/mixed/structure.h"

/* The derivative of each entry of the blocks, a row each, in each entry of the roots. */
pap_dense pap_roots_jacobian(pap_arena *arena, const pap_block_entry *entries, size_t count,
                             const double *roots);

/* Takes from `information` the sum of gradient[a] times entry a's second derivatives in the roots.
 */
void pap_roots_subtract_curvature(const pap_block_entry *entries, const double *gradient,
                                  pap_dense information);

#endif
