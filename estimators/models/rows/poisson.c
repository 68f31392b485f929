#include "estimators/likelihood/absorbed.h"
#include "estimators/models/formula/effects.h"
#include "estimators/models/likelihood/glm_model.h"
#include "estimators/regression/absorb.h"

/* With absorbed effects, a gradient has a further place for each row: how its score moves the term
 * through the effects. */
static pap_status fit_absorbed(pap_model_fit *fit, pap_error *err)
{
    pap_glm model;
    const pap_effect_spec *effects;
    const size_t count = fit->sample->model->formula->effect_count;
    const pap_status status = pap_glm_model_start(fit, PAP_POISSON, &model, err);
    if (status != PAP_OK || fit->cause)
        return status;
    if (pap_model_sample_effects(&fit->arena, fit->sample, &effects, err) != PAP_OK ||
        pap_effects_check(effects, count, false, err) != PAP_OK)
        return PAP_EINPUT;
    pap_absorbed_fit *own = PAP_NEW(&fit->arena, pap_absorbed_fit, 1);
    *own = pap_absorbed_maximise(&fit->arena, &model, effects, count);
    fit->ancillary = fit->job->model->is_averaged ? model.rows : 0;
    return pap_glm_model_take(fit, &own->glm, err);
}

static pap_status fit_poisson(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    return job->model->formula->effect_count ? fit_absorbed(fit, err)
                                             : pap_glm_model_fit(fit, PAP_POISSON, err);
}

static void absorbed_gradient(const pap_model_fit *fit, const double *slopes, double *gradient)
{
    if (fit->ancillary)
        pap_absorbed_gradient(fit->state, slopes, gradient, gradient + fit->count);
}

static void influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    const pap_glm_fit *own = fit->state;
    pap_glm_model_influence(fit, gradient, by_row);
    for (size_t i = 0; i < fit->ancillary; i++)
        by_row[i] += gradient[fit->count + i] * own->score[i];
}

/* A classical variance gains the part of the effects, which is independent of the coefficients'. */
static void add_effects_variance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    if (fit->covariance && fit->ancillary && estimate->q == 1)
        estimate->covariance[0] +=
            pap_absorbed_variance(fit->state, estimate->gradients + fit->count);
}

const pap_model_type pap_model_poisson = {
    .name = "poisson",
    .help = "Poisson regression, for rate ratios, or risk ratios of an outcome of 1 or 0",
    PAP_GLM_MODEL_TYPE,
    .formula_parts = PAP_FORMULA_OFFSET | PAP_FORMULA_EFFECTS,
    .law = PAP_LAW_LOG,
    .fit = fit_poisson,
    .influence = influence,
    .degrees_of_freedom = add_effects_variance,
    .inverse_link = pap_inverse_log,
    .absorbed_gradient = absorbed_gradient};
