#include "estimators/models/likelihood/glm_model.h"

#include <math.h>

#include "base/elementary.h"
#include "estimators/models/formula/effects.h"
#include "estimators/models/likelihood/guard.h"
#include "estimators/models/likelihood/lost_levels.h"
#include "estimators/numeric/gram.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/ranking.h"

enum { MOST_ORDERED_OUTCOMES = 1000 };

const pap_option pap_glm_options[] = {PAP_LIKELIHOOD_SE_OPTION, PAP_GUARD_OPTION, {0}};

static pap_intercept intercept_of(const pap_model_fit *fit, pap_response response)
{
    return response == PAP_ORDERED || fit->sample->model->formula->effect_count
               ? PAP_INTERCEPT_ABSORBED
               : PAP_INTERCEPT_AS_WRITTEN;
}

static const double *ordered_codes(pap_model_fit *fit)
{
    const pap_model_sample *sample = fit->sample;
    size_t count;
    const uint32_t *codes = pap_value_codes(&fit->arena, sample->y, sample->n, &count);
    double *y = PAP_NEW(&fit->arena, double, sample->n);
    for (size_t i = 0; i < sample->n; i++)
        y[i] = codes[i];
    if (count == 1)
        fit->cause = "every row has the same outcome";
    if (count > MOST_ORDERED_OUTCOMES)
        fit->cause =
            pap_arena_printf(&fit->arena, "the outcome has %zu values, and the limit is %d", count,
                             MOST_ORDERED_OUTCOMES);
    return y;
}

static bool has_negative(const double *y, size_t n)
{
    size_t i = 0;
    while (i < n && y[i] >= 0)
        i++;
    return i < n;
}

pap_status pap_glm_model_start(pap_model_fit *fit, pap_response response, pap_glm *out,
                               pap_error *err)
{
    const bool binary = response == PAP_LOGIT || response == PAP_PROBIT;
    if (response != PAP_ORDERED &&
        pap_values_require(fit->sample, 0, binary ? PAP_ZERO_OR_ONE : PAP_NOT_NEGATIVE, "outcome",
                           err) != PAP_OK)
        return PAP_EINPUT;
    if (response != PAP_ORDERED || !has_negative(fit->sample->y, fit->sample->n))
        pap_fit_drop_lost_levels(fit, binary ? PAP_LOSE_ZEROS_OR_ONES : PAP_LOSE_ZEROS);
    const pap_model_sample *sample = fit->sample;
    *out = (pap_glm){.response = response,
                     .rows = sample->n,
                     .y = response == PAP_ORDERED ? ordered_codes(fit) : sample->y,
                     .offset = sample->offset,
                     .weight = sample->weights,
                     .pool = fit->job->services->pool};
    const pap_status status =
        pap_fit_add_regressors(fit, intercept_of(fit, response), &out->x, err);
    out->count = fit->count;
    return status;
}

/* The cuts stand for an intercept, so a column that is constant, given the earlier ones, gives way
 * to them. */
static void yield_to_cuts(pap_arena *arena, pap_glm *model)
{
    const double **x = PAP_NEW(arena, const double *, model->count + 1);
    double *ones = PAP_NEW(arena, double, model->rows),
           *zeros = PAP_NEW(arena, double, model->rows);
    for (size_t i = 0; i < model->rows; i++)
        ones[i] = 1;
    for (size_t j = 0; j <= model->count; j++)
        x[j] = j ? model->x[j - 1] : ones;
    const pap_dense gram = pap_dense_new(arena, model->count + 1, model->count + 1);
    pap_gram(x, model->count + 1, model->rows, model->pool, gram.values);
    const pap_dense inverse = pap_dense_invert(arena, gram, PAP_COLLINEAR).inverse;
    for (size_t j = 1; j <= model->count; j++)
        x[j] = pap_dense_row(inverse, j)[j] > 0 ? x[j] : zeros;
    model->x = x + 1;
}

pap_status pap_glm_model_take(pap_model_fit *fit, const pap_glm_fit *own, pap_error *err)
{
    const pap_maximum *maximum = &own->maximum;
    if (!pap_fit_converged(fit, maximum->state))
        return PAP_OK;
    fit->state = own;
    pap_fit_take_estimates(fit, maximum->parameters, maximum->covariance);
    if (fit->job->model->is_averaged) {
        double *predictor = PAP_NEW(&fit->arena, double, own->model.rows);
        pap_glm_predict(&own->model, maximum->parameters, 0, own->model.rows, predictor);
        fit->predictor = predictor;
    }
    const pap_status status =
        pap_fit_withhold_lost_levels(fit, intercept_of(fit, own->model.response), err);
    return status != PAP_OK ? status : pap_fit_take_errors(fit, maximum->covariance, err);
}

pap_status pap_glm_model_fit(pap_model_fit *fit, pap_response response, pap_error *err)
{
    pap_glm model;
    const pap_status status = pap_glm_model_start(fit, response, &model, err);
    if (status != PAP_OK || fit->cause)
        return status;
    if (response == PAP_ORDERED)
        yield_to_cuts(&fit->arena, &model);
    pap_glm_fit *own = PAP_NEW(&fit->arena, pap_glm_fit, 1);
    *own = pap_glm_maximise(&fit->arena, &model);
    if (response == PAP_NEGBIN && own->maximum.state == PAP_CONVERGED)
        json_object_set_new(fit->details, "theta",
                            pap_json_number(own->ancillary
                                                ? pap_exp(own->maximum.parameters[model.count])
                                                : INFINITY));
    return pap_glm_model_take(fit, own, err);
}

void pap_glm_model_influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    pap_glm_influence(fit->state, gradient, by_row);
}

void pap_glm_model_guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                         const pap_guard_test *test, pap_term_guard *out)
{
    const pap_glm_fit *own = fit->state;
    if (!pap_likelihood_needs_guard(fit, estimate)) {
        out->residuals = NULL;
        return;
    }
    pap_arena arena = {0};
    pap_working_regression working = {own->model.x, own->score, pap_glm_information(&arena, own),
                                      .effect_count = fit->sample->model->formula->effect_count};
    if (pap_model_sample_effects(&arena, fit->sample, &working.effects, &(pap_error){0}) == PAP_OK)
        pap_likelihood_guard(fit, &working, estimate, test, out);
    pap_arena_free(&arena);
}

double pap_inverse_logit(double predictor, double *slope)
{
    return pap_response_mean(PAP_LOGIT, predictor, slope);
}

double pap_inverse_probit(double predictor, double *slope)
{
    return pap_response_mean(PAP_PROBIT, predictor, slope);
}

double pap_inverse_log(double predictor, double *slope)
{
    return pap_response_mean(PAP_POISSON, predictor, slope);
}
