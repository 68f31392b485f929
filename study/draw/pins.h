/* What a roster pins beside its ids. A column that was fixed before the draw, and is found again in
 * the data, ties each id to a person: without one, ids could be handed out anew once the draw is
 * known. The plan's covariates are pinned as they are. Any other column is kept as a short digest
 * of each cell, since a roster travels in the bundle and may hold names. */
#ifndef PAP_PINS_H
#define PAP_PINS_H

#include "study/history/history.h"

/* Whether the column is the plan's id, block or cluster. */
bool pap_plan_is_layout(const pap_plan *plan, const char *name);

/* The codes that a roster's file has for missing values: the plan's, and its baseline sources'. */
pap_names pap_roster_missing(pap_arena *arena, const pap_plan *plan);

/* Adds the digests of the file's other columns to the roster's table, which was read from it. A
 * treatment, an outcome or take-up is never pinned. */
void pap_pins_add(pap_arena *arena, const pap_plan *plan, const char *path, pap_pool *pool,
                  pap_table *roster);

/* Whether a roster's column holds such digests. */
bool pap_column_is_digests(const pap_column *column);

/* The columns that the roster pins, in either form. */
pap_names pap_roster_pinned(pap_arena *arena, const pap_roster *roster);

/* Whether the rosters together pin more than one value of this column. */
bool pap_pin_varies(const pap_roster *rosters, size_t count, const char *name);

/* Gives a roster's draft a fingerprint of its ids with each of its first pins that vary, since
 * unrelated studies often number their units alike; or of the ids alone, if none does. */
void pap_pins_fingerprint(pap_draft *draft, const pap_secret_key *key, const pap_roster *roster);

/* The columns that every roster pins, by what a data file makes of them. */
typedef struct {
    pap_names kept, absent;
    pap_names altered; /* the file has other values, and the rosters' own vary */
    const char *unit;  /* the first at which the first of those differs, */
    const char *path;  /* and its file */

    /* source_pins.h adds these. */
    pap_names fixed;       /* the analysed columns that rest on kept ones alone */
    const bool *fixed_raw; /* for each raw column of a plan with tables, whether it is kept */
} pap_pins;

/* `table` was read from `path` as the plan's `source`, and follows the first `count` rosters. It
 * has their key as labels. */
pap_pins pap_pins_compare(pap_arena *arena, const pap_roster *rosters, size_t count,
                          const pap_plan *plan, size_t source, const pap_table *table,
                          const char *path, pap_pool *pool);

#endif
