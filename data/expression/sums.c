/* Each value is scaled by its group's largest and cut into three slices on fixed grids. Slices on
 * one grid add without rounding, so in any order (Demmel and Nguyen 2013, "Fast reproducible
 * floating-point summation"). That holds for up to 2^27 values in a group. */
#include "data/expression/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef union {
    struct {
        double scale; /* at first the largest magnitude; then a power of two that brings it to 1 */
        double slices[3];
    };
    pap_total total;
} accumulator;

static double scale_for(double largest)
{
    enum { BIAS = 1023, WIDEST = 1000 };
    uint64_t bits;
    memcpy(&bits, &largest, sizeof bits);
    const int exponent = (int)(bits >> 52) - BIAS;
    bits = (uint64_t)(BIAS - (exponent > WIDEST    ? WIDEST
                              : exponent < -WIDEST ? -WIDEST
                                                   : exponent))
           << 52;
    memcpy(&largest, &bits, sizeof bits);
    return largest;
}

static void add_value(accumulator *into, double value)
{
    static const double grids[] = {0x1.8p28, 0x1.8p3, 0x1.8p-22};
    double rest = value * into->scale;
    for (int i = 0; i < 3; i++) {
        const double slice = (rest + grids[i]) - grids[i];
        into->slices[i] += slice;
        rest -= slice;
    }
}

static pap_total total_of(const accumulator *from, double count)
{
    const double *slices = from->slices, high = slices[0], low = slices[1] + slices[2];
    if (!isfinite(high))
        return (pap_total){.sum = high, .count = count};
    const double sum = high + low, added = sum - high;
    const double error = (high - (sum - added)) + (low - added) + (slices[2] - (low - slices[1]));
    return (pap_total){.sum = sum / from->scale, .error = error / from->scale, .count = count};
}

pap_total *pap_totals(const pap_grouped *grouped)
{
    accumulator *sums = pap_alloc(grouped->groups, sizeof *sums);
    uint32_t *counts = pap_alloc(grouped->groups, sizeof *counts);
    for (size_t i = 0; i < grouped->count; i++) {
        accumulator *into = &sums[grouped->group[i]];
        const double size = fabs(grouped->values[i]);
        into->scale = size > into->scale ? size : into->scale;
        into->slices[0] += !isnan(size);
    }
    for (size_t group = 0; group < grouped->groups; group++) {
        counts[group] = (uint32_t)sums[group].slices[0];
        sums[group] = (accumulator){.scale = scale_for(sums[group].scale)};
    }
    for (size_t i = 0; i < grouped->count; i++)
        add_value(&sums[grouped->group[i]], isnan(grouped->values[i]) ? 0 : grouped->values[i]);
    for (size_t group = 0; group < grouped->groups; group++)
        sums[group].total = total_of(&sums[group], counts[group]);
    free(counts);
    return &sums->total;
}
