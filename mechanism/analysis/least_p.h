/* The least p that a small design allows: five pairs can be drawn in 32 ways, so no two-sided p
 * below 1/16 can be trusted. It reads no outcome. */
#ifndef PAP_LEAST_P_H
#define PAP_LEAST_P_H

#include "estimators/design/frame.h"

/* NaN unless the hypothesis compares two arms of a trial, and its least p is above a tenth of the
 * least level at which a test judges it. */
double pap_least_p(const pap_frame *frame, size_t hypothesis);

/* A sentence for each such least p, with the hypotheses that have it. */
pap_names pap_least_p_notes(pap_arena *arena, const pap_frame *frame);

#endif
