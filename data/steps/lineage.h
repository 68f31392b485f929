/* Lineage: which of the sources' columns a column comes from, and how. It needs no data, only the
 * names of the columns that each source has. */
#ifndef PAP_LINEAGE_H
#define PAP_LINEAGE_H

#include <stdint.h>

#include "base/json.h"
#include "data/steps/step.h"

typedef struct {
    size_t source;
    const char *name;
    bool baseline;    /* the plan says that it was measured before treatment */
    bool layout;      /* it is the id, block or cluster, which later files repeat */
    bool names_units; /* it is the id or the cluster */
    bool certain;     /* the source is known to have it */
} pap_raw_column;

/* Sets of raw columns have a bit for each. */
typedef struct {
    uint64_t *inputs;  /* its values are computed from these, */
    uint64_t *depends; /* and depend on these too: keys, and what chose the rows */
    uint64_t *own;     /* a unit's own values of these bear on its value, and not just a mean's */
    bool built;        /* a step computed it */
    bool later;        /* it depends on something that is not baseline */
    bool surely_later; /* whichever source turns out to have a column that is not `certain` */
    bool across;       /* it depends on such values of other units */
    bool measured;     /* one of its inputs is baseline, and no part of the layout */
    bool certain;
} pap_lineage;

typedef struct pap_exclusion {
    size_t table, step; /* of a keep */
    pap_lineage condition;
    const struct pap_exclusion *earlier;
} pap_exclusion;

typedef struct {
    json_t *columns;  /* from a name to its place among the lineages */
    json_t *families; /* the same for a prefix, such as a wider's "score_" */
    pap_lineage rows; /* what decides which of the sources' rows it has */
    bool late_rows;   /* a source of its rows was made after treatment */
    const pap_exclusion *exclusions;
} pap_table_lineage;

/* Starts with the first group of members set. */
typedef struct {
    const pap_pipeline *pipeline;
    const pap_raw_column *raw;
    size_t raw_count;
    const bool *baseline_sources; /* for each source, whether all of it precedes treatment */

    pap_table_lineage *tables;
    pap_lineage *lineages;
    size_t count, capacity;
    pap_arena arena;
} pap_lineages;

void pap_lineages_trace(pap_lineages *all);
void pap_lineages_free(pap_lineages *all);

/* These give a lineage whose sets live in `arena`: of nothing; of a column, which is also of
 * nothing if the table lacks it; and of an expression over the whole table. */
pap_lineage pap_lineage_new(pap_arena *arena, const pap_lineages *all);
pap_lineage pap_lineage_of_column(pap_arena *arena, const pap_lineages *all, size_t table,
                                  const char *name);
pap_lineage pap_lineage_of_expression(pap_arena *arena, const pap_lineages *all, size_t table,
                                      const pap_node *node);

/* Makes `input` one of the inputs of `to`. */
void pap_lineage_add(const pap_lineages *all, pap_lineage *to, const pap_lineage *input);

static inline bool pap_lineage_has(const uint64_t *set, size_t raw)
{
    return set[raw / 64] >> raw % 64 & 1;
}

#endif
