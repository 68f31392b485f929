/* The guard's statistic under any draw: the blocked difference in clusters' totals of residuals,
 * over Neyman's standard error. Blocks with a lone cluster in an arm share one variance, as pairs
 * do. Several sets of residuals are measured at once, a tile of them to a vector. */
#ifndef PAP_REDRAW_NEYMAN_H
#define PAP_REDRAW_NEYMAN_H

#include "base/isa.h"
#include "estimators/redraw/draws.h"

enum { PAP_NEYMAN_TILE = 8 };

/* A block of m clusters has f in its smaller arm and g in the other, and totals e that sum to 0.
 * With S and Q the smaller arm's sums of e and e^2, the block adds +-m^2 S / (f g) to the
 * difference, and a Q + b sum(e^2) - c S^2 to its variance. */
typedef struct {
    uint32_t first, count; /* where a draw's order has the smaller arm */
    bool lone;
    double scale, a, b, c;
} pap_neyman_block;

typedef struct {
    pap_redraw redraw; /* of units: clusters, or bundles of them */
    pap_draw observed;
    const uint32_t *unit; /* of each cluster; `units` for one that is left out */
    size_t units;
    const pap_neyman_block *blocks;
    size_t lone_blocks;
    size_t cost; /* the units that one draw picks */
    double df;
} pap_neyman_design;

/* Blocks with one arm are left out. If `bundling` is not NULL, that stream deals each arm of a
 * huge block into bundles, which are drawn whole: the test stays exact, and costs no more than that
 * of a few thousand clusters. */
pap_neyman_design pap_neyman_design_of(pap_arena *arena, const pap_layout *layout,
                                       const unsigned char *arms, pap_random *bundling);

typedef struct {
    double sums[PAP_NEYMAN_TILE], squares[PAP_NEYMAN_TILE];
} pap_neyman_unit;

typedef struct {
    pap_neyman_unit *units;
    double fixed[PAP_NEYMAN_TILE]; /* the part of the variance that no draw changes */
    double least[PAP_NEYMAN_TILE]; /* a variance below this is rounding */
} pap_neyman_tile;

pap_neyman_tile pap_neyman_tile_new(pap_arena *arena, const pap_neyman_design *design);

/* Puts `sign` times the clusters' totals in one lane. `means` has room for two values a block. */
void pap_neyman_load(const pap_neyman_design *design, const pap_layout *layout,
                     const double *totals, double sign, double *means, pap_neyman_tile *tile,
                     size_t lane);

/* Sets `t`, a value for each lane. */
PAP_KERNEL_DECLARE(void, pap_neyman_measure,
                   (const pap_neyman_design *design, const pap_neyman_tile *tile,
                    const uint32_t *order, double *t));

#endif
