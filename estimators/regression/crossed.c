#include "estimators/regression/crossed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/regression/overlap.h"
#include "estimators/regression/vector.h"

/* Up to this many columns, factoring S is always as quick as iterating. */
enum { FEW_COLUMNS = 300 };

/* out = D'x */
static void multiply_transposed(const pap_crossed *crossed, const double *x, double *out)
{
    const double *root = crossed->first.root;
    memset(out, 0, crossed->columns * sizeof *out);
    for (size_t e = 0; e < crossed->count; e++) {
        const pap_effect *effect = &crossed->effects[e];
        const size_t width = pap_effect_width(effect);
        for (size_t k = 0; k < width; k++) {
            const double *entry = k ? effect->slopes[k - 1] : root;
            double *totals = out + crossed->offsets[e] + k;
            for (size_t i = 0; i < effect->n; i++)
                totals[effect->group[i] * width] += entry ? entry[i] * x[i] : x[i];
        }
    }
    for (size_t j = 0; j < crossed->columns; j++)
        out[j] *= crossed->scales[j];
}

/* x = M (x - D b). `scratch` has a place for each column, and for each group of the first effect.
 */
static void subtract_fit(const pap_crossed *crossed, const double *b, double *scratch, double *x)
{
    for (size_t j = 0; j < crossed->columns; j++)
        scratch[j] = b[j] * crossed->scales[j];
    for (size_t e = 0; e < crossed->count; e++) {
        const pap_effect *effect = &crossed->effects[e];
        const size_t width = pap_effect_width(effect);
        for (size_t k = 0; k < width; k++) {
            const double *entry = k ? effect->slopes[k - 1] : crossed->first.root;
            const double *own = scratch + crossed->offsets[e] + k;
            for (size_t i = 0; i < effect->n; i++)
                x[i] -= entry ? entry[i] * own[effect->group[i] * width]
                              : own[effect->group[i] * width];
        }
    }
    pap_effect_remove(&crossed->first, x, scratch);
}

/* Conjugate gradients for least squares (Hestenes and Stiefel 1952, section 10). It carries the
 * residual of x itself, so S may be singular. D's columns have length 1, which preconditions it. */
static void iterate(const pap_crossed *crossed, double *scratch, double *x)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = crossed->first.n, size = crossed->columns;
    double *step = pap_resize(NULL, n, sizeof *step);
    double *gradient = pap_alloc(2 * size, sizeof *gradient), *direction = gradient + size;
    const double enough = 1e-25 * ops->dot(x, x, n);
    double last = INFINITY;
    /* Exact arithmetic would need `size` rounds at most. */
    for (size_t round = 0; round < 20 * size; round++) {
        multiply_transposed(crossed, x, gradient);
        const double squares = ops->dot(gradient, gradient, size);
        if (!(squares > enough))
            break;
        ops->shift_scale(direction, 0, squares / last, size);
        ops->add_scaled(direction, 1, gradient, size);
        memset(step, 0, n * sizeof *step);
        subtract_fit(crossed, direction, scratch, step);
        ops->add_scaled(x, squares / ops->dot(step, step, n), step, n);
        last = squares;
    }
    free(gradient);
    free(step);
}

void pap_crossed_remove(const pap_crossed *crossed, double *x)
{
    double *b = pap_alloc(2 * crossed->columns + crossed->first.groups, sizeof *b);
    double *scratch = b + crossed->columns;
    if (crossed->factor) {
        multiply_transposed(crossed, x, b);
        pap_factor_solve(crossed->factor, b, b);
        subtract_fit(crossed, b, scratch, x);
    } else {
        iterate(crossed, scratch, x);
    }
    free(b);
}

static uint32_t root_of(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* The groups of `b` that have rows, less one for each set of groups that rows link together: the
 * rank that b's intercepts add to a's (Abowd, Creecy and Kramarz 2002). */
static size_t rank_beside(const pap_effect *a, const pap_effect *b)
{
    uint32_t *parents = pap_resize(NULL, a->groups + b->groups, sizeof *parents);
    size_t links = 0;
    for (uint32_t g = 0; g < a->groups + b->groups; g++)
        parents[g] = g;
    for (size_t i = 0; i < a->n; i++) {
        const uint32_t x = root_of(parents, pap_effect_group(a, i));
        const uint32_t y = root_of(parents, (uint32_t)a->groups + b->group[i]);
        links += x != y;
        parents[x < y ? x : y] = x < y ? y : x;
    }
    for (size_t g = 0; g < a->groups; g++)
        links -= a->mass[g] > 0;
    free(parents);
    return links;
}

/* Exact for one effect without slopes. Otherwise it misses what only three effects together, or
 * slopes, make redundant, as reghdfe does; that errs towards larger errors. */
static size_t rank_by_links(const pap_crossed *crossed)
{
    size_t rank = 0;
    for (size_t e = 0; e < crossed->count; e++) {
        size_t least = rank_beside(&crossed->first, &crossed->effects[e]);
        for (size_t earlier = 0; earlier < e; earlier++) {
            const size_t own = rank_beside(&crossed->effects[earlier], &crossed->effects[e]);
            least = own < least ? own : least;
        }
        rank += least;
    }
    return rank;
}

static const pap_factor *factorise(pap_arena *arena, const pap_crossed *crossed)
{
    const size_t size = crossed->columns;
    double *gram = pap_alloc(size * size + size, sizeof *gram), *floors = gram + size * size;
    pap_overlap_gram(crossed, gram);
    /* A redundant column's pivot holds the rounding of all the others, scaled by its own mass. */
    const double mass = pap_vectors()->sum(crossed->first.mass, crossed->first.groups);
    for (size_t e = 0; e < crossed->count; e++) {
        const size_t width = pap_effect_width(&crossed->effects[e]);
        for (size_t j = 0; j < crossed->effects[e].groups * width; j++)
            floors[crossed->offsets[e] + j] =
                fmin(fmax(1e-13 * mass / crossed->effects[e].mass[j / width], PAP_COLLINEAR), 1e-5);
    }
    pap_factor *factor = PAP_NEW(arena, pap_factor, 1);
    *factor = pap_factor_gram(arena, gram, size, size, floors);
    free(gram);
    return factor;
}

static pap_effect effect_of(pap_arena *arena, const pap_effect *first, const pap_effect_spec *spec)
{
    double *mass = PAP_NEW(arena, double, spec->groups);
    for (size_t i = 0; i < first->n; i++)
        mass[spec->group[i]] += first->root ? first->root[i] * first->root[i] : 1;
    return (pap_effect){first->n, first->root, spec->group, spec->groups, mass, NULL, 0};
}

const pap_crossed *pap_crossed_build(pap_arena *arena, const pap_effect *first,
                                     const pap_effect_spec *specs, size_t count, bool leverage)
{
    pap_crossed *crossed = PAP_NEW(arena, pap_crossed, 1);
    pap_effect *effects = PAP_NEW(arena, pap_effect, count);
    size_t *offsets = PAP_NEW(arena, size_t, count), slopes = 0;
    *crossed = (pap_crossed){*first, effects, count, .offsets = offsets};
    for (size_t e = 0; e < count; e++) {
        effects[e] = effect_of(arena, first, &specs[e]);
        slopes += pap_effect_add_slopes(arena, &effects[e], &specs[e]);
        offsets[e] = crossed->columns;
        crossed->columns += effects[e].groups * pap_effect_width(&effects[e]);
        crossed->entries += pap_effect_width(&effects[e]);
    }
    assert(crossed->entries <= PAP_MAX_CROSSED_ENTRIES);
    assert(!leverage || crossed->columns <= PAP_MAX_CROSSED_COLUMNS);
    double *scale = PAP_NEW(arena, double, crossed->columns);
    crossed->scales = scale;
    for (size_t e = 0; e < count; e++)
        for (size_t g = 0; g < effects[e].groups; g++)
            for (size_t k = 0; k < pap_effect_width(&effects[e]); k++)
                *scale++ = k ? 1 : effects[e].mass[g] > 0 ? 1 / sqrt(effects[e].mass[g]) : 0;
    const bool links_give_rank = crossed->entries == 1 && !first->slope_count;
    if (leverage || crossed->columns <= (links_give_rank ? FEW_COLUMNS : PAP_MAX_CROSSED_COLUMNS))
        crossed->factor = factorise(arena, crossed);
    crossed->rank = crossed->factor ? crossed->factor->rank : rank_by_links(crossed) + slopes;
    if (leverage)
        crossed->inverse = pap_factor_inverse(arena, crossed->factor);
    return crossed;
}
