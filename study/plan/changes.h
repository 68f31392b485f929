/* What differs between two versions of a plan. */
#ifndef PAP_CHANGES_H
#define PAP_CHANGES_H

#include "schema/plan.h"

/* A hypothesis in itself takes in its models, parts, covariates, derived columns and scripts, and
 * the plan's setting. Its tests take in their other hypotheses. */
typedef enum {
    PAP_UNCHANGED,
    PAP_CHANGED_IN_TESTS, /* and in nothing else */
    PAP_CHANGED_IN_ITSELF,
    PAP_ADDED
} pap_change;

/* One for each hypothesis of `after`, which may be the earlier version. */
const pap_change *pap_hypothesis_changes(pap_arena *arena, const pap_plan *before,
                                         const pap_plan *after);

/* The same, as if the hypotheses of `after` that `apart` marks were in no test of either plan. */
const pap_change *pap_hypothesis_changes_apart(pap_arena *arena, const pap_plan *before,
                                               const pap_plan *after, const bool *apart);

/* Whether all that every hypothesis depends on is the same, such as the design and the folds. */
bool pap_same_setting(const pap_plan *before, const pap_plan *after);

/* The ids of the hypotheses that `after` lacks. */
pap_names pap_hypotheses_removed(pap_arena *arena, const pap_plan *before, const pap_plan *after);

/* Every difference in words, with no full stop: `removed the hypothesis "jobs"`. There is none
 * exactly when the plans and their files are the same. */
pap_names pap_plan_changes(pap_arena *arena, const pap_plan *before, const pap_plan *after);

#endif
