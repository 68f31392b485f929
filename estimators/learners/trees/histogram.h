/* Cumulative histograms of a node of a boosted tree.
 *
 * A cell is one word: a sum of gradients, in two's complement, above `shift` bits that hold a sum
 * of weights. One addition updates both, and sums are exact in any order. Columns stand in blocks
 * of eight, so that a bin of a block is one cache line and a column is one lane of a vector. */
#ifndef PAP_HISTOGRAM_H
#define PAP_HISTOGRAM_H

#include "base/isa.h"
#include "estimators/learners/trees/bins.h"

enum { PAP_BLOCK = 8 };

typedef uint64_t pap_bin_total;

typedef struct {
    const pap_bins *bins;
    size_t size;         /* cells in a histogram; a block is as tall as its first column */
    unsigned shift;      /* from 12 to 32 */
    double least_weight; /* of a leaf, positive */
    double ridge;        /* weight added to each leaf's */
    double margin;       /* a difference in gain that noise seldom makes */
} pap_histogram_shape;

/* Left go the bins up to `threshold`. A gain of 0 is no split. */
typedef struct {
    double gain;
    uint32_t column, threshold;
    pap_bin_total left;
} pap_cut;

static inline uint64_t pap_cell_weight(pap_bin_total cell, unsigned shift)
{
    return cell & (((uint64_t)1 << shift) - 1);
}

static inline int64_t pap_cell_sum(pap_bin_total cell, unsigned shift)
{
    return (int64_t)cell >> shift;
}

/* The cell after `step` is taken off the residual of each of its rows. */
static inline pap_bin_total pap_cell_step(pap_bin_total cell, unsigned shift, int64_t step)
{
    return cell - (pap_cell_weight(cell, shift) * (uint64_t)step << shift);
}

/* Sets `out` to the histogram of these rows, whose cells are in `by_row`. */
PAP_KERNEL_DECLARE(void, pap_histogram_fill,
                   (const pap_histogram_shape *shape, const pap_bin_total *by_row,
                    const uint32_t *rows, size_t count, pap_bin_total *out));

/* Takes `part` from `whole`. */
PAP_KERNEL_DECLARE(void, pap_histogram_subtract,
                   (const pap_histogram_shape *shape, const pap_bin_total *part,
                    pap_bin_total *whole));

/* Adds to `whole` the histogram that `part` becomes when `step` is taken off its residuals. */
PAP_KERNEL_DECLARE(void, pap_histogram_add,
                   (const pap_histogram_shape *shape, const pap_bin_total *part, int64_t step,
                    pap_bin_total *whole));

/* The cut that lowers the penalised squared error most; of equals, the first column and bin. In a
 * tall block only an even spread of bins is tried, placed by the random `phase`: that is quicker,
 * and over many trees it smooths the fit. A bin near the best replaces it only if it gains the
 * margin more. */
PAP_KERNEL_DECLARE(pap_cut, pap_histogram_cut,
                   (const pap_histogram_shape *shape, const pap_bin_total *histogram,
                    pap_bin_total total, uint32_t phase));

#endif
