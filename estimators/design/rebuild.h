/* Builds a column again under another draw of treatment. Thread-safe. */
#ifndef PAP_REBUILD_H
#define PAP_REBUILD_H

#include "estimators/design/frame.h"

/* Whether the column is built from that treatment column. */
bool pap_frame_follows(const pap_frame *frame, const char *column, const char *treatment);

/* A column, with just the columns and derivations that it rests on. */
typedef struct {
    const char *column;
    pap_plan plan; /* the frame's, less the other derivations; not to be freed */
    const pap_table *table;
    const pap_frame *stepped; /* its frame, if the plan's steps must be taken again too */
} pap_recipe;

pap_recipe pap_recipe_of(pap_arena *arena, const pap_frame *frame, const char *column);

/* The column's numbers with `treatment` in place of the frame's column of that name; NULL if they
 * cannot be built. */
const double *pap_recipe_follow(const pap_recipe *recipe, const pap_column *treatment,
                                pap_arena *scratch);

/* Puts the frame's derived columns in the rows of its table, if it has one row a unit. */
void pap_frame_lend_derived(const pap_frame *frame, pap_rows *rows);

#endif
