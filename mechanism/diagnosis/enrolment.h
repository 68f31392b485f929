/* Interim looks on a pilot: each look sees the first of the clusters, in a fresh order of entry. */
#ifndef PAP_DIAGNOSIS_ENROLMENT_H
#define PAP_DIAGNOSIS_ENROLMENT_H

#include "base/random.h"
#include "estimators/design/frame.h"

/* For each of the study's clusters, the share of them that has entered once it has. Small blocks,
 * such as pairs, enter whole. */
double *pap_enrolment_draw(pap_arena *arena, const pap_frame *frame, pap_random *random);

/* Whether a row of any of the study's frames is in by that share. */
static inline bool pap_row_has_entered(const pap_frame *frame, const double *entries, size_t row,
                                       double share)
{
    return entries[frame->study_cluster[frame->layout.cluster[row]]] <= share + 1e-9;
}

#endif
