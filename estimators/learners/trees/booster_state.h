/* What a booster shares with the code that grows its trees. */
#ifndef PAP_BOOSTER_STATE_H
#define PAP_BOOSTER_STATE_H

#include "estimators/learners/trees/booster.h"
#include "estimators/learners/trees/histogram.h"

enum { PAP_ROWS_A_SHARE = 8192, PAP_MOST_SHARES = 8 };

typedef struct {
    pap_row_span sample, held_out;
    pap_bin_total total, *histogram;
    pap_cut cut;
} pap_leaf;

/* The columns that a booster has cut, as bins of their own that lack `by_column`. */
typedef struct {
    pap_bins bins;
    uint32_t *columns; /* the task's, for each of these */
    bool *was_cut;     /* for each of the task's */
    uint8_t *by_row;
    uint16_t *heights;
} pap_shortlist;

struct pap_booster {
    const pap_tree_task *task;
    const pap_tree_data *data;
    pap_boost_options options;
    pap_histogram_shape shape; /* its bins are the task's or the shortlist's */
    pap_shortlist *shortlist;  /* or NULL */
    double scale;              /* of residuals in fixed point */
    uint32_t *members;         /* the training rows that it fits, as places in the task */
    size_t count, held_out_count, rounds;
    uint64_t stream, searches;
    uint32_t *rows;       /* the members' rows, then the held-out ones */
    uint32_t *moved;      /* twice that room, for the spans of leaves */
    pap_bin_total *cells; /* by row */
    double *scores;       /* by row: of held-out rows, and for a probability of members too */
    double **effects;
    pap_leaf *leaves;
    pap_cut lead;                           /* the best below the root of the last tree */
    pap_bin_total *spares[PAP_MOST_SHARES]; /* histograms for other threads' shares of a node */
    size_t shares;
    bool carries; /* the next root is worked out from the leaves, and not counted again */
    bool stale;   /* the root's histogram is not that of the cells */
    pap_arena arena;
};

static inline double pap_leaf_weight(const pap_booster *booster, const pap_leaf *node)
{
    return (double)pap_cell_weight(node->total, booster->shape.shift);
}

/* Grows a tree on the present cells, into `leaves`, and returns how many it has. */
size_t pap_booster_grow(pap_booster *booster);

/* The task's column that a cut's column stands for. */
static inline uint32_t pap_booster_column(const pap_booster *booster, uint32_t column)
{
    return booster->shape.bins == booster->task->bins ? column
                                                      : booster->shortlist->columns[column];
}

/* Gives the booster a shortlist, if its options and its columns call for one. */
void pap_shortlist_start(pap_booster *booster);

/* The bins for the next tree, in whose columns it restates `lead`. */
const pap_bins *pap_shortlist_choose(pap_booster *booster);

#endif
