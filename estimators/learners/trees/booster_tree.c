/* A boosted tree grows best leaf first, from histograms (Ke and others, LightGBM, 2017). */
#include "estimators/learners/trees/booster_state.h"

#include <string.h>

static const double LEAD_RATIO = 2;

typedef struct {
    pap_booster *booster;
    pap_leaf *node;
    size_t shares;
} filling;

static void fill_share(void *context, size_t share)
{
    const filling *job = context;
    const pap_row_span *sample = &job->node->sample;
    const size_t from = share * sample->count / job->shares;
    PAP_KERNEL_CHOOSE(pap_histogram_fill)
    (&job->booster->shape, job->booster->cells, sample->rows + from,
     (share + 1) * sample->count / job->shares - from,
     share ? job->booster->spares[share] : job->node->histogram);
}

static void fill(pap_booster *booster, pap_leaf *node)
{
    const size_t useful = node->sample.count / PAP_ROWS_A_SHARE;
    filling job = {booster, node,
                   useful < 2                 ? 1
                   : useful < booster->shares ? useful
                                              : booster->shares};
    pap_pool_run(booster->task->pool, job.shares, fill_share, &job);
    for (size_t share = 1; share < job.shares; share++)
        PAP_KERNEL_CHOOSE(pap_histogram_add)
    (&booster->shape, booster->spares[share], 0, node->histogram);
}

static bool divisible(const pap_booster *booster, const pap_leaf *node)
{
    return pap_leaf_weight(booster, node) >= 2 * booster->shape.least_weight;
}

static void find_cut(pap_booster *booster, pap_leaf *node)
{
    const uint32_t phase = (uint32_t)pap_tree_hash(booster->stream, booster->searches++);
    node->cut = (pap_cut){0};
    if (divisible(booster, node))
        node->cut = PAP_KERNEL_CHOOSE(pap_histogram_cut)(&booster->shape, node->histogram,
                                                         node->total, phase);
}

/* `parent` becomes the larger child, whose histogram is then a difference. */
static void divide(pap_booster *booster, pap_leaf *parent, pap_leaf *added, bool last)
{
    const pap_bins *bins = booster->task->bins;
    const pap_cut cut = parent->cut;
    const uint32_t which = pap_booster_column(booster, cut.column);
    const uint8_t *column = bins->by_column + which * bins->rows;
    if (booster->shortlist)
        booster->shortlist->was_cut[which] = true;
    pap_leaf sides[2] = {{.total = cut.left}, {.total = parent->total - cut.left}};
    pap_row_span_split(parent->sample, column, 1, (int)cut.threshold, &sides[0].sample,
                       &sides[1].sample);
    pap_row_span_split(parent->held_out, column, 1, (int)cut.threshold, &sides[0].held_out,
                       &sides[1].held_out);
    const size_t smaller = sides[1].sample.count < sides[0].sample.count;
    sides[smaller].histogram = added->histogram;
    sides[!smaller].histogram = parent->histogram;
    *added = sides[smaller];
    *parent = sides[!smaller];
    const bool open = !last && (divisible(booster, parent) || divisible(booster, added));
    if (open || booster->carries) {
        fill(booster, added);
        PAP_KERNEL_CHOOSE(pap_histogram_subtract)
        (&booster->shape, added->histogram, parent->histogram);
    }
    if (open) {
        find_cut(booster, parent);
        find_cut(booster, added);
    }
}

/* An interaction whose columns have no effect of their own is invisible at the root, and turns up
 * only by chance, below. When a lower cut has gained far more than the root now can, the next tree
 * starts near the middle of that cut's column, so that its partner shows at once. */
static void follow_lead(pap_booster *booster, pap_leaf *root)
{
    const pap_histogram_shape *shape = &booster->shape;
    const uint32_t column = booster->lead.column;
    if (!(booster->lead.gain > LEAD_RATIO * root->cut.gain))
        return;
    const pap_bin_total *cells = root->histogram + column % PAP_BLOCK;
    for (size_t j = 0; j + PAP_BLOCK <= column; j += PAP_BLOCK)
        cells += shape->bins->heights[j] * PAP_BLOCK;
    const double weight = pap_leaf_weight(booster, root);
    const uint32_t percent =
        25 + pap_tree_below(pap_tree_hash(booster->stream, booster->searches++), 50);
    double nearest = weight;
    for (uint32_t bin = 0; bin + 1 < shape->bins->heights[column]; bin++, cells += PAP_BLOCK) {
        const double left = (double)pap_cell_weight(*cells, shape->shift);
        const double distance = fabs(left - weight * percent / 100);
        if (left >= shape->least_weight && weight - left >= shape->least_weight &&
            distance < nearest) {
            nearest = distance;
            root->cut = (pap_cut){booster->lead.gain, column, bin, *cells};
        }
    }
}

size_t pap_booster_grow(pap_booster *booster)
{
    const size_t length = booster->count + booster->held_out_count;
    uint32_t *rows = booster->moved, *spare = rows + length;
    memcpy(rows, booster->rows, length * sizeof *rows);
    pap_leaf *leaves = booster->leaves;
    leaves->sample = (pap_row_span){rows, spare, booster->count};
    leaves->held_out =
        (pap_row_span){rows + booster->count, spare + booster->count, booster->held_out_count};
    if (booster->stale)
        fill(booster, leaves);
    leaves->total = leaves->histogram[(booster->shape.bins->heights[0] - 1) * PAP_BLOCK];
    find_cut(booster, leaves);
    follow_lead(booster, leaves);
    booster->lead = (pap_cut){0};
    size_t count = 1;
    for (; count < booster->options.leaves; count++) {
        pap_leaf *best = leaves;
        for (pap_leaf *other = leaves + 1; other < leaves + count; other++)
            best = other->cut.gain > best->cut.gain ? other : best;
        if (!(best->cut.gain > 0))
            break;
        if (count > 1 && best->cut.gain > booster->lead.gain)
            booster->lead = best->cut;
        divide(booster, best, &leaves[count], count + 1 == booster->options.leaves);
    }
    return count;
}
