#include "estimators/learners/trees/histogram.h"

#include <string.h>

typedef uint64_t cells __attribute__((vector_size(PAP_VECTOR_BYTES), aligned(8), may_alias));

enum {
    VECTORS = PAP_BLOCK / PAP_LANES,
    SWEEP = 4 * PAP_BLOCK, /* columns whose histograms fit the nearest cache together */
    AHEAD = 16,
    LOW_BINS = 6, /* always tried: they are all that a short column has */
    SPREAD = 16   /* bins tried among the rest */
};

static size_t block_size(const pap_bins *bins, size_t column)
{
    return (size_t)bins->heights[column] * PAP_BLOCK;
}

/* Counts the rows into the blocks of `width` columns from `first`, and returns their end. */
static pap_bin_total *sweep(const pap_bins *bins, size_t first, size_t width,
                            const pap_bin_total *by_row, const uint32_t *rows, size_t count,
                            pap_bin_total *out)
{
    pap_bin_total *blocks[SWEEP / PAP_BLOCK] = {0};
    for (size_t j = 0; j < width; j += PAP_BLOCK) {
        blocks[j / PAP_BLOCK] = out;
        out += block_size(bins, first + j);
    }
    const uint8_t *table = bins->by_row + first;
    const size_t stride = bins->columns;
    for (size_t i = 0; i < count; i++) {
        const size_t next = rows[i + AHEAD < count ? i + AHEAD : i];
        __builtin_prefetch(table + next * stride);
        __builtin_prefetch(table + next * stride + width - 1);
        __builtin_prefetch(by_row + next);
        const uint8_t *row = table + rows[i] * stride;
        const pap_bin_total cell = by_row[rows[i]];
#pragma GCC unroll 32
        for (size_t j = 0; j < SWEEP; j++) {
            if (j == width)
                break;
            blocks[j / PAP_BLOCK][(size_t)row[j] * PAP_BLOCK + j % PAP_BLOCK] += cell;
        }
    }
    return out;
}

void PAP_KERNEL(pap_histogram_fill)(const pap_histogram_shape *shape, const pap_bin_total *by_row,
                                    const uint32_t *rows, size_t count, pap_bin_total *out)
{
    const pap_bins *bins = shape->bins;
    memset(out, 0, shape->size * sizeof *out);
    pap_bin_total *next = out;
    for (size_t j = 0; j < bins->columns; j += SWEEP)
        next = sweep(bins, j, bins->columns - j < SWEEP ? bins->columns - j : SWEEP, by_row, rows,
                     count, next);
    cells *line = (cells *)out;
    for (size_t j = 0; j < bins->columns; j += PAP_BLOCK) {
        cells sums[VECTORS] = {{0}};
        for (size_t bin = bins->heights[j]; bin; bin--, line += VECTORS)
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++)
                line[v] = sums[v] += line[v];
    }
}

void PAP_KERNEL(pap_histogram_subtract)(const pap_histogram_shape *shape, const pap_bin_total *part,
                                        pap_bin_total *whole)
{
    for (size_t i = 0, count = shape->size / PAP_LANES; i < count; i++)
        ((cells *)whole)[i] -= ((const cells *)part)[i];
}

void PAP_KERNEL(pap_histogram_add)(const pap_histogram_shape *shape, const pap_bin_total *part,
                                   int64_t step, pap_bin_total *whole)
{
    const uint64_t mask = pap_cell_weight(UINT64_MAX, shape->shift);
    const uint64_t factor = (uint64_t)step << shape->shift;
    for (size_t i = 0, count = shape->size / PAP_LANES; i < count; i++) {
        const cells from = ((const cells *)part)[i];
        ((cells *)whole)[i] += from - (from & mask) * factor;
    }
}

/* Whole numbers below 2^52 as doubles, less `offset`: not every instruction set converts them. */
static inline pap_vector real(cells whole, double offset)
{
    return (pap_vector)(whole | 0x4330000000000000U) - (0x1p52 + offset);
}

/* Tries every bin between the cut's neighbours in the spread, to find the edge of a step. `column`
 * is its first cell. */
static void sharpen(const pap_histogram_shape *shape, const pap_bin_total *column, size_t stride,
                    pap_bin_total total, pap_cut *cut)
{
    const unsigned shift = shape->shift;
    const size_t first = cut->threshold < stride ? 0 : cut->threshold + 1 - stride;
    const size_t end = cut->threshold + stride, height = shape->bins->heights[cut->column];
    double wanted = cut->gain + shape->margin;
    for (size_t bin = first; bin < end && bin + 1 < height; bin++) {
        const pap_bin_total cell = column[bin * PAP_BLOCK];
        const double left = (double)pap_cell_sum(cell, shift),
                     right = (double)pap_cell_sum(total - cell, shift);
        const double under = (double)pap_cell_weight(cell, shift),
                     over = (double)pap_cell_weight(total - cell, shift);
        const double gain =
            left * left / (under + shape->ridge) + right * right / (over + shape->ridge);
        if (under >= shape->least_weight && over >= shape->least_weight && gain > wanted) {
            *cut = (pap_cut){gain, cut->column, (uint32_t)bin, cell};
            wanted = gain;
        }
    }
}

pap_cut PAP_KERNEL(pap_histogram_cut)(const pap_histogram_shape *shape,
                                      const pap_bin_total *histogram, pap_bin_total total,
                                      uint32_t phase)
{
    const pap_bins *bins = shape->bins;
    const unsigned shift = shape->shift;
    const uint64_t mask = pap_cell_weight(UINT64_MAX, shift), sign = (uint64_t)1 << 63;
    const double bias = (double)(sign >> shift), ridge = shape->ridge, least = shape->least_weight;
    const double sum = (double)pap_cell_sum(total, shift);
    const double weight = (double)pap_cell_weight(total, shift);
    const double unsplit = sum * sum / (weight + ridge);
    pap_cut best = {.gain = unsplit};
    const pap_bin_total *best_column = NULL;
    size_t best_stride = 0;
    for (size_t first = 0; first < bins->columns; first += PAP_BLOCK) {
        const size_t stride = (bins->heights[first] + SPREAD - 1) / SPREAD;
        const size_t offset = (size_t)(phase * (uint64_t)stride >> 32);
        for (size_t v = 0; v < VECTORS && first + v * PAP_LANES < bins->columns; v++) {
            const size_t column = first + v * PAP_LANES, height = bins->heights[column];
            /* A gain's lowest bits give way to its bin, and one maximum finds both. */
            pap_vector most = {0};
            for (size_t bin = 0; bin + 1 < height; bin += bin + 1 < LOW_BINS ? 1
                                                          : bin < LOW_BINS   ? 1 + offset
                                                                             : stride) {
                const cells cell = ((const cells *)histogram)[bin * VECTORS + v];
                const pap_vector left = real((cell ^ sign) >> shift, bias), right = sum - left;
                const pap_vector under = real(cell & mask, 0), over = weight - under;
                const pap_vector a = under + ridge, b = over + ridge;
                const pap_vector gain = (left * left * b + right * right * a) / (a * b);
                const cells allowed = (cells)(under >= least) & (cells)(over >= least);
                const pap_vector key =
                    (pap_vector)((((cells)gain | (PAP_MOST_BINS - 1)) ^ bin) & allowed);
                const cells better = (cells)(key > most);
                most = (pap_vector)(((cells)key & better) | ((cells)most & ~better));
            }
            for (size_t lane = 0; lane < PAP_LANES; lane++) {
                if (!(most[lane] > best.gain))
                    continue;
                const size_t bin = ~((cells)most)[lane] & (PAP_MOST_BINS - 1);
                best = (pap_cut){most[lane], (uint32_t)(column + lane), (uint32_t)bin,
                                 histogram[bin * PAP_BLOCK + v * PAP_LANES + lane]};
                best_column = histogram + v * PAP_LANES + lane;
                best_stride = stride;
            }
        }
        histogram += block_size(bins, first);
    }
    if (best_stride > 1)
        sharpen(shape, best_column, best_stride, total, &best);
    best.gain -= unsplit;
    return best;
}
