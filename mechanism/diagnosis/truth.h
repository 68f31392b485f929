/* What is true of each hypothesis in a diagnosis: its effect in the draws that measure size, and in
 * those that measure power. Effects are on the scale of the standard error. */
#ifndef PAP_TRUTH_H
#define PAP_TRUTH_H

#include "estimators/design/frame.h"
#include "schema/result.h"

/* Each list has a value for each of the plan's hypotheses. */
typedef struct {
    pap_finding_status *statuses; /* reported, if it can be diagnosed */
    double *nulls, *effects;
    double *scales;  /* how far the interval moves for a unit of effect: 1 but for shrinkage */
    pap_names notes; /* on those that cannot be */
} pap_truth;

/* `asked` has the effect that is wanted of each hypothesis, or NaN for the default. */
PAP_MUST_USE pap_status pap_truth_settle(pap_arena *arena, const pap_frame *frame,
                                         const double *asked, pap_truth *out, pap_error *err);

#endif
