#include "estimators/models/likelihood/glm_model.h"
#include "estimators/models/likelihood/lost_levels.h"
#include "estimators/models/mixed/random_model.h"

static const pap_option options[] = {{"family", PAP_OPTION_CHOICE, .help = "the outcome's model",
                                      .fallback = "\"logit\"",
                                      .choices = PAP_CHOICES("logit", "poisson")},
                                     {0}};

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *out)
{
    pap_likelihood_promise(plan, model, out);
    pap_covariance_model_promise(plan, model, out);
}

/* Where random effects alone can separate the outcomes, the true likelihood rises with their
 * variance for ever. Laplace's then has a false maximum, at which every group is all 0 or all 1. */
static bool groups_separate(pap_model_fit *fit)
{
    const pap_model_sample *sample = fit->sample;
    const pap_formula *formula = sample->model->formula;
    for (size_t b = 0; b < formula->bracket_count; b++) {
        const pap_grouping groups =
            pap_model_sample_cells(&fit->arena, sample, &formula->brackets[b].group);
        double *outcome = PAP_NEW(&fit->arena, double, groups.count);
        bool varies = !formula->brackets[b].terms.intercept;
        for (size_t i = 0; i < sample->n; i++)
            outcome[groups.codes[i]] = sample->y[i];
        for (size_t i = 0; i < sample->n; i++)
            varies |= outcome[groups.codes[i]] != sample->y[i];
        if (!varies) {
            fit->cause =
                pap_arena_printf(&fit->arena, "the outcome varies within no %s (separation)",
                                 formula->brackets[b].name);
            return true;
        }
    }
    return false;
}

static pap_status fit_glmer(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const bool logit = pap_json_is(job->model->options, "family", "logit");
    pap_glm model;
    pap_random_brackets brackets;
    pap_status status = pap_glm_model_start(fit, logit ? PAP_LOGIT : PAP_POISSON, &model, err);
    if (status == PAP_OK)
        status = pap_fit_brackets(fit, NULL, false, &brackets, err);
    if (status != PAP_OK || fit->cause || (logit && groups_separate(fit)))
        return status;
    const pap_maximum maximum = pap_laplace_maximise(&fit->arena, &model, brackets.design);
    if (!pap_fit_converged(fit, maximum.state))
        return PAP_OK;
    pap_fit_take_estimates(fit, maximum.parameters, maximum.covariance);
    pap_fit_describe_brackets(fit, &brackets, maximum.parameters + model.count, 1);
    status = pap_fit_withhold_lost_levels(fit, PAP_INTERCEPT_AS_WRITTEN, err);
    pap_fit_take_covariance(fit, maximum.covariance);
    return status;
}

const pap_model_type pap_model_glmer = {
    .name = "glmer",
    .outputs = PAP_OUTPUTS(&pap_output_random_effects, &pap_output_lost_rows),
    .help = "a logit or Poisson model with random effects, by Laplace's approximation",
    .options = options,
    .has_formula = true,
    .settles_loosely = true,
    .formula_parts = PAP_FORMULA_RANDOM | PAP_FORMULA_OFFSET,
    .clusters = PAP_CLUSTERS_IGNORED,
    .resolve = pap_brackets_resolve,
    .promise = promise,
    .law = PAP_LAW_LOGIT,
    .fit = fit_glmer};
