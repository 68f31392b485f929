#include "estimators/regression/effect.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/vector.h"

/* totals[g] = the sum over group g of x times y; a NULL y is 1. */
static void total(const pap_effect *effect, const double *x, const double *y, double *totals)
{
    memset(totals, 0, effect->groups * sizeof *totals);
    for (size_t i = 0; i < effect->n; i++)
        totals[pap_effect_group(effect, i)] += y ? y[i] * x[i] : x[i];
}

static void subtract_means(const pap_effect *effect, double *x, double *means)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = effect->n;
    const double *root = effect->root;
    if (effect->group) {
        total(effect, x, root, means);
        for (size_t g = 0; g < effect->groups; g++)
            means[g] = effect->mass[g] > 0 ? means[g] / effect->mass[g] : 0;
        for (size_t i = 0; i < n; i++)
            x[i] -= root ? root[i] * means[effect->group[i]] : means[effect->group[i]];
    } else if (root) {
        means[0] = ops->dot(root, x, n) / effect->mass[0];
        ops->add_scaled(x, -means[0], root, n);
    } else {
        means[0] = ops->sum(x, n) / effect->mass[0];
        ops->shift_scale(x, means[0], 1, n);
    }
}

void pap_effect_remove(const pap_effect *effect, double *x, double *means)
{
    if (!effect->groups)
        return;
    subtract_means(effect, x, means);
    if (!effect->slope_count)
        return;
    double *slopes = pap_alloc(effect->groups, sizeof *slopes);
    for (size_t k = 0; k < effect->slope_count; k++) {
        total(effect, x, effect->slopes[k], slopes);
        for (size_t i = 0; i < effect->n; i++)
            x[i] -= effect->slopes[k][i] * slopes[pap_effect_group(effect, i)];
    }
    free(slopes);
}

size_t pap_effect_add_slopes(pap_arena *arena, pap_effect *effect, const pap_effect_spec *spec)
{
    const double rounding = 1e-20; /* of a slope's sum of squares in a group */
    if (!spec->slope_count)
        return 0;
    double **slopes = PAP_NEW(arena, double *, spec->slope_count);
    double *before = pap_alloc(2 * effect->groups, sizeof *before),
           *after = before + effect->groups;
    size_t rank = 0;
    effect->slopes = slopes;
    for (size_t k = 0; k < spec->slope_count; k++) {
        double *x = slopes[k] = PAP_NEW(arena, double, effect->n);
        for (size_t i = 0; i < effect->n; i++)
            x[i] = spec->slopes[k][i] * (effect->root ? effect->root[i] : 1);
        total(effect, x, x, before);
        /* Twice, since a year and its square lose many digits to their means. */
        pap_effect_remove(effect, x, after);
        pap_effect_remove(effect, x, after);
        total(effect, x, x, after);
        for (size_t g = 0; g < effect->groups; g++) {
            after[g] = after[g] > rounding * before[g] ? 1 / sqrt(after[g]) : 0;
            rank += after[g] > 0;
        }
        for (size_t i = 0; i < effect->n; i++)
            x[i] *= after[pap_effect_group(effect, i)];
        effect->slope_count++;
    }
    free(before);
    return rank;
}
