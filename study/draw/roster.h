/* Rosters: the units that are enrolled, and the draw that follows. */
#ifndef PAP_ROSTER_H
#define PAP_ROSTER_H

#include "estimators/design/layout.h"
#include "study/history/history.h"

/* Refuses a plan under which nothing can be drawn. */
PAP_MUST_USE pap_status pap_plan_check_drawable(const pap_plan *plan, pap_error *err);

/* Checks the table against the roster's plan, and fills in `of_clusters` and `layout`. */
PAP_MUST_USE pap_status pap_roster_lay_out(pap_arena *arena, pap_roster *roster, pap_error *err);

/* Checks that no two rosters share a unit, a cluster or a block. */
PAP_MUST_USE pap_status pap_rosters_check_apart(const pap_roster *rosters, size_t count,
                                                pap_error *err);

/* Refuses a misspelt label of design.p_by_block, which would leave the block that it means to
 * design.p. The last of the rosters is the new one. */
PAP_MUST_USE pap_status pap_rosters_check_listed(const pap_roster *rosters, size_t count,
                                                 pap_error *err);

/* Each cluster's arm, as a position among those of `design`: the roster's plan's, or a factor. */
const uint8_t *pap_roster_draw(pap_arena *arena, const pap_roster *roster, const pap_design *design,
                               pap_pool *pool);

/* Refuses a plan whose design is not the one that drew the roster. Columns may have new names,
 * and under `complete` later blocks may have other shares. */
PAP_MUST_USE pap_status pap_plan_check_draw(const pap_plan *plan, const pap_roster *roster,
                                            pap_error *err);

#endif
