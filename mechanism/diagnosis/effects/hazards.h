/* Gives a pilot's times to an event a hazard ratio. Each patient keeps the cumulative hazard at
 * which their event comes, by a Cox model of the controls, and reaches it sooner or later.
 * Follow-up is as long as in the pilot: a patient who now outlives their event is censored as the
 * others were. */
#ifndef PAP_TREATED_HAZARDS_H
#define PAP_TREATED_HAZARDS_H

#include "base/random.h"
#include "estimators/survival/cox.h"

/* `shifts` has the log of each row's hazard ratio. */
pap_follow_up pap_treat_hazards(pap_arena *arena, const pap_cox *controls, const double *shifts,
                                pap_random *random);

#endif
