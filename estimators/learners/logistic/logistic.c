#include "estimators/learners/logistic/logistic.h"

#include "base/elementary.h"
#include "estimators/numeric/lasso.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

enum { HALVINGS = 40 };

/* In log likelihood, for weights of about 1. The step that promises no more is the last. */
static const double SETTLED = 1e-9;
static const double FLATTEST = 1e-14;

/* The quadratic that stands for the loss near the fit, with the intercepts solved out of it. */
typedef struct {
    double *residuals, *curvatures; /* of each row, weighted */
    double *masses, *shifts;        /* of each group: its curvature, and its own Newton step */
    double *descent;                /* minus the gradient, for each column */
} quadratic;

typedef struct {
    double *coefficients, *intercepts, *scores;
} direction;

static uint32_t group_of(const pap_logistic *fit, size_t row)
{
    return fit->problem.group ? fit->problem.group[row] : 0;
}

static double exponential(double x)
{
    return pap_exp(x);
}

double pap_logistic_chance(double score)
{
    return 1 / (1 + exponential(-score));
}

static void evaluate(pap_logistic *fit)
{
    for (size_t i = 0; i < pap_matrix_height(fit->problem.matrix); i++) {
        const double score = fit->scores[i], odds = exponential(-fabs(score));
        fit->chances[i] = (score > 0 ? 1 : odds) / (1 + odds);
        fit->losses[i] = pap_log(1 + odds) + score * ((score > 0) - fit->problem.y[i]);
    }
}

pap_logistic pap_logistic_start(pap_arena *arena, const pap_logistic_problem *problem, double share)
{
    const size_t height = pap_matrix_height(problem->matrix);
    const double start = pap_log(share / (1 - share));
    pap_logistic fit = {.problem = *problem,
                        .coefficients = PAP_NEW(arena, double, problem->matrix->count),
                        .intercepts = PAP_NEW(arena, double, problem->groups),
                        .scores = PAP_NEW(arena, double, height),
                        .chances = PAP_NEW(arena, double, height),
                        .losses = PAP_NEW(arena, double, height)};
    for (size_t g = 0; g < problem->groups; g++)
        fit.intercepts[g] = start;
    for (size_t i = 0; i < height; i++)
        fit.scores[i] = start;
    evaluate(&fit);
    return fit;
}

static quadratic approximate(pap_arena *arena, const pap_logistic *fit)
{
    const pap_logistic_problem *problem = &fit->problem;
    const size_t height = pap_matrix_height(problem->matrix);
    const quadratic near = {PAP_NEW(arena, double, height), PAP_NEW(arena, double, height),
                            PAP_NEW(arena, double, problem->groups),
                            PAP_NEW(arena, double, problem->groups),
                            PAP_NEW(arena, double, problem->matrix->count)};
    double *within = PAP_NEW(arena, double, height);
    for (size_t i = 0; i < height; i++) {
        const double chance = fit->chances[i], spread = chance * (1 - chance);
        near.residuals[i] = problem->weight[i] * (problem->y[i] - chance);
        near.curvatures[i] = problem->weight[i] * (spread > FLATTEST ? spread : FLATTEST);
        near.masses[group_of(fit, i)] += near.curvatures[i];
        near.shifts[group_of(fit, i)] += near.residuals[i];
    }
    for (size_t g = 0; g < problem->groups; g++)
        near.shifts[g] = near.masses[g] > 0 ? near.shifts[g] / near.masses[g] : 0;
    for (size_t i = 0; i < height; i++)
        within[i] = near.residuals[i] - near.curvatures[i] * near.shifts[group_of(fit, i)];
    pap_matrix_cross(problem->matrix, within, near.descent);
    return near;
}

double pap_logistic_top(const pap_logistic *fit)
{
    pap_arena arena = {0};
    const quadratic near = approximate(&arena, fit);
    double top = 0;
    for (size_t j = 0; j < fit->problem.matrix->count; j++)
        top = fmax(top, fabs(near.descent[j]));
    pap_arena_free(&arena);
    return top;
}

/* Replaces `steps`, which arrives as the descent, by the steps from `from` to the lasso's solution.
 * One that falls short still descends, and the next step goes on from it. */
static void step_penalised(pap_arena *arena, const double *gram, size_t count, const double *from,
                           double penalty, double *steps)
{
    double *diagonal = PAP_NEW(arena, double, count), *loadings = PAP_NEW(arena, double, count);
    double *cross = PAP_NEW(arena, double, count);
    for (size_t j = 0; j < count; j++) {
        diagonal[j] = gram[j * count + j];
        loadings[j] = 1;
        cross[j] = steps[j] + pap_vectors()->dot(gram + j * count, from, count);
    }
    const pap_lasso_problem problem = {
        .count = count, .cross = cross, .diagonal = diagonal, .gram = gram};
    pap_lasso *lasso = pap_lasso_new(&problem);
    pap_lasso_solve(lasso, penalty, loadings, 1e-9);
    for (size_t j = 0; j < count; j++)
        steps[j] = pap_lasso_coefficients(lasso)[j] - from[j];
    pap_lasso_free(lasso);
}

/* Only columns that are in the fit, or that the gradient asks for, enter the Gram matrix. */
static double *step_coefficients(pap_arena *arena, const pap_logistic *fit, const quadratic *near,
                                 double penalty)
{
    const pap_logistic_problem *problem = &fit->problem;
    const size_t all = problem->matrix->count;
    uint32_t *working = PAP_NEW(arena, uint32_t, all);
    double *from = PAP_NEW(arena, double, all), *steps = PAP_NEW(arena, double, all);
    double *out = PAP_NEW(arena, double, all);
    size_t count = 0;
    for (uint32_t j = 0; j < all; j++) {
        if (fit->coefficients[j] == 0 && fabs(near->descent[j]) < penalty)
            continue;
        from[count] = fit->coefficients[j];
        steps[count] = near->descent[j];
        working[count++] = j;
    }
    if (!count)
        return out;
    const pap_matrix subset = pap_matrix_subset(arena, problem->matrix, working, count);
    double *gram = PAP_NEW(arena, double, count *count);
    pap_matrix_gram(&subset, near->curvatures, problem->group, problem->groups, problem->pool,
                    gram);
    if (penalty > 0) {
        step_penalised(arena, gram, count, from, penalty, steps);
    } else {
        const pap_factor factor = pap_factor_gram(arena, gram, count, count, NULL);
        pap_factor_solve(&factor, steps, steps);
    }
    for (size_t k = 0; k < count; k++)
        out[working[k]] = steps[k];
    return out;
}

static direction find_direction(pap_arena *arena, const pap_logistic *fit, const quadratic *near,
                                double penalty)
{
    const size_t height = pap_matrix_height(fit->problem.matrix), groups = fit->problem.groups;
    const direction step = {step_coefficients(arena, fit, near, penalty),
                            PAP_NEW(arena, double, groups), PAP_NEW(arena, double, height)};
    pap_matrix_times(fit->problem.matrix, step.coefficients, step.scores);
    for (size_t i = 0; i < height; i++)
        step.intercepts[group_of(fit, i)] += near->curvatures[i] * step.scores[i];
    for (size_t g = 0; g < groups; g++)
        step.intercepts[g] =
            near->masses[g] > 0 ? near->shifts[g] - step.intercepts[g] / near->masses[g] : 0;
    for (size_t i = 0; i < height; i++)
        step.scores[i] += step.intercepts[group_of(fit, i)];
    return step;
}

static void move(pap_logistic *fit, const direction *step, double length)
{
    const pap_vector_ops *ops = pap_vectors();
    ops->add_scaled(fit->coefficients, length, step->coefficients, fit->problem.matrix->count);
    ops->add_scaled(fit->intercepts, length, step->intercepts, fit->problem.groups);
    ops->add_scaled(fit->scores, length, step->scores, pap_matrix_height(fit->problem.matrix));
    evaluate(fit);
}

static double objective(const pap_logistic *fit, double penalty)
{
    double size = 0;
    for (size_t j = 0; j < fit->problem.matrix->count; j++)
        size += fabs(fit->coefficients[j]);
    return (size > 0 ? penalty * size : 0) +
           pap_vectors()->dot(fit->problem.weight, fit->losses,
                              pap_matrix_height(fit->problem.matrix));
}

/* Takes one step, halved until it descends, and says whether it was the last that is needed. */
static bool take_step(pap_logistic *fit, double penalty)
{
    pap_arena arena = {0};
    const quadratic near = approximate(&arena, fit);
    const direction step = find_direction(&arena, fit, &near, penalty);
    double promised = 0, length = 1;
    for (size_t i = 0; i < pap_matrix_height(fit->problem.matrix); i++)
        promised += near.curvatures[i] * step.scores[i] * step.scores[i];
    const double before = objective(fit, penalty);
    move(fit, &step, length);
    for (int k = 0; k < HALVINGS && objective(fit, penalty) > before * (1 + 1e-12); k++)
        move(fit, &step, -(length /= 2));
    pap_arena_free(&arena);
    return promised < SETTLED;
}

/* Scores that put every row on its own side of 0 prove that the likelihood has no maximum. */
static bool separates(const pap_logistic *fit)
{
    for (size_t i = 0; i < fit->problem.matrix->row_count; i++)
        if (fit->problem.weight[i] > 0 && !(fit->scores[i] * (fit->problem.y[i] - 0.5) > 0))
            return false;
    return true;
}

pap_logistic_state pap_logistic_solve(pap_logistic *fit, double penalty, size_t steps)
{
    while (steps--) {
        const bool settled = take_step(fit, penalty);
        if (penalty == 0 && separates(fit))
            return PAP_LOGISTIC_SEPARATED;
        if (settled)
            return PAP_LOGISTIC_CONVERGED;
    }
    return PAP_LOGISTIC_UNFINISHED;
}
