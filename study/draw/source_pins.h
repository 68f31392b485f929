/* What the rosters' pins say of a plan's sources, and of the columns that are built from them. */
#ifndef PAP_SOURCE_PINS_H
#define PAP_SOURCE_PINS_H

#include "estimators/design/tables.h"
#include "study/draw/pins.h"

/* The tables are built, and follow the first `count` rosters. `paths` has each source's file. */
pap_pins pap_pins_of_sources(pap_arena *arena, const pap_roster *rosters, size_t count,
                             const pap_tables *tables, const char *const *paths);

/* Adds the columns that no roster pinned, among those by which baseline keeps choose the
 * hypothesis's units; gives whether there are any. */
bool pap_pins_add_loose_keeps(pap_arena *arena, const pap_pins *pins, const pap_tables *tables,
                              const pap_hypothesis *hypothesis, pap_names *out);

#endif
