/* One fit of a forest or of boosted trees, and what the two share. */
#ifndef PAP_TREE_TASK_H
#define PAP_TREE_TASK_H

#include "estimators/learners/trees/bins.h"

/* No model is kept: the rows to predict ride down each tree as it grows, and change nothing. */
typedef struct {
    const pap_bins *bins;
    const uint32_t *rows;    /* the training rows, distinct */
    const double *y, *w;     /* a value for each of them; weights are positive */
    size_t count;            /* may be 0 */
    const uint32_t *cluster; /* of every row of the bins; clusters are held out whole */
    bool probability;        /* y is 0 or 1 */
    const uint32_t *targets; /* the rows to predict: distinct, and none a training row */
    size_t target_count;
    pap_digest key;
    pap_pool *pool;
    double *predictions; /* for each target */
    double *held_out;    /* NULL, or for each training row, by trees that did not see it */
    bool *seen; /* optional, with `held_out`: lets long data mark rows that were seen instead */
} pap_tree_task;

/* The training rows in the form that trees add up. */
typedef struct {
    double centre, scale; /* y = centre + scale * z; a scale of 0 leaves nothing to learn */
    double least, most;   /* of y */
    double *z;            /* of weighted mean 0 and mean square 1 */
    uint32_t *w;          /* whole weights of at least 1 */
    uint64_t total;       /* their sum */
    double row_weight;    /* sum of w^2 over sum of w: the weight that one row's precision takes */
    uint64_t stream;      /* from the task's key, for pap_tree_hash */
} pap_tree_data;

/* `unit` is the mean whole weight that is wanted; long data gets less. */
pap_tree_data pap_tree_data_build(pap_arena *arena, const pap_tree_task *task, double unit);

/* Turns the task's predictions from z into y, within the range of the training rows. */
void pap_tree_unscale(const pap_tree_task *task, const pap_tree_data *data);

/* Word number `index` of a stream: SplitMix64 (Steele, Lea and Flood 2014). Trees draw a word for
 * every row, in no set order, which a cipher's stream would make the main cost. */
static inline uint64_t pap_tree_hash(uint64_t stream, uint64_t index)
{
    uint64_t word = stream + (index + 1) * 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/* Maps a word to a number below `bound`. */
static inline uint32_t pap_tree_below(uint64_t word, uint32_t bound)
{
    return (uint32_t)((word >> 32) * bound >> 32);
}

/* Which of `parts` parts the cluster of training row `i` falls in. */
static inline uint32_t pap_tree_part(const pap_tree_task *task, uint64_t stream, size_t i,
                                     uint32_t parts)
{
    return pap_tree_below(pap_tree_hash(stream, task->cluster[task->rows[i]]), parts);
}

/* The rows in a node, and as much room again for its children. */
typedef struct {
    uint32_t *rows, *spare;
    size_t count;
} pap_row_span;

/* Sends left the rows whose bin, column[row * stride], is at most `threshold`. */
static inline void pap_row_span_split(pap_row_span span, const uint8_t *column, size_t stride,
                                      int threshold, pap_row_span *left, pap_row_span *right)
{
    size_t low = 0;
    for (size_t i = 0; i < span.count; i++) {
        const uint32_t row = span.rows[i];
        span.spare[low] = span.spare[span.count - 1 - i + low] = row;
        low += column[row * stride] <= threshold;
    }
    *left = (pap_row_span){span.spare, span.rows, low};
    *right = (pap_row_span){span.spare + low, span.rows + low, span.count - low};
}

#endif
