/* One draw of a diagnosis: who has entered by each look, and the effects that the outcomes get.
 * Each hypothesis gets an outcome of its own, so that its true effect is the one asked for, in its
 * outcome's final units, whatever arms or derived columns it shares with others. */
#ifndef PAP_SCENARIO_H
#define PAP_SCENARIO_H

#include "base/random.h"
#include "mechanism/analysis/analysis.h"

typedef struct {
    pap_frame *frame;
    const double *entries; /* see enrolment.h; NULL if every hypothesis sees every row */
    const double *effects; /* that each hypothesis now has; NULL for none */
    pap_random random;     /* every hypothesis starts from this state, so looks agree */
} pap_scenario;

/* Takes from the frame's estimators the rows that their looks do not see. */
pap_scenario pap_scenario_start(pap_arena *arena, pap_frame *frame, pap_random *random);

/* Gives each hypothesis its effect, in place of any that it had, and points the analysis to the
 * scenario. The effects are borrowed. */
void pap_scenario_give(pap_scenario *scenario, const double *effects, pap_analysis *analysis);

#endif
