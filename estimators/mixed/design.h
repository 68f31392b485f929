/* The layout of random effects that makes V = I + Z G Z' cheap to solve.
 *
 * Terms on one grouping are joined into a factor. The factor with the most effects *leads*: its
 * levels share no row, so they are eliminated one at a time. What is left are the *crossed* effects
 * of the other factors, which fall into *components* that no row connects, such as the schools of
 * nested classes. Within a component, a *panel* is a run of lead levels that meet much the same
 * crossed effects, so that their products are dense. */
#ifndef PAP_RANDOM_DESIGN_H
#define PAP_RANDOM_DESIGN_H

#include "estimators/mixed/mixed.h"

typedef struct {
    size_t size;      /* effects a level */
    double **columns; /* orthogonal within each term */
    const uint32_t *level;
    size_t levels;
    uint32_t *place;       /* of each crossed level's first effect, within its component */
    uint32_t *panel_place; /* of that effect within each row's panel */
} pap_random_factor;

typedef struct {
    size_t first, levels; /* among the lead levels, in the design's order */
    size_t crossed;
    const uint32_t *places; /* of its crossed effects, within the component */
    pap_dense products;     /* Z₁'W [Z₂ B], a row for each of its lead effects */
} pap_effects_panel;

typedef struct {
    size_t first_panel, panels;
    size_t crossed, first_effect; /* the latter among all crossed effects */
    size_t *factor_starts;        /* each factor's effects are together, level by level */
    pap_dense products;           /* Z₂'W [Z₂ B], over zeros that make it square */
} pap_component;

/* Where a term's effects are, and the map from its own columns to theirs. */
typedef struct {
    size_t factor, first;
    pap_dense whitener;
} pap_term_place;

struct pap_random_design {
    size_t rows, factor_count, entry_count, component_count, panel_count, crossed;
    pap_random_factor *factors; /* the first leads */
    pap_block_entry *entries;   /* a block is a factor; the lead's entries come first */
    size_t lead_entries;
    pap_term_place *terms;
    pap_component *components;
    pap_effects_panel *panels;
    uint32_t *level_rows; /* the rows, by lead level in the design's order */
    size_t *level_starts;

    size_t width;         /* B's columns */
    double *lead_squares; /* Z₁'W Z₁ for each lead level */
};

/* Makes room for the products with `width` columns of B. */
void pap_random_design_reserve(pap_arena *arena, pap_random_design *design, size_t width);

/* Takes those products. `weight` may be NULL. */
void pap_random_design_sum(pap_random_design *design, const double *weight, const double *const *b);

/* The roots' entries for independent effects of a middling size. */
double *pap_random_design_start(pap_arena *arena, const pap_random_design *design);

/* A factor's root, or the derivative of its covariance in one entry. */
pap_dense pap_factor_root(pap_arena *arena, const pap_random_design *design, size_t factor,
                          const double *roots);
pap_dense pap_entry_matrix(pap_arena *arena, const pap_random_design *design, size_t entry);

#endif
