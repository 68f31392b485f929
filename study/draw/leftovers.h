/* What a spreadsheet leaves in a roster in place of an id, a block or a cluster. */
#ifndef PAP_LEFTOVERS_H
#define PAP_LEFTOVERS_H

#include "data/table.h"
#include "schema/design.h"

/* Refuses an error value, a placeholder, or an id that was shown as an amount. A draw cannot be
 * taken back, and no later file would have such a unit. The first column of `file` is the id. */
PAP_MUST_USE pap_status pap_roster_check_leftovers(const pap_table *file, const pap_design *design,
                                                   pap_error *err);

#endif
