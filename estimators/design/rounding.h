/* Turns shares into whole numbers of clusters, for every block and arm at once. */
#ifndef PAP_DESIGN_ROUNDING_H
#define PAP_DESIGN_ROUNDING_H

#include "base/random.h"

/* Each count is its share of the block rounded up or down, and exactly that share on average. Each
 * arm's total over the blocks is rounded up or down too, so the remainders cancel. */
typedef struct pap_rounding pap_rounding;

/* Borrows `random`, and each block's `counts` until the rounding is finished. */
pap_rounding *pap_rounding_start(size_t arms, pap_random *random);

/* `shares` and `counts` have one number for each arm. */
void pap_rounding_add(pap_rounding *rounding, const double *shares, uint32_t clusters,
                      uint32_t *counts);

/* Completes every block's counts, and frees the rounding. */
void pap_rounding_finish(pap_rounding *rounding);

#endif
