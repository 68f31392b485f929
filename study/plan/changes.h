/* What differs between two versions of a plan. */
#ifndef PAP_CHANGES_H
#define PAP_CHANGES_H

#include "schema/plan.h"

/* A hypothesis in itself takes in its parts, covariates, derived columns and scripts, and the id,
 * treatment, missing codes, design and folds. Its tests take in their other hypotheses. */
typedef enum {
    PAP_UNCHANGED,
    PAP_CHANGED_IN_TESTS, /* and in nothing else */
    PAP_CHANGED_IN_ITSELF,
    PAP_ADDED
} pap_change;

/* One for each hypothesis of `after`, which may be the earlier version. */
const pap_change *pap_hypothesis_changes(pap_arena *arena, const pap_plan *before,
                                         const pap_plan *after);

/* Whether the id, treatment, missing codes, design and folds are the same. */
bool pap_same_setting(const pap_plan *before, const pap_plan *after);

/* The ids of the hypotheses that `after` lacks. */
pap_names pap_hypotheses_removed(pap_arena *arena, const pap_plan *before, const pap_plan *after);

/* Every difference in words, with no full stop: `removed the hypothesis "jobs"`. There is none
 * exactly when the plans and their files are the same. */
pap_names pap_plan_changes(pap_arena *arena, const pap_plan *before, const pap_plan *after);

#endif
