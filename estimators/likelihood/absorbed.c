/* The effects are profiled out: at each value of the coefficients they are fitted by reweighted
 * least squares. By Frisch, Waugh and Lovell's theorem, the gradient and information are then those
 * of the regressors less their weighted fit on the effects. */
#include "estimators/likelihood/absorbed.h"

#include <string.h>

#include "base/elementary.h"
#include "estimators/numeric/gram.h"
#include "estimators/regression/absorb.h"
#include "estimators/regression/vector.h"

typedef struct pap_absorbed_search {
    pap_glm model;
    const pap_effect_spec *effects;
    size_t effect_count;
    double unit;
    bool separated;

    /* At the last point that the search accepted. */
    double *coefficients, *predictor;
    double **within; /* the regressors less their fit on the effects */

    /* At the last evaluation. */
    double *score, *information;
} absorbed_search;

static pap_basis basis_of(pap_arena *arena, const absorbed_search *job)
{
    return pap_basis_of_effects(arena, NULL, job->model.rows, job->information, job->effects,
                                job->effect_count, false);
}

/* Moves `predictor` to the best effects, and returns the likelihood there, or NaN. Where the
 * effects separate some zeros, those rows' predictors fall by 1 a step while nothing else moves. */
static double fit_effects(pap_arena *arena, absorbed_search *job, double *predictor,
                          pap_basis *basis)
{
    enum { MOST_STEPS = 100, RUNNING_OFF = 8 };
    const size_t rows = job->model.rows;
    const pap_response_rows each = {rows,       job->model.y,    predictor, job->model.weight,
                                    job->score, job->information};
    for (size_t step = 0, falling = 0; step < MOST_STEPS; step++) {
        const double value = pap_response_evaluate(PAP_POISSON, &each);
        if (!isfinite(value))
            return NAN;
        pap_arena_free(arena);
        *basis = basis_of(arena, job);
        double *const *work = pap_basis_vectors(arena, basis, 2), *change = work[0],
                      *left = work[1];
        for (size_t i = 0; i < rows; i++)
            left[i] = change[i] = job->score[i] / basis->root[i];
        const double squares = pap_basis_absorb(basis, left, NULL);
        double decrement = 0, least = 0, most = 0;
        for (size_t i = 0; i < rows; i++) {
            decrement += (change[i] - left[i]) * (change[i] - left[i]);
            change[i] = (change[i] - left[i]) / basis->root[i];
            least = change[i] < least ? change[i] : least;
            most = change[i] > most ? change[i] : most;
        }
        falling = least < -0.9 && decrement < 1e-4 * job->unit ? falling + 1 : 0;
        job->separated = falling == RUNNING_OFF;
        if (job->separated || isnan(decrement))
            return NAN;
        if (!falling && decrement < 1e-18 * (squares + job->unit * (double)rows))
            return value;
        pap_vectors()->add_scaled(predictor, most > 1 ? pap_log1p(most) / most : 1, change, rows);
    }
    return NAN;
}

static double evaluate(void *context, const double *coefficients, double needed, double *gradient,
                       pap_dense information)
{
    absorbed_search *job = context;
    const pap_vector_ops *vectors = pap_vectors();
    const size_t rows = job->model.rows, count = job->model.count;
    pap_arena arena = {0}, of_basis = {0};
    pap_basis basis = {0};
    double *predictor = pap_dense_of(&arena, job->predictor, 1, rows).values;
    for (size_t j = 0; j < count; j++)
        vectors->add_scaled(predictor, coefficients[j] - job->coefficients[j], job->within[j],
                            rows);
    const double value = fit_effects(&of_basis, job, predictor, &basis);
    if (!basis.root || !(value >= needed))
        goto done;
    memcpy(job->predictor, predictor, rows * sizeof *predictor);
    memcpy(job->coefficients, coefficients, count * sizeof *coefficients);
    for (size_t j = 0; j < count; j++) {
        vectors->multiply(job->within[j], job->within[j], basis.root, rows);
        const double before = vectors->dot(job->within[j], job->within[j], rows);
        if (pap_basis_absorb(&basis, job->within[j], NULL) < 1e-16 * before)
            memset(job->within[j], 0, rows * sizeof(double));
    }
    pap_gram((const double *const *)job->within, count, rows, job->model.pool, information.values);
    for (size_t j = 0; j < count; j++) {
        for (size_t i = 0; i < rows; i++)
            job->within[j][i] /= basis.root[i];
        gradient[j] = vectors->dot(job->within[j], job->score, rows);
    }
done:
    pap_arena_free(&of_basis);
    pap_arena_free(&arena);
    return value;
}

/* Brings each group's predicted total to its observed one, an effect at a time. */
static void start_effects(pap_arena *arena, absorbed_search *job)
{
    enum { SWEEPS = 2 };
    const pap_glm *model = &job->model;
    for (size_t step = 0; step < SWEEPS * job->effect_count; step++) {
        const pap_effect_spec *effect = &job->effects[step % job->effect_count];
        double *observed = PAP_NEW(arena, double, effect->groups);
        double *predicted = PAP_NEW(arena, double, effect->groups);
        for (size_t i = 0; i < model->rows; i++) {
            const double weight = model->weight ? model->weight[i] : 1;
            observed[effect->group[i]] += weight * model->y[i];
            predicted[effect->group[i]] += weight * pap_exp(job->predictor[i]);
        }
        job->unit = pap_vectors()->sum(observed, effect->groups) / (double)model->rows;
        for (size_t i = 0; i < model->rows; i++)
            job->predictor[i] += pap_log(observed[effect->group[i]] / predicted[effect->group[i]]);
    }
}

pap_absorbed_fit pap_absorbed_maximise(pap_arena *arena, const pap_glm *model,
                                       const pap_effect_spec *effects, size_t count)
{
    const size_t rows = model->rows;
    absorbed_search *job = PAP_NEW(arena, absorbed_search, 1);
    *job = (absorbed_search){*model,
                             effects,
                             count,
                             .coefficients = PAP_NEW(arena, double, model->count),
                             .predictor = PAP_NEW(arena, double, rows),
                             .within = PAP_NEW(arena, double *, model->count),
                             .score = PAP_NEW(arena, double, rows),
                             .information = PAP_NEW(arena, double, rows)};
    for (size_t j = 0; j < model->count; j++)
        job->within[j] = pap_dense_of(arena, model->x[j], 1, rows).values;
    pap_glm_predict(model, job->coefficients, 0, rows, job->predictor);
    start_effects(arena, job);
    const pap_likelihood likelihood = {model->count, evaluate, job, true, job->unit};
    pap_absorbed_fit fit = {
        {*model, pap_maximise(arena, &likelihood, job->coefficients), 0, job->score}, job};
    if (job->separated && fit.glm.maximum.state != PAP_CONVERGED)
        fit.glm.maximum.state = PAP_SEPARATED;
    for (size_t j = 0; j < model->count; j++)
        pap_vectors()->add_scaled(job->predictor, -job->coefficients[j], job->within[j], rows);
    fit.glm.model.x = (const double *const *)job->within;
    fit.glm.model.offset = job->predictor;
    return fit;
}

void pap_absorbed_gradient(const pap_absorbed_fit *fit, const double *slopes, double *gradient,
                           double *by_row)
{
    const absorbed_search *job = fit->search;
    const pap_vector_ops *vectors = pap_vectors();
    const size_t rows = job->model.rows;
    for (size_t j = 0; j < job->model.count; j++)
        gradient[j] -= vectors->dot(slopes, job->model.x[j], rows) -
                       vectors->dot(slopes, job->within[j], rows);
    pap_arena arena = {0};
    const pap_basis basis = basis_of(&arena, job);
    double *left = pap_basis_vectors(&arena, &basis, 1)[0];
    for (size_t i = 0; i < rows; i++)
        left[i] = slopes[i] / basis.root[i];
    pap_basis_absorb(&basis, left, NULL);
    for (size_t i = 0; i < rows; i++)
        by_row[i] = (slopes[i] / basis.root[i] - left[i]) / basis.root[i];
    pap_arena_free(&arena);
}

double pap_absorbed_variance(const pap_absorbed_fit *fit, const double *by_row)
{
    double variance = 0;
    for (size_t i = 0; i < fit->search->model.rows; i++)
        variance += fit->search->information[i] * by_row[i] * by_row[i];
    return variance;
}
