/* Coordinate descent on a working set (Friedman, Hastie and Tibshirani 2010). Where that crawls,
 * as among nearly collinear columns, a Newton step on the selected ones finishes the job. */
#include "estimators/numeric/lasso_state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

enum { MOST_SWEEPS = 20000, LEAST_ENTRANTS = 32 };

pap_lasso *pap_lasso_new(const pap_lasso_problem *problem)
{
    const size_t count = problem->count;
    pap_lasso *lasso = pap_alloc(1, sizeof *lasso);
    pap_arena *arena = &lasso->arena;
    lasso->problem = *problem;
    lasso->coefficients = PAP_NEW(arena, double, count);
    lasso->gradient = PAP_NEW(arena, double, count);
    lasso->columns = PAP_NEW(arena, const double *, count);
    lasso->members = PAP_NEW(arena, uint32_t, count);
    lasso->is_member = PAP_NEW(arena, bool, count);
    lasso->b = PAP_NEW(arena, double, count);
    lasso->slope = PAP_NEW(arena, double, count);
    lasso->penalty = PAP_NEW(arena, double, count);
    for (size_t j = 0; j < count; j++) {
        lasso->gradient[j] = problem->cross[j];
        lasso->columns[j] = problem->gram ? problem->gram + j * count : NULL;
        if (problem->diagonal[j] > 0)
            lasso->scale = fmax(lasso->scale, fabs(problem->cross[j]) / sqrt(problem->diagonal[j]));
    }
    return lasso;
}

void pap_lasso_free(pap_lasso *lasso)
{
    if (!lasso)
        return;
    free(lasso->gram);
    pap_arena_free(&lasso->arena);
    free(lasso);
}

const double *pap_lasso_coefficients(const pap_lasso *lasso)
{
    return lasso->coefficients;
}

void pap_lasso_fetch(pap_lasso *lasso, const uint32_t *which, size_t count)
{
    uint32_t *absent = pap_alloc(count, sizeof *absent);
    double **room = pap_alloc(count, sizeof *room);
    size_t found = 0;
    for (size_t k = 0; k < count; k++)
        if (!lasso->columns[which[k]]) {
            lasso->columns[which[k]] = room[found] =
                PAP_NEW(&lasso->arena, double, lasso->problem.count);
            absent[found++] = which[k];
        }
    if (found)
        lasso->problem.columns(lasso->problem.context, absent, found, room);
    free(absent);
    free(room);
}

/* Extends the working set's Gram matrix to the members from `old` on. */
static void extend_gram(pap_lasso *lasso, size_t old)
{
    const size_t size = lasso->size, count = lasso->problem.count;
    pap_lasso_fetch(lasso, lasso->members + old, size - old);
    if (size > lasso->capacity) {
        const size_t capacity = 2 * size < count ? 2 * size : count;
        double *gram = pap_resize(NULL, capacity * capacity, sizeof *gram);
        for (size_t i = 0; i < old; i++)
            memcpy(gram + i * capacity, lasso->gram + i * lasso->capacity, old * sizeof *gram);
        free(lasso->gram);
        lasso->gram = gram;
        lasso->capacity = capacity;
    }
    for (size_t i = old; i < size; i++) {
        const double *column = lasso->columns[lasso->members[i]];
        for (size_t k = 0; k <= i; k++)
            lasso->gram[i * lasso->capacity + k] = lasso->gram[k * lasso->capacity + i] =
                k == i ? lasso->problem.diagonal[lasso->members[i]] : column[lasso->members[k]];
    }
}

typedef struct {
    double excess;
    uint32_t column;
} entrant;

static int by_excess(const void *left, const void *right)
{
    const entrant *a = left, *b = right;
    if (a->excess != b->excess)
        return a->excess > b->excess ? -1 : 1;
    return a->column < b->column ? -1 : 1;
}

/* Admits the columns that would move by more than `limit`, the keenest first. */
static bool admit(pap_lasso *lasso, double lambda, const double *loadings, double limit)
{
    const pap_lasso_problem *problem = &lasso->problem;
    const size_t old = lasso->size, most = old > LEAST_ENTRANTS ? old : LEAST_ENTRANTS;
    entrant *entrants = pap_resize(NULL, problem->count + 1, sizeof *entrants);
    size_t found = 0;
    for (uint32_t j = 0; j < problem->count; j++) {
        const double excess = fabs(lasso->gradient[j]) - lambda * loadings[j];
        if (excess > 0 && !lasso->is_member[j] && problem->diagonal[j] > 0 &&
            excess / sqrt(problem->diagonal[j]) > limit)
            entrants[found++] = (entrant){excess / sqrt(problem->diagonal[j]), j};
    }
    pap_sort(entrants, found, sizeof *entrants, by_excess);
    for (size_t k = 0; k < found && k < most; k++) {
        lasso->is_member[entrants[k].column] = true;
        lasso->members[lasso->size++] = entrants[k].column;
    }
    free(entrants);
    if (found)
        extend_gram(lasso, old);
    return found > 0;
}

static void move(pap_lasso *lasso, const pap_vector_ops *vectors, size_t i, double to)
{
    vectors->add_scaled(lasso->slope, lasso->b[i] - to, lasso->gram + i * lasso->capacity,
                        lasso->size);
    lasso->b[i] = to;
}

/* Takes every step that moves the fitted values by more than `limit`, and counts them. */
static size_t sweep(pap_lasso *lasso, double limit)
{
    const pap_vector_ops *vectors = pap_vectors();
    size_t steps = 0;
    for (size_t i = 0; i < lasso->size; i++) {
        const double diagonal = lasso->gram[i * lasso->capacity + i];
        const double pull = lasso->slope[i] + diagonal * lasso->b[i];
        const double excess = fabs(pull) - lasso->penalty[i];
        const double to = excess > 0 ? copysign(excess, pull) / diagonal : 0;
        const double step = to - lasso->b[i];
        if (step * step * diagonal > limit * limit || (to == 0 && step != 0)) {
            move(lasso, vectors, i, to);
            steps++;
        }
    }
    return steps;
}

/* Heads for the optimum with the present signs, as far as the first coefficient that reaches 0.
 * Returns whether one did. */
static bool newton_step(pap_lasso *lasso)
{
    pap_arena arena = {0};
    uint32_t *selected = PAP_NEW(&arena, uint32_t, lasso->size);
    size_t count = 0;
    for (uint32_t i = 0; i < lasso->size; i++)
        if (lasso->b[i] != 0)
            selected[count++] = i;
    const size_t cells = count * count;
    double *gram = PAP_NEW(&arena, double, cells), *step = PAP_NEW(&arena, double, count);
    for (size_t j = 0; j < count; j++) {
        const size_t i = selected[j];
        step[j] = lasso->slope[i] - copysign(lasso->penalty[i], lasso->b[i]);
        for (size_t k = 0; k <= j; k++)
            gram[j * count + k] = lasso->gram[i * lasso->capacity + selected[k]];
        /* Among collinear columns the step then runs on until one of them leaves. */
        gram[j * count + j] *= 1 + 10 * PAP_COLLINEAR;
    }
    const pap_factor factor = pap_factor_gram(&arena, gram, count, count, NULL);
    pap_factor_solve(&factor, step, step);
    double share = 1;
    size_t leaver = count;
    for (size_t j = 0; j < count; j++) {
        const double b = lasso->b[selected[j]];
        if (lasso->penalty[selected[j]] > 0 && b * (b + share * step[j]) < 0) {
            share = -b / step[j];
            leaver = j;
        }
    }
    for (size_t j = 0; j < count; j++)
        move(lasso, pap_vectors(), selected[j],
             j == leaver ? 0 : lasso->b[selected[j]] + share * step[j]);
    pap_arena_free(&arena);
    return leaver < count;
}

/* Solves within the working set. Newton steps come when sweeps have cost as much as one, and in
 * longer runs each time. */
static bool descend(pap_lasso *lasso, double limit, size_t *sweeps)
{
    const size_t newton_cost = lasso->size * (12 + lasso->size / 3);
    for (size_t spent = 0, rounds = 0; ++*sweeps <= MOST_SWEEPS;) {
        const size_t steps = sweep(lasso, limit);
        if (!steps)
            return true;
        spent += steps + lasso->size / 8;
        if (spent > newton_cost) {
            rounds++;
            for (size_t k = 0; k < rounds && newton_step(lasso);)
                k++;
            spent = 0;
        }
    }
    return false;
}

/* Carries the working set's coefficients over to all columns. */
static void publish(pap_lasso *lasso)
{
    const pap_vector_ops *vectors = pap_vectors();
    for (size_t i = 0; i < lasso->size; i++) {
        const uint32_t j = lasso->members[i];
        if (lasso->b[i] != lasso->coefficients[j])
            vectors->add_scaled(lasso->gradient, lasso->coefficients[j] - lasso->b[i],
                                lasso->columns[j], lasso->problem.count);
        lasso->coefficients[j] = lasso->b[i];
    }
}

void pap_lasso_restore(pap_lasso *lasso, const double *coefficients)
{
    for (size_t i = 0; i < lasso->size; i++)
        lasso->b[i] = coefficients[lasso->members[i]];
    publish(lasso);
}

bool pap_lasso_solve(pap_lasso *lasso, double lambda, const double *loadings, double tolerance)
{
    const double limit = tolerance * lasso->scale;
    size_t sweeps = 0;
    admit(lasso, lambda, loadings, limit);
    do {
        for (size_t i = 0; i < lasso->size; i++) {
            lasso->slope[i] = lasso->gradient[lasso->members[i]];
            lasso->penalty[i] = lambda * loadings[lasso->members[i]];
        }
        const bool converged = descend(lasso, limit, &sweeps);
        publish(lasso);
        if (!converged)
            return false;
    } while (admit(lasso, lambda, loadings, limit));
    return true;
}
