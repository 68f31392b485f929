/* A node tries, for each of its columns, the bins of 16 of its rows as thresholds: all there are
 * in a small node, and a random spread in a large one. Each threshold is a lane of a vector, so
 * there is nothing to sort and no histogram to clear. */
#include "estimators/learners/trees/grow.h"

#include <string.h>

typedef int32_t ints __attribute__((vector_size(PAP_VECTOR_BYTES), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(PAP_VECTOR_BYTES), aligned(4), may_alias));
typedef float floats __attribute__((vector_size(PAP_VECTOR_BYTES)));
typedef uint8_t bytes __attribute__((vector_size(PAP_VECTOR_BYTES)));
typedef float smoothed __attribute__((vector_size(4 * PAP_SMOOTHINGS)));

enum {
    VECTORS = 4 * PAP_CANDIDATES / PAP_VECTOR_BYTES,
    ABREAST = PAP_VECTOR_BYTES > 16 ? 2 : 1, /* columns that share a pass over the rows */
    EVERY_BYTE = 0x01010101,
    ATTEMPTS = 3,
    SPARSE_ROWS = 64 /* in a node of fewer, a split usually falls in a gap between bins */
};

typedef struct {
    smoothed value;
    pap_row_span sample, witnesses, held_out;
    pap_mass mass, witnessed;
    uint64_t stream;
} node;

typedef struct {
    uint32_t column;
    int threshold;
    pap_mass left;
    const pap_trial *trial;
} split;

static void choose_thresholds(const pap_grower *grower, const node *at, const uint32_t *columns,
                              size_t count)
{
    const size_t size = at->sample.count, width = grower->bins->columns;
    const size_t offset = pap_tree_below(at->stream, (uint32_t)size);
    const uint8_t *cells[PAP_CANDIDATES];
    for (size_t k = 0; k < PAP_CANDIDATES; k++)
        cells[k] =
            grower->bins->by_row + at->sample.rows[(k * size + offset) / PAP_CANDIDATES] * width;
    for (size_t j = 0; j < count; j++) {
        const size_t column = columns[j];
        int32_t *thresholds = grower->trials[j].threshold;
#pragma GCC unroll 16
        for (size_t k = 0; k < PAP_CANDIDATES; k++)
            thresholds[k] = cells[k][column];
    }
    /* Half cut below their row, or a rare low value could hardly ever be split off. */
    static const int32_t below[PAP_CANDIDATES] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
    for (size_t j = 0; size > PAP_CANDIDATES && j < count; j++)
        for (size_t v = 0; v < VECTORS; v++) {
            ints *thresholds = (ints *)grower->trials[j].threshold + v;
            *thresholds -= ((const ints *)below)[v] & (*thresholds > 0);
        }
}

/* A bin is compared as its byte four times over, which a processor loads in one step. */
static void weigh(const pap_grower *grower, pap_row_span sample, const size_t *columns,
                  pap_trial *trials)
{
    const uint8_t *by_row = grower->bins->by_row;
    const size_t width = grower->bins->columns;
    words limit[ABREAST * VECTORS];
    ints sum[ABREAST * VECTORS], weight[ABREAST * VECTORS];
#pragma GCC unroll 4
    for (size_t k = 0; k < ABREAST * VECTORS; k++) {
        limit[k] = ((const words *)trials[k / VECTORS].threshold)[k % VECTORS] * EVERY_BYTE;
        sum[k] = weight[k] = (ints){0};
    }
    for (size_t i = 0; i < sample.count; i++) {
        const uint8_t *cells = by_row + sample.rows[i] * width;
        const pap_mass *mass = &grower->masses[sample.rows[i]];
#pragma GCC unroll 4
        for (size_t k = 0; k < ABREAST * VECTORS; k++) {
            const ints left = limit[k] >= (words)((bytes){0} + cells[columns[k / VECTORS]]);
            sum[k] += left & mass->sum;
            weight[k] += left & mass->weight;
        }
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < ABREAST * VECTORS; k++) {
        ((ints *)trials[k / VECTORS].sum)[k % VECTORS] = sum[k];
        ((ints *)trials[k / VECTORS].weight)[k % VECTORS] = weight[k];
    }
}

/* Gains are not negative, so their bits sort as they do. A gain within rounding of 0 is none. */
static bool pick(const pap_grower *grower, pap_mass all, const uint32_t *columns, size_t count,
                 split *out)
{
    const float mean = (float)all.sum / (float)all.weight, rounding = mean * mean * 1e-10F;
    int32_t gains[PAP_CANDIDATES], places[PAP_CANDIDATES], least, best = 0;
    memcpy(&least, &rounding, sizeof least);
    for (size_t v = 0; v < VECTORS; v++) {
        ints most = {0}, place = {0};
        for (size_t j = 0; j < count; j++) {
            const ints left = ((const ints *)grower->trials[j].weight)[v];
            const ints right = all.weight - left, sum = ((const ints *)grower->trials[j].sum)[v];
            const floats weight = __builtin_convertvector(left, floats);
            const floats excess = __builtin_convertvector(sum, floats) - weight * mean;
            const ints gain =
                (ints)(excess * excess / (weight * __builtin_convertvector(right, floats)));
            const ints better =
                (left >= grower->least_weight) & (right >= grower->least_weight) & (gain > most);
            most = (gain & better) | (most & ~better);
            place = ((int32_t)j & better) | (place & ~better);
        }
        ((ints *)gains)[v] = most;
        ((ints *)places)[v] = place;
    }
    for (int32_t k = 0; k < PAP_CANDIDATES; k++) {
        const int32_t key = (gains[k] & -PAP_CANDIDATES) | k;
        best = key > best ? key : best;
    }
    const int32_t k = best % PAP_CANDIDATES;
    const pap_trial *trial = &grower->trials[places[k]];
    *out =
        (split){columns[places[k]], trial->threshold[k], {trial->sum[k], trial->weight[k]}, trial};
    return gains[k] > least;
}

static bool try_thresholds(const pap_grower *grower, const node *at, const uint32_t *columns,
                           size_t count, split *out)
{
    for (size_t j = 0; j < count; j += ABREAST) {
        const size_t pair[2] = {columns[j], columns[j + (j + 1 < count)]};
        weigh(grower, at->sample, pair, grower->trials + j);
    }
    return pick(grower, at->mass, columns, count, out);
}

/* Looks again between the best threshold's neighbours, to find the edge of a step or a tail. */
static bool sharpen(const pap_grower *grower, const node *at, split *best)
{
    int low = -1, high = grower->bins->heights[best->column] - 1;
    for (size_t k = 0; k < PAP_CANDIDATES; k++) {
        const int other = best->trial->threshold[k];
        low = other < best->threshold && other > low ? other : low;
        high = other > best->threshold && other < high ? other : high;
    }
    if (high - low <= 2)
        return true;
    for (int k = 0; k < 2 * PAP_CANDIDATES; k++)
        grower->trials[k / PAP_CANDIDATES].threshold[k % PAP_CANDIDATES] =
            k ? low + 1 + (high - low - 1) * k / (2 * PAP_CANDIDATES) : best->threshold;
    const uint32_t twice[2] = {best->column, best->column};
    return try_thresholds(grower, at, twice, 2, best);
}

/* Draws further columns, a few times, if those drawn allow no split. */
static bool find_split(const pap_grower *grower, const node *at, split *out)
{
    const size_t width = grower->bins->columns;
    if (at->mass.weight < 2 * grower->least_weight || at->sample.count < 2)
        return false;
    for (size_t first = 0; first < width && first < ATTEMPTS * grower->tried;
         first += grower->tried) {
        const size_t count = width - first < grower->tried ? width - first : grower->tried;
        uint32_t *columns = grower->order + first;
        for (size_t j = 0; j < count; j++) {
            const uint64_t word = pap_tree_hash(at->stream, 2 + first + j);
            const size_t other = j + pap_tree_below(word, (uint32_t)(width - first - j));
            const uint32_t column = columns[other];
            columns[other] = columns[j];
            columns[j] = column;
        }
        choose_thresholds(grower, at, columns, count);
        if (try_thresholds(grower, at, columns, count, out))
            return at->sample.count < SPARSE_ROWS || sharpen(grower, at, out);
    }
    return false;
}

/* Halfway across the gap that the sample leaves around the threshold. */
static int middle(pap_row_span sample, const uint8_t *column, size_t width, int threshold)
{
    unsigned under = UINT8_MAX, over = UINT8_MAX;
    for (size_t i = 0; i < sample.count; i++) {
        const unsigned bin = column[sample.rows[i] * width];
        const unsigned down = (unsigned)threshold - bin, up = ~down;
        under = down < under ? down : under;
        over = up < over ? up : over;
    }
    return (2 * threshold + (int)over - (int)under) / 2;
}

static pap_mass mass_of(const pap_grower *grower, pap_row_span span)
{
    pap_mass mass = {0};
    for (size_t i = 0; i < span.count; i++) {
        mass.sum += grower->masses[span.rows[i]].sum;
        mass.weight += grower->masses[span.rows[i]].weight;
    }
    return mass;
}

/* A child moves the value less, the fewer its witnesses. With none it is a leaf. */
static void take_witnesses(const pap_grower *grower, const node *at, smoothed smoothing,
                           node *child)
{
    child->witnessed = mass_of(grower, child->witnesses);
    child->value = at->value;
    if (!child->witnesses.count) {
        child->sample.count = 0;
        return;
    }
    const float weight = (float)child->witnessed.weight;
    const float step = (float)child->witnessed.sum / weight -
                       (float)at->witnessed.sum / (float)at->witnessed.weight;
    child->value += step * grower->vote_scale * weight / (weight + smoothing);
}

/* Each split moves the value less, the lighter its node: the hierarchical shrinkage of Agarwal,
 * Tan, Ronen, Singh and Yu (2022). */
static void divide(const pap_grower *grower, const node *at, split by, node *children)
{
    const size_t width = grower->bins->columns;
    const uint8_t *column = grower->bins->by_row + by.column;
    if (at->sample.count < SPARSE_ROWS)
        by.threshold = middle(at->sample, column, width, by.threshold);
    pap_row_span_split(at->sample, column, width, by.threshold, &children[0].sample,
                       &children[1].sample);
    pap_row_span_split(at->held_out, column, width, by.threshold, &children[0].held_out,
                       &children[1].held_out);
    children[0].mass = by.left;
    children[1].mass = (pap_mass){at->mass.sum - by.left.sum, at->mass.weight - by.left.weight};
    smoothed smoothing;
    memcpy(&smoothing, grower->smoothing, sizeof smoothing);
    const float weight = (float)at->mass.weight, mean = (float)at->mass.sum / weight;
    const smoothed share = grower->vote_scale * weight / (weight + smoothing);
    for (size_t side = 0; side < 2; side++) {
        node *child = &children[side];
        const float step = (float)child->mass.sum / (float)child->mass.weight - mean;
        child->value = at->value + step * share;
        child->stream = pap_tree_hash(at->stream, side);
    }
    pap_row_span_split(at->witnesses, column, width, by.threshold, &children[0].witnesses,
                       &children[1].witnesses);
    for (size_t side = 0; at->witnesses.count && side < 2; side++)
        take_witnesses(grower, at, smoothing, &children[side]);
}

/* Recurs into the smaller child only, which bounds the depth. */
static void grow(const pap_grower *grower, node at)
{
    split by;
    while (find_split(grower, &at, &by)) {
        node children[2];
        children[0].witnessed = children[1].witnessed = (pap_mass){0};
        divide(grower, &at, by, children);
        const size_t smaller = children[1].sample.count < children[0].sample.count;
        grow(grower, children[smaller]);
        at = children[!smaller];
    }
    const pap_votes vote = __builtin_convertvector(at.value, pap_votes);
    for (size_t i = 0; i < at.held_out.count; i++)
        grower->votes[at.held_out.rows[i]] += vote;
}

void PAP_KERNEL(pap_grow)(const pap_grower *grower, pap_row_span sample, pap_row_span witnesses,
                          pap_row_span held_out, uint64_t stream)
{
    for (uint32_t j = 0; j < grower->bins->columns; j++)
        grower->order[j] = j;
    grow(grower, (node){.sample = sample,
                        .witnesses = witnesses,
                        .held_out = held_out,
                        .mass = mass_of(grower, sample),
                        .witnessed = mass_of(grower, witnesses),
                        .stream = stream});
}
