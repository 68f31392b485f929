#include "estimators/sparse/problem.h"

#include <string.h>

#include "estimators/regression/vector.h"

pap_regressand pap_regressand_of(const pap_candidates *candidates, size_t width, const double *y)
{
    double *cross = PAP_NEW(&candidates->model->arena, double, width);
    pap_candidates_cross(candidates, &(pap_crossing){&y, 1, width, 0, candidates->basis.n, &cross});
    return (pap_regressand){candidates, width, y, cross};
}

static void whole_columns(const void *context, const uint32_t *which, size_t count,
                          double *const *out)
{
    const pap_regressand *regressand = context;
    pap_candidates_multiply(regressand->candidates, which, count);
    for (size_t k = 0; k < count; k++)
        memcpy(out[k], regressand->candidates->products[which[k]],
               regressand->width * sizeof **out);
}

pap_lasso *pap_sparse_solver(const pap_regressand *regressand)
{
    return pap_lasso_new(&(pap_lasso_problem){.count = regressand->width,
                                              .cross = regressand->cross,
                                              .diagonal = regressand->candidates->squares,
                                              .columns = whole_columns,
                                              .context = regressand});
}

/* Every vector sums to 0, so the rows outside a fold sum to minus the fold's own sum. */
typedef struct {
    const pap_regressand *regressand;
    size_t start, size; /* of the fold */
    double rest;        /* the number of rows outside it */
    const double *sums; /* of each column, inside it */
} part;

static pap_crossing inside(const part *own, const double *const *vectors, size_t count,
                           double *const *out)
{
    return (pap_crossing){vectors, count, own->regressand->width, own->start, own->size, out};
}

/* Turns a vector's products inside the fold, where it has `sum`, into centred ones outside. */
static void turn_outside(const part *own, const double *whole, double sum, double *products)
{
    for (size_t j = 0; j < own->regressand->width; j++)
        products[j] = whole[j] - products[j] - own->sums[j] * sum / own->rest;
}

static void part_columns(const void *context, const uint32_t *which, size_t count,
                         double *const *out)
{
    const part *own = context;
    const pap_candidates *candidates = own->regressand->candidates;
    pap_candidates_multiply(candidates, which, count);
    const pap_crossing crossing = inside(own, NULL, count, out);
    pap_candidates_cross_columns(candidates, which, &crossing);
    for (size_t k = 0; k < count; k++)
        turn_outside(own, candidates->products[which[k]], own->sums[which[k]], out[k]);
}

static pap_lasso *part_solver(pap_arena *arena, const pap_regressand *regressand, size_t fold)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_candidates *candidates = regressand->candidates;
    const size_t width = regressand->width, start = candidates->starts[fold];
    const size_t size = candidates->starts[fold + 1] - start;
    double *cross = PAP_NEW(arena, double, width), *diagonal = PAP_NEW(arena, double, width);
    part *own = PAP_NEW(arena, part, 1);
    *own = (part){regressand, start, size, (double)(candidates->basis.n - size),
                  candidates->fold_sums[fold]};
    for (size_t j = 0; j < width; j++) {
        const double sum = own->sums[j];
        const double left =
            candidates->squares[j] - candidates->fold_squares[fold][j] - sum * sum / own->rest;
        diagonal[j] = left > PAP_COLLINEAR * candidates->squares[j] ? left : 0;
    }
    const pap_crossing crossing = inside(own, &regressand->y, 1, &cross);
    pap_candidates_cross(candidates, &crossing);
    turn_outside(own, regressand->cross, ops->sum(regressand->y + start, size), cross);
    return pap_lasso_new(&(pap_lasso_problem){width, cross, diagonal, NULL, part_columns, own});
}

void pap_sparse_cross_validate(const pap_regressand *regressand, pap_lasso *whole)
{
    pap_arena arena = {0};
    pap_lasso *parts[PAP_PENALTY_FOLDS];
    for (size_t k = 0; k < PAP_PENALTY_FOLDS; k++)
        parts[k] = part_solver(&arena, regressand, k);
    pap_lasso_cross_validate(whole, parts, PAP_PENALTY_FOLDS);
    for (size_t k = 0; k < PAP_PENALTY_FOLDS; k++)
        pap_lasso_free(parts[k]);
    pap_arena_free(&arena);
}
