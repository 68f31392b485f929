/* Grows one tree of a forest. */
#ifndef PAP_GROW_H
#define PAP_GROW_H

#include "base/isa.h"
#include "estimators/learners/trees/task.h"

enum {
    PAP_CANDIDATES = 16, /* thresholds tried for a column in a node */
    PAP_SMOOTHINGS = 4
};

/* A row's weight times its outcome, in fixed point, and its weight; or the sums of those. */
typedef struct {
    int32_t sum, weight;
} pap_mass;

/* A leaf's value under each degree of smoothing, or a row's total of those over trees. */
typedef int32_t pap_votes __attribute__((vector_size(4 * PAP_SMOOTHINGS), aligned(4)));

/* One column's thresholds in a node, and what lies left of each. */
typedef struct {
    int32_t threshold[PAP_CANDIDATES], sum[PAP_CANDIDATES], weight[PAP_CANDIDATES];
} pap_trial;

typedef struct {
    const pap_bins *bins;
    const pap_mass *masses;          /* by row; no sum of them overflows */
    size_t tried;                    /* columns in a node, at most all */
    int32_t least_weight;            /* of a leaf, positive */
    float smoothing[PAP_SMOOTHINGS]; /* the weight of a node whose split counts by half */
    float vote_scale;                /* votes for one unit of sum / weight */
    uint32_t *order;                 /* room for every column */
    pap_trial *trials;               /* room for tried + 1 */
    pap_votes *votes;                /* by row */
} pap_grower;

/* Grows a tree on `sample`, and adds to the votes of each held-out row its leaf's departure from
 * the root. An honest tree has rows in `witnesses`, and takes its nodes' means from them alone. The
 * spans are shuffled. */
PAP_KERNEL_DECLARE(void, pap_grow,
                   (const pap_grower *grower, pap_row_span sample, pap_row_span witnesses,
                    pap_row_span held_out, uint64_t stream));

#endif
