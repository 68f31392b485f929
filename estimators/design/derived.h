/* Builds a plan's derived columns on a table. */
#ifndef PAP_DERIVED_H
#define PAP_DERIVED_H

#include "data/table.h"
#include "schema/plan.h"

/* Puts each derived column in `table`, which `arena` holds. One is wholly missing if it is not
 * among `uses`, where NULL stands for all, or an input is absent or empty, or the data cannot give
 * it, which `absences` then says. */
PAP_MUST_USE pap_status pap_derive_columns(const pap_plan *plan, const json_t *uses,
                                           pap_arena *arena, pap_table *table,
                                           const char **absences, pap_error *err);

#endif
