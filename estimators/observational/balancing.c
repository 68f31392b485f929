/* A primal-dual interior-point method (Nocedal and Wright, chapter 16) for
 *
 *     minimise (w'w + kappa t^2) / 2   subject to   sum(w) = 1,  w >= floor,  -t <= X'w <= t.
 *
 * It starts feasible and stays so. A step solves for one multiplier a column, so it costs a
 * weighted Gram matrix, and time is linear in the rows. */
#include "estimators/observational/balancing.h"

#include "estimators/design/dummy_run.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

enum { MOST_STEPS = 200 };

static const double FLOOR = 1e-4, TOLERANCE = 1e-12, TO_BOUNDARY = 0.995;

/* The inequalities stand in one list: n floors, then p upper bounds, then p lower ones. */
typedef struct {
    pap_dummy_run matrix;
    pap_pool *pool;
    size_t n, p, bounds;
    double kappa, t, *w, *slack, *dual;
} point;

/* A Newton step towards slack * dual = aim. */
typedef struct {
    double aim, t, *slack;
    double *give; /* of each row: how freely its weight moves */
    double *push; /* of each row: how its weight would move if the columns did not matter */
    double *stiff, *lean, *pull; /* of each column, from its two bounds */
    double t_stiff, t_pull;
} step;

static void centre(const point *at, const double *give, double *values)
{
    const pap_vector_ops *ops = pap_vectors();
    ops->add_scaled(values, -ops->sum(values, at->n) / ops->sum(give, at->n), give, at->n);
}

static step linearise(pap_arena *arena, const point *at, double aim)
{
    step next = {.aim = aim,
                 .slack = PAP_NEW(arena, double, at->bounds),
                 .give = PAP_NEW(arena, double, at->n),
                 .push = PAP_NEW(arena, double, at->n),
                 .stiff = PAP_NEW(arena, double, at->p),
                 .lean = PAP_NEW(arena, double, at->p),
                 .pull = PAP_NEW(arena, double, at->p),
                 .t_stiff = at->kappa,
                 .t_pull = -at->kappa * at->t};
    for (size_t i = 0; i < at->n; i++) {
        next.give[i] = at->slack[i] / (at->slack[i] + at->dual[i]);
        next.push[i] = next.give[i] * (aim / at->slack[i] - at->w[i]);
    }
    centre(at, next.give, next.push);
    for (size_t j = 0; j < at->p; j++) {
        const size_t up = at->n + j, down = up + at->p;
        const double above = at->dual[up] / at->slack[up], below = at->dual[down] / at->slack[down];
        next.stiff[j] = above + below;
        next.lean[j] = (above - below) / next.stiff[j];
        next.pull[j] = aim / at->slack[up] - aim / at->slack[down];
        next.t_stiff += 4 * above * below / next.stiff[j];
        next.t_pull += 2 * aim * (below / at->slack[up] + above / at->slack[down]) / next.stiff[j];
    }
    return next;
}

/* Each column's upper multiplier less its lower one, after the step. */
static double *solve_multipliers(pap_arena *arena, const point *at, const step *next)
{
    const size_t p = at->p;
    double *system = PAP_NEW(arena, double, p *p), *multipliers = PAP_NEW(arena, double, p);
    double *floors = PAP_NEW(arena, double, p);
    pap_dummy_run_gram(&at->matrix, next->give, at->pool, system);
    pap_dummy_run_cross(&at->matrix, next->push, multipliers);
    for (size_t j = 0; j < p; j++) {
        pap_vectors()->add_scaled(system + j * p, next->lean[j] / next->t_stiff, next->lean, p);
        system[j * p + j] += 1 / next->stiff[j];
        floors[j] = 1e-14 * system[j * p + j];
        multipliers[j] +=
            next->pull[j] / next->stiff[j] - next->lean[j] * next->t_pull / next->t_stiff;
    }
    const pap_factor factor = pap_factor_gram(arena, system, p, p, floors);
    pap_factor_solve(&factor, multipliers, multipliers);
    return multipliers;
}

static step find_step(pap_arena *arena, const point *at, double aim)
{
    step next = linearise(arena, at, aim);
    const double *multipliers = solve_multipliers(arena, at, &next);
    next.t = (next.t_pull + pap_vectors()->dot(next.lean, multipliers, at->p)) / next.t_stiff;
    pap_dummy_run_times(&at->matrix, multipliers, next.slack);
    for (size_t i = 0; i < at->n; i++)
        next.slack[i] = next.push[i] - next.give[i] * next.slack[i];
    centre(at, next.give, next.slack);
    for (size_t j = 0; j < at->p; j++) {
        const double moved =
            (multipliers[j] - next.pull[j]) / next.stiff[j] + next.lean[j] * next.t;
        next.slack[at->n + j] = next.t - moved;
        next.slack[at->n + at->p + j] = next.t + moved;
    }
    return next;
}

/* Goes as much of the step as keeps slacks and duals positive, and returns that share. */
static double advance(pap_arena *arena, point *at, const step *next)
{
    const pap_vector_ops *ops = pap_vectors();
    double *duals = PAP_NEW(arena, double, at->bounds), steepest = TO_BOUNDARY;
    for (size_t k = 0; k < at->bounds; k++) {
        duals[k] = (next->aim - at->dual[k] * next->slack[k]) / at->slack[k] - at->dual[k];
        const double primal = -next->slack[k] / at->slack[k], dual = -duals[k] / at->dual[k];
        steepest = primal > steepest ? primal : steepest;
        steepest = dual > steepest ? dual : steepest;
    }
    const double length = TO_BOUNDARY / steepest;
    ops->add_scaled(at->w, length, next->slack, at->n);
    ops->add_scaled(at->slack, length, next->slack, at->bounds);
    ops->add_scaled(at->dual, length, duals, at->bounds);
    at->t += length * next->t;
    return length;
}

static double objective(const point *at)
{
    return pap_vectors()->dot(at->w, at->w, at->n) + at->kappa * at->t * at->t;
}

static void start(pap_arena *arena, point *at)
{
    const double even = 1 / (double)at->n;
    at->slack = PAP_NEW(arena, double, at->bounds);
    at->dual = PAP_NEW(arena, double, at->bounds);
    for (size_t i = 0; i < at->n; i++) {
        at->w[i] = even;
        at->slack[i] = even * (1 - FLOOR);
    }
    double *gaps = at->slack + at->n;
    pap_dummy_run_cross(&at->matrix, at->w, gaps);
    for (size_t j = 0; j < at->p; j++)
        at->t = fmax(at->t, fabs(gaps[j]));
    at->t = 1.5 * at->t + sqrt(even);
    for (size_t j = 0; j < at->p; j++) {
        gaps[at->p + j] = at->t + gaps[j];
        gaps[j] = at->t - gaps[j];
    }
    const double aim = objective(at) / (double)at->bounds;
    for (size_t k = 0; k < at->bounds; k++)
        at->dual[k] = aim / at->slack[k];
}

bool pap_balancing_weights(const pap_matrix *matrix, bool sparse, double zeta, pap_pool *pool,
                           double *weights)
{
    pap_arena kept = {0};
    point at = {.matrix = pap_dummy_run_of(&kept, matrix, sparse),
                .pool = pool,
                .n = matrix->row_count,
                .p = matrix->count,
                .bounds = matrix->row_count + 2 * matrix->count,
                .kappa = zeta / (1 - zeta),
                .w = weights};
    start(&kept, &at);
    /* Each step takes its own share off what the start lacked of being stationary. */
    double lacking = 1, length = 0.5;
    bool converged = !at.p;
    for (int steps = 0; !converged && steps < MOST_STEPS; steps++) {
        pap_arena arena = {0};
        const double gap = pap_vectors()->dot(at.slack, at.dual, at.bounds);
        const double centring = fmax((1 - length) * (1 - length) / 2, 0.03);
        const step next = find_step(&arena, &at, centring * gap / (double)at.bounds);
        length = advance(&arena, &at, &next);
        lacking *= 1 - length;
        converged = gap < TOLERANCE * objective(&at) && lacking < TOLERANCE;
        pap_arena_free(&arena);
    }
    pap_arena_free(&kept);
    return converged;
}
