/* The draw of treatment, which depends on labels and a seed alone. */
#ifndef PAP_ASSIGNMENT_H
#define PAP_ASSIGNMENT_H

#include "estimators/design/layout.h"

/* How many of a block's clusters each arm gets, rounded with no regard to other blocks. Each count
 * is its share of `clusters` rounded up or down, and exactly that on average over a `uniform` in
 * [0, 1) (Madow 1949). With one cluster, this is an independent draw. */
void pap_arm_counts(const double *shares, size_t arms, uint32_t clusters, double uniform,
                    uint32_t *counts);

/* Refuses a block to which the design gives no shares. `source` names the layout's table. */
PAP_MUST_USE pap_status pap_assignment_check(const pap_design *design, const pap_layout *layout,
                                             const char *source, pap_error *err);

/* Each cluster's arm, as a position in design->arms, for a design that passes that check. */
const uint8_t *pap_assignment_draw(pap_arena *arena, const pap_design *design,
                                   const pap_layout *layout, const pap_digest *seed,
                                   pap_pool *pool);

#endif
