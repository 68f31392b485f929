/* The guard's statistic for an outcome that is built from the treatment, as an index that is scaled
 * by the control arm is: each draw builds it anew. */
#ifndef PAP_REDRAW_REBUILT_H
#define PAP_REDRAW_REBUILT_H

#include "estimators/redraw/neyman.h"
#include "estimators/redraw/residuals.h"

/* NaN if the outcome cannot be built under the draw. `arena` and `room` are as in
 * pap_draw_measure. */
double pap_guard_measure_rebuilt(const pap_guard *guard, const pap_neyman_design *design,
                                 const pap_draw *draw, pap_arena *arena, void **room);

#endif
