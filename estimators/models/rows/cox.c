#include "estimators/survival/cox.h"
#include "estimators/models/groups/arms.h"
#include "estimators/models/likelihood/guard.h"
#include "estimators/models/likelihood/lost_levels.h"
#include "estimators/models/likelihood/setup.h"

static const char *const ties[] = {"efron", "breslow", NULL};

static const pap_option options[] = {PAP_LIKELIHOOD_SE_OPTION,
                                     PAP_GUARD_OPTION,
                                     {"ties", PAP_OPTION_CHOICE,
                                      .help = "the method for tied times", .fallback = "\"efron\"",
                                      .choices = ties},
                                     {0}};

static pap_status fit_cox(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    if (pap_survival_require(job->sample, err) != PAP_OK)
        return PAP_EINPUT;
    if (!pap_fit_count_events(fit))
        return PAP_OK;
    pap_fit_drop_lost_levels(fit, PAP_LOSE_ZEROS);
    const pap_model_sample *sample = fit->sample;
    pap_cox model = {.follow_up = pap_sample_follow_up(&fit->arena, sample),
                     .offset = sample->offset,
                     .weight = sample->weights,
                     .ties = (pap_ties)pap_option_choice(job->model->options, "ties", ties),
                     .pool = job->services->pool};
    pap_status status = pap_fit_add_regressors(fit, PAP_INTERCEPT_ABSORBED, &model.x, err);
    if (status != PAP_OK)
        return status;
    model.count = fit->count;
    pap_cox_fit *own = PAP_NEW(&fit->arena, pap_cox_fit, 1);
    *own = pap_cox_maximise(&fit->arena, &model);
    if (!pap_fit_converged(fit, own->maximum.state))
        return PAP_OK;
    fit->state = own;
    pap_fit_take_estimates(fit, own->maximum.parameters, own->maximum.covariance);
    status = pap_fit_withhold_lost_levels(fit, PAP_INTERCEPT_ABSORBED, err);
    return status != PAP_OK ? status : pap_fit_take_errors(fit, own->maximum.covariance, err);
}

static void influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    pap_cox_influence(fit->state, gradient, by_row);
}

/* It is judged as the Poisson regression of the events on their expected numbers, within strata. */
static void guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                  const pap_guard_test *test, pap_term_guard *out)
{
    const pap_model_sample *sample = fit->sample;
    if (!pap_likelihood_needs_guard(fit, estimate)) {
        out->residuals = NULL;
        return;
    }
    pap_arena arena = {0};
    const pap_grouping strata = pap_sample_strata(&arena, sample);
    double *expected = pap_cox_expected(&arena, fit->state),
           *score = PAP_NEW(&arena, double, sample->n);
    for (size_t i = 0; i < sample->n; i++)
        score[i] = sample->event[i] * (sample->weights ? sample->weights[i] : 1) - expected[i];
    const pap_working_regression working = {
        pap_matrix_columns(&arena, sample, fit->matrix), score, expected,
        &(pap_effect_spec){.group = strata.codes, .groups = strata.count}, strata.codes != NULL};
    pap_likelihood_guard(fit, &working, estimate, test, out);
    pap_arena_free(&arena);
}

const pap_model_type pap_model_cox = {
    .name = "cox",
    .outputs = PAP_OUTPUTS(&pap_output_events, &pap_output_lost_rows),
    .help = "Cox's proportional hazards, for hazard ratios",
    .options = options,
    .has_formula = true,
    .formula_parts = PAP_FORMULA_SURVIVAL | PAP_FORMULA_STRATA | PAP_FORMULA_OFFSET,
    .takes_weights = true,
    .resolve = pap_likelihood_resolve,
    .promise = pap_likelihood_promise,
    .law = PAP_LAW_HAZARD,
    .fit = fit_cox,
    .influence = influence,
    .guard = guard};
