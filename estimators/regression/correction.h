/* The guard's corrections for a regression, in any design: Satterthwaite's degrees of freedom under
 * HC2 or CR2 (Bell and McCaffrey 2002), and the pooled residual variance for rows that are fitted
 * exactly yet move the estimate. */
#ifndef PAP_CORRECTION_H
#define PAP_CORRECTION_H

#include "estimators/redraw/guard.h"
#include "estimators/regression/sandwich.h"

/* `usual` is the pieces' sandwich, of that kind. The correction is zeroed where a bound shows that
 * it cannot matter. */
pap_correction pap_sandwich_correction(const pap_piece *pieces, size_t count,
                                       const pap_layout *layout, pap_sandwich_kind kind,
                                       pap_spread usual, pap_pool *pool);

/* Adds an independent variance, by Welch and Satterthwaite's formula. */
void pap_correction_add(pap_correction *correction, pap_spread more);

#endif
