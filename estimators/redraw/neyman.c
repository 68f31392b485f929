#include "estimators/redraw/neyman.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Bundles leave the smaller arm at least this many units in all, and in each block. The few
 * clusters that fill no bundle are left out. */
enum { AMPLE_UNITS = 4096, AMPLE_IN_BLOCK = 1024 };

static uint32_t smaller_arm(const pap_redraw *redraw, size_t block)
{
    const uint32_t treated = redraw->treated[block];
    const uint32_t control = redraw->starts[block + 1] - redraw->starts[block] - treated;
    return treated < control ? treated : control;
}

static uint32_t bundle_size(const pap_redraw *clusters, size_t block, size_t smaller_in_all)
{
    const size_t in_all = smaller_in_all / AMPLE_UNITS;
    const size_t in_block = smaller_arm(clusters, block) / AMPLE_IN_BLOCK;
    const size_t size = in_all < in_block ? in_all : in_block;
    return size ? (uint32_t)size : 1;
}

/* Numbers the units of one arm of a block from `*next`. Returns how many there are. */
static uint32_t deal_arm(uint32_t *clusters, uint32_t count, uint32_t bundle, pap_random *random,
                         uint32_t *unit, uint32_t *next)
{
    const uint32_t units = count / bundle;
    for (uint32_t at = 0; at < units * bundle; at++) {
        const uint32_t pick = bundle > 1 ? at + pap_random_below(random, count - at) : at;
        unit[clusters[pick]] = *next + at / bundle;
        clusters[pick] = clusters[at];
    }
    *next += units;
    return units;
}

/* From the numbers of clusters in the smaller arm and the other. */
static pap_neyman_block weigh_block(double f, double g, bool treated_are_fewer)
{
    const double squared = (f + g) * (f + g);
    pap_neyman_block block = {.lone = f == 1,
                              .scale = (treated_are_fewer ? squared : -squared) / (f * g)};
    if (!block.lone) {
        const double own = squared / (f * (f - 1));
        block.b = squared / (g * (g - 1));
        block.a = own - block.b;
        block.c = own / f + block.b / g;
    }
    return block;
}

pap_neyman_design pap_neyman_design_of(pap_arena *arena, const pap_layout *layout,
                                       const unsigned char *arms, pap_random *bundling)
{
    const pap_redraw clusters = pap_redraw_of_arms(arena, layout, arms);
    size_t smaller_in_all = 0;
    for (size_t b = 0; bundling && b < layout->blocks; b++)
        smaller_in_all += smaller_arm(&clusters, b);
    uint32_t *unit = PAP_NEW(arena, uint32_t, layout->clusters);
    uint32_t *list = PAP_NEW(arena, uint32_t, layout->clusters);
    uint32_t *starts = PAP_NEW(arena, uint32_t, layout->blocks + 1);
    uint32_t *treated = PAP_NEW(arena, uint32_t, layout->blocks);
    pap_neyman_block *blocks = PAP_NEW(arena, pap_neyman_block, layout->blocks);
    pap_neyman_design design = {.unit = unit, .blocks = blocks};
    memset(unit, 0xff, layout->clusters * sizeof *unit);
    for (size_t b = 0; b < layout->blocks; b++) {
        starts[b + 1] = starts[b];
        if (!smaller_arm(&clusters, b))
            continue;
        const uint32_t bundle = bundle_size(&clusters, b, smaller_in_all);
        uint32_t units[PAP_ARM_TREATED + 1];
        for (int arm = PAP_ARM_TREATED; arm >= PAP_ARM_CONTROL; arm--) {
            uint32_t count = 0;
            for (uint32_t at = clusters.starts[b]; at < clusters.starts[b + 1]; at++)
                if (arms[clusters.members[at]] == arm)
                    list[count++] = clusters.members[at];
            units[arm] = deal_arm(list, count, bundle, bundling, unit, &starts[b + 1]);
        }
        treated[b] = units[PAP_ARM_TREATED];
        const bool fewer = treated[b] <= units[PAP_ARM_CONTROL];
        const uint32_t f = fewer ? treated[b] : units[PAP_ARM_CONTROL];
        const uint32_t g = starts[b + 1] - starts[b] - f;
        blocks[b] = weigh_block((double)f * bundle, (double)g * bundle, fewer);
        blocks[b].first = fewer ? starts[b] : starts[b] + g;
        blocks[b].count = f;
        design.cost += f;
        design.lone_blocks += blocks[b].lone;
        design.df += blocks[b].lone ? 1 : (double)(f + g) * bundle - 2;
    }
    design.df = fmax(design.df - (design.lone_blocks > 0), 1);
    design.units = starts[layout->blocks];
    for (uint32_t c = 0; c < layout->clusters; c++) {
        list[c] = c;
        unit[c] = unit[c] < design.units ? unit[c] : (uint32_t)design.units;
    }
    design.redraw = (pap_redraw){layout->blocks, list, starts, treated, NAN};
    design.observed = (pap_draw){list, treated};
    return design;
}

pap_neyman_tile pap_neyman_tile_new(pap_arena *arena, const pap_neyman_design *design)
{
    return (pap_neyman_tile){.units = PAP_NEW(arena, pap_neyman_unit, design->units)};
}

void pap_neyman_load(const pap_neyman_design *design, const pap_layout *layout,
                     const double *totals, double sign, double *means, pap_neyman_tile *tile,
                     size_t lane)
{
    double *counts = means + layout->blocks, fixed = 0, size = 0;
    memset(means, 0, 2 * layout->blocks * sizeof *means);
    for (size_t c = 0; c < layout->clusters; c++)
        if (design->unit[c] < design->units) {
            means[layout->cluster_block[c]] += totals[c];
            counts[layout->cluster_block[c]]++;
        }
    for (size_t b = 0; b < layout->blocks; b++)
        means[b] /= counts[b];
    for (size_t u = 0; u < design->units; u++)
        tile->units[u].sums[lane] = tile->units[u].squares[lane] = 0;
    for (size_t c = 0; c < layout->clusters; c++) {
        if (design->unit[c] == design->units)
            continue;
        const pap_neyman_block *block = &design->blocks[layout->cluster_block[c]];
        const double e = sign * (totals[c] - means[layout->cluster_block[c]]);
        tile->units[design->unit[c]].sums[lane] += e;
        tile->units[design->unit[c]].squares[lane] += e * e;
        fixed += block->b * e * e;
        size += fabs(block->scale) * e * e;
    }
    tile->fixed[lane] = fixed;
    tile->least[lane] = fmax(1e-10 * size, DBL_MIN);
}
