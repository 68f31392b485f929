#include <math.h>

#include "estimators/models/mixed/least_squares_means.h"
#include "estimators/models/mixed/random_model.h"

static pap_status fit_mixed(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_sample *sample = job->sample;
    double *root_weight = sample->weights ? PAP_NEW(&fit->arena, double, sample->n) : NULL;
    for (size_t i = 0; root_weight && i < sample->n; i++)
        root_weight[i] = sqrt(sample->weights[i]);
    pap_reml_basis basis;
    pap_random_brackets brackets;
    pap_status status = pap_reml_model_start(fit, root_weight, &basis, err);
    if (status == PAP_OK)
        status = pap_fit_brackets(fit, root_weight, true, &brackets, err);
    if (status != PAP_OK || fit->cause)
        return status;
    const pap_reml_fit reml =
        pap_mixed_maximise(&fit->arena, &basis, brackets.design,
                           pap_reml_model_method(job->model, PAP_KENWARD_ROGER_EXPECTED));
    if (pap_reml_model_take(fit, &reml)) {
        pap_fit_describe_brackets(fit, &brackets, reml.roots, reml.residual_sd);
        json_object_set_new(fit->details, "residual_sd", pap_json_number(reml.residual_sd));
    }
    return PAP_OK;
}

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    const pap_status status = pap_brackets_resolve(plan, model, arena, path, err);
    return status == PAP_OK ? pap_reml_model_check(model, path, err) : status;
}

const pap_model_type pap_model_mixed = {.name = "mixed",
                                        .outputs = PAP_OUTPUTS(&pap_output_random_effects),
                                        .help = "a linear model with random effects, by REML",
                                        .options = pap_reml_options,
                                        .has_formula = true,
                                        .settles_loosely = true,
                                        .formula_parts = PAP_FORMULA_RANDOM,
                                        .takes_weights = true,
                                        .clusters = PAP_CLUSTERS_IGNORED,
                                        .resolve = resolve,
                                        .promise = pap_covariance_model_promise,
                                        .fit = fit_mixed,
                                        .mean = pap_least_squares_mean,
                                        .degrees_of_freedom = pap_reml_model_df};
