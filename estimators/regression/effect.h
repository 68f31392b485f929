/* One absorbed effect: an intercept for each group, and perhaps slopes. As in basis.h, a vector has
 * a value for each row times the root of its weight. Within a group its columns are orthonormal. */
#ifndef PAP_EFFECT_H
#define PAP_EFFECT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* An effect as the data gives it. Each array has a value for each row of the regression. */
typedef struct {
    const uint32_t *group;
    size_t groups;
    const double *const *slopes;
    size_t slope_count;
} pap_effect_spec;

typedef struct {
    size_t n;
    const double *root;    /* of each weight; NULL without weights */
    const uint32_t *group; /* NULL if there is one, or none */
    size_t groups;
    const double *mass;    /* each group's weight */
    double *const *slopes; /* each is 0 in a group where it adds nothing to those before it */
    size_t slope_count;
} pap_effect;

/* Gives the effect, which has no slopes yet, those of `spec`. Returns how many, over all groups,
 * are not 0. */
size_t pap_effect_add_slopes(pap_arena *arena, pap_effect *effect, const pap_effect_spec *spec);

/* Takes from `x` its fit on the effect. `means` has a place for each group, and gets its mean. */
void pap_effect_remove(const pap_effect *effect, double *x, double *means);

/* How many columns each group has. */
static inline size_t pap_effect_width(const pap_effect *effect)
{
    return effect->groups ? 1 + effect->slope_count : 0;
}

static inline uint32_t pap_effect_group(const pap_effect *effect, size_t i)
{
    return effect->group ? effect->group[i] : 0;
}

/* Row i's entry in column k of its own group. */
static inline double pap_effect_entry(const pap_effect *effect, size_t i, size_t k)
{
    return k ? effect->slopes[k - 1][i]
             : (effect->root ? effect->root[i] : 1) /
                   sqrt(effect->mass[pap_effect_group(effect, i)]);
}

#endif
