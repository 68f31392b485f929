/* Folds that outlast a roster or a correction. */
#ifndef PAP_KEPT_FOLDS_H
#define PAP_KEPT_FOLDS_H

#include "estimators/design/folds.h"
#include "study/history/history.h"

/* The folds of the rows of each of the rosters, under `plan`. Each roster's deal
 * begins where the one before it ended. */
PAP_MUST_USE pap_status pap_roster_folds(const pap_roster *rosters, size_t count,
                                         const pap_plan *plan, pap_pool *pool, pap_arena *arena,
                                         const pap_folds **out, pap_error *err);

/* The folds of a correction: as in the dataset's first version, with new clusters or blocks dealt
 * after the old. */
PAP_MUST_USE pap_status pap_corrected_folds(const pap_data *first, const pap_plan *plan,
                                            const pap_layout *layout, pap_pool *pool,
                                            pap_arena *arena, pap_folds *out, pap_error *err);

/* Whether the plan's folds come from a seed. */
bool pap_plan_draws_folds(const pap_plan *plan);

#endif
