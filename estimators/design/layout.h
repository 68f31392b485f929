/* Which cluster and block each unit is in. Rows are sorted by id, and clusters and blocks are
 * numbered in the order of their labels, all as bytes. */
#ifndef PAP_LAYOUT_H
#define PAP_LAYOUT_H

#include "data/table.h"
#include "schema/plan.h"

/* Without a cluster column each unit is its own cluster, labelled by its id. Without a block
 * column there is one block, with an empty label. */
typedef struct {
    size_t rows, clusters, blocks;
    const char *const *ids, *const *cluster_labels, *const *block_labels;
    const uint32_t *cluster, *block; /* of each row */
    const uint32_t *cluster_block;   /* of each cluster */
    const uint32_t *unit;            /* of each row, into `ids` */
    size_t units;                    /* fewer than `rows` if a unit has several */
    bool clustered;                  /* the design names a cluster column */
} pap_layout;

/* Borrows from `table`, which is sorted by `id` and has the design's columns as labels. A unit
 * with no block or cluster, and a cluster in two blocks, are bad input. */
PAP_MUST_USE pap_status pap_layout_build(const pap_table *table, const char *id,
                                         const pap_design *design, pap_arena *arena,
                                         pap_layout *out, pap_error *err);

/* For each row, the first that its unit has in another table, or PAP_NO_ROW. */
const uint32_t *pap_layout_rows_in(pap_arena *arena, const pap_layout *own,
                                   const pap_layout *other);

#endif
