#include "estimators/likelihood/glm.h"

#include <math.h>

#include "base/elementary.h"
#include "estimators/likelihood/glm_sums.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

static double weight_of(const pap_glm *model, size_t row)
{
    return model->weight ? model->weight[row] : 1;
}

/* What a row's information is, roughly: its weight, times its count if the outcome is one. */
static double unit_of(const pap_glm *model)
{
    const bool counts = model->response == PAP_POISSON;
    if (!counts && !model->weight)
        return 1;
    double sum = 0;
    for (size_t i = 0; i < model->rows; i++)
        sum += weight_of(model, i) * (counts ? model->y[i] : 1);
    return sum > 0 ? sum / (double)model->rows : 1;
}

/* The cuts at which the outcome has its observed shares. */
static double *ordered_start(pap_arena *arena, const pap_glm *model, size_t *cuts)
{
    double top = 0, total = 0, below = 0;
    for (size_t i = 0; i < model->rows; i++)
        top = fmax(top, model->y[i]);
    *cuts = (size_t)top;
    double *start = PAP_NEW(arena, double, model->count + *cuts + 1), *cut = start + model->count;
    for (size_t i = 0; i < model->rows; i++) {
        cut[(size_t)model->y[i]] += weight_of(model, i);
        total += weight_of(model, i);
    }
    for (size_t k = 0; k < *cuts; k++) {
        below += cut[k];
        cut[k] = pap_log(below / (total - below));
    }
    return start;
}

/* Coefficients that bring the linear predictor near the outcome's own level, by least squares.
 * From 0, Newton's method would come down from a large offset by only 1 a step. */
static void level_start(const pap_glm *model, double *start)
{
    const size_t count = model->count;
    pap_arena arena = {0};
    double *target = PAP_NEW(&arena, double, model->rows), events = 0, exposure = 0;
    for (size_t i = 0; i < model->rows; i++) {
        events += weight_of(model, i) * model->y[i];
        exposure += weight_of(model, i) * (model->offset ? pap_exp(model->offset[i]) : 1);
    }
    /* At 0, a Poisson model's information is X'X, and its gradient X'(y − 1). */
    for (size_t i = 0; i < model->rows; i++)
        target[i] = 1 + (events > 0 ? pap_log(events / exposure) : 0);
    const pap_glm plain = {PAP_POISSON, model->rows, count, model->x, target, .pool = model->pool};
    pap_glm_sums sums = {&plain, .every = 1, .score = PAP_NEW(&arena, double, model->rows)};
    const pap_dense gram = pap_dense_new(&arena, count, count);
    double *cross = PAP_NEW(&arena, double, count);
    pap_glm_evaluate(&sums, start, -INFINITY, cross, gram);
    const pap_factor factor = pap_factor_gram(&arena, gram.values, count, count, NULL);
    pap_factor_solve(&factor, cross, start);
    pap_arena_free(&arena);
}

/* A large sample is first fitted on a part of it, which leaves about three passes over the whole.
 * If the part has a single maximum, so has the whole. */
static const double *start_from_part(pap_arena *arena, const pap_likelihood *whole,
                                     const double *start)
{
    enum { EVERY = 16, LEAST_CHUNKS = 4 };
    pap_glm_sums sums = *(const pap_glm_sums *)whole->context;
    if (sums.model->rows < (size_t)EVERY * LEAST_CHUNKS * PAP_GLM_CHUNK)
        return start;
    sums.every = EVERY;
    pap_likelihood part = *whole;
    part.context = &sums;
    const pap_maximum rough = pap_maximise(arena, &part, start);
    for (size_t j = 0; j < whole->count; j++)
        if (rough.state != PAP_CONVERGED || !pap_maximum_determines(&rough, j))
            return start;
    return rough.parameters;
}

/* Goes on from a Poisson fit, which is the maximum unless the counts vary more than it allows: the
 * score for 1 / θ at 0 is half the sum of (y − μ)² − y. */
static void allow_overdispersion(pap_arena *arena, pap_glm_fit *fit)
{
    const pap_glm *model = &fit->model;
    double excess = 0, squares = 0, weights = 0;
    for (size_t i = 0; i < model->rows; i++) {
        const double weight = weight_of(model, i), miss = fit->score[i] / weight;
        excess += weight * (miss * miss - model->y[i]);
        squares += weight * (model->y[i] - miss) * (model->y[i] - miss);
        weights += weight;
    }
    if (!(excess > 1e-7 * squares))
        return;

    /* Only a concave likelihood may have columns that the others determine, so those become 0. */
    const double **x = PAP_NEW(arena, const double *, model->count), *zeros = NULL;
    double *start = PAP_NEW(arena, double, model->count + 1);
    for (size_t j = 0; j < model->count; j++) {
        const bool determined = pap_maximum_determines(&fit->maximum, j);
        if (!determined && !zeros)
            zeros = PAP_NEW(arena, double, model->rows);
        x[j] = determined ? model->x[j] : zeros;
        start[j] = fit->maximum.parameters[j];
    }
    start[model->count] = pap_log(squares / excess);
    fit->model.x = x;
    fit->model.response = PAP_NEGBIN;
    fit->ancillary = 1;
    pap_glm_sums sums = {model, fit->ancillary, 1, fit->score};
    const pap_likelihood likelihood = {model->count + 1, pap_glm_evaluate, &sums,
                                       .unit = weights / (double)model->rows};
    fit->maximum = pap_maximise(arena, &likelihood, start);
}

pap_glm_fit pap_glm_maximise(pap_arena *arena, const pap_glm *model)
{
    pap_glm_fit fit = {*model, .score = PAP_NEW(arena, double, model->rows)};
    if (model->response == PAP_NEGBIN)
        fit.model.response = PAP_POISSON;
    double *start = model->response == PAP_ORDERED ? ordered_start(arena, model, &fit.ancillary)
                                                   : PAP_NEW(arena, double, model->count);
    if (fit.model.response == PAP_POISSON)
        level_start(model, start);
    pap_glm_sums sums = {&fit.model, fit.ancillary, 1, fit.score};
    const pap_likelihood likelihood = {model->count + fit.ancillary, pap_glm_evaluate, &sums, true,
                                       unit_of(&fit.model)};
    fit.maximum = pap_maximise(arena, &likelihood, start_from_part(arena, &likelihood, start));
    if (model->response == PAP_NEGBIN && fit.maximum.state == PAP_CONVERGED)
        allow_overdispersion(arena, &fit);
    return fit;
}

typedef struct {
    const pap_glm_fit *fit;
    const double *direction; /* the inverse of the information, times the gradient */
    double *out;
} influence_job;

enum { INFLUENCE_ROWS = 4 * PAP_GLM_CHUNK };

static void add_influence(void *context, size_t index)
{
    const influence_job *job = context;
    const pap_glm_fit *fit = job->fit;
    const size_t first = index * INFLUENCE_ROWS, left = fit->model.rows - first;
    const size_t count = left < INFLUENCE_ROWS ? left : INFLUENCE_ROWS;
    double predictor[INFLUENCE_ROWS], *out = job->out + first;
    pap_glm without_offset = fit->model;
    without_offset.offset = NULL;
    pap_glm_predict(&without_offset, job->direction, first, count, predictor);
    pap_vectors()->multiply(out, predictor, fit->score + first, count);
    if (!fit->ancillary)
        return;
    const double *parameters = fit->maximum.parameters;
    pap_glm_predict(&fit->model, parameters, first, count, predictor);
    for (size_t i = 0; i < count; i++) {
        const pap_ancillary_row row = pap_glm_row(&fit->model, parameters + fit->model.count,
                                                  fit->ancillary, first + i, predictor[i]);
        for (size_t a = 0; a < row.count; a++)
            out[i] += weight_of(&fit->model, first + i) * row.scores[a] *
                      job->direction[fit->model.count + row.first + a];
    }
}

double *pap_glm_information(pap_arena *arena, const pap_glm_fit *fit)
{
    const pap_glm *model = &fit->model;
    double *predictor = PAP_NEW(arena, double, model->rows),
           *information = PAP_NEW(arena, double, model->rows);
    pap_glm_predict(model, fit->maximum.parameters, 0, model->rows, predictor);
    if (!fit->ancillary)
        pap_response_evaluate(model->response,
                              &(pap_response_rows){model->rows, model->y, predictor, model->weight,
                                                   PAP_NEW(arena, double, model->rows),
                                                   information});
    for (size_t i = 0; fit->ancillary && i < model->rows; i++)
        information[i] = (model->weight ? model->weight[i] : 1) *
                         pap_glm_row(model, fit->maximum.parameters + model->count, fit->ancillary,
                                     i, predictor[i])
                             .curvature;
    return information;
}

void pap_glm_influence(const pap_glm_fit *fit, const double *gradient, double *out)
{
    const pap_dense covariance = fit->maximum.covariance;
    pap_arena arena = {0};
    double *direction = PAP_NEW(&arena, double, covariance.rows);
    for (size_t j = 0; j < covariance.rows; j++)
        direction[j] = pap_vectors()->dot(pap_dense_row(covariance, j), gradient, fit->model.count);
    influence_job job = {fit, direction, out};
    pap_pool_run(fit->model.pool, (fit->model.rows + INFLUENCE_ROWS - 1) / INFLUENCE_ROWS,
                 add_influence, &job);
    pap_arena_free(&arena);
}
