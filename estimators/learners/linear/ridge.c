#include "estimators/learners/linear/ridge.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/vector.h"

/* The most of the fit's explained sum of squares that stopping early may cost. */
#define TOLERANCE 1e-6

pap_ridge *pap_ridge_new(pap_arena *arena, const pap_training *training, size_t without)
{
    pap_ridge *ridge = PAP_NEW(arena, pap_ridge, 1);
    ridge->arena = arena;
    ridge->problem = pap_problem_build(arena, training, without);
    pap_problem_store(arena, &ridge->problem);
    const pap_linear_problem *problem = &ridge->problem;
    double *first = ridge->basis[0] = PAP_NEW(arena, double, problem->count);
    ridge->scales = PAP_NEW(arena, double, problem->count);
    ridge->coefficients = PAP_NEW(arena, double, problem->count);
    for (size_t j = 0; j < problem->count; j++)
        if (problem->diagonal[j] > 0) {
            ridge->scales[j] = 1 / sqrt(problem->diagonal[j]);
            first[j] = ridge->scales[j] * problem->cross[j];
        }
    ridge->length = sqrt(pap_vectors()->dot(first, first, problem->count));
    if (ridge->length > 0)
        pap_vectors()->shift_scale(first, 0, 1 / ridge->length, problem->count);
    return ridge;
}

static void extend(pap_ridge *ridge)
{
    const pap_vector_ops *vectors = pap_vectors();
    const size_t count = ridge->problem.count, step = ridge->steps++;
    double *next = ridge->basis[step + 1] = PAP_NEW(ridge->arena, double, count);
    double *scaled = ridge->coefficients;
    for (size_t j = 0; j < count; j++)
        scaled[j] = ridge->scales[j] * ridge->basis[step][j];
    pap_problem_multiply(&ridge->problem, scaled, next);
    for (size_t j = 0; j < count; j++)
        next[j] *= ridge->scales[j];
    ridge->diagonal[step] = vectors->dot(next, ridge->basis[step], count);
    for (size_t k = step + 1; k-- > 0;)
        vectors->add_scaled(next, -vectors->dot(next, ridge->basis[k], count), ridge->basis[k],
                            count);
    ridge->beside[step] = sqrt(vectors->dot(next, next, count));
    if (ridge->beside[step] > 0)
        vectors->shift_scale(next, 0, 1 / ridge->beside[step], count);
}

void pap_ridge_solve(pap_ridge *ridge, double penalty)
{
    /* Eliminates down the tridiagonal system, until its residual is small. */
    double pivots[PAP_RIDGE_STEPS], sides[PAP_RIDGE_STEPS];
    double residual = 1, explained = 0, carried = 0;
    size_t used = 0;
    for (; ridge->length > 0 && used < PAP_RIDGE_STEPS && used < ridge->problem.count &&
           residual * residual > TOLERANCE * penalty * explained;
         used++) {
        if (used == ridge->steps)
            extend(ridge);
        pivots[used] = ridge->diagonal[used] + penalty - carried;
        sides[used] = residual;
        explained += residual * residual / pivots[used];
        residual *= -ridge->beside[used] / pivots[used];
        carried = ridge->beside[used] * ridge->beside[used] / pivots[used];
    }
    const size_t count = ridge->problem.count;
    double later = 0, squares = 0;
    memset(ridge->coefficients, 0, count * sizeof *ridge->coefficients);
    for (size_t k = used; k-- > 0;) {
        later = (sides[k] - ridge->beside[k] * later) / pivots[k];
        squares += later * later;
        pap_vectors()->add_scaled(ridge->coefficients, later, ridge->basis[k], count);
    }
    for (size_t j = 0; j < count; j++)
        ridge->coefficients[j] *= ridge->length * ridge->scales[j];
    ridge->fitted = -(explained + penalty * squares) * ridge->length * ridge->length;
}
