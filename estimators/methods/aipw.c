/* Augmented inverse-propensity weighting (Robins, Rotnitzky and Zhao 1994), cross-fitted. */
#include "estimators/observational/doubly_robust.h"

static pap_status augment(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_doubly_robust models;
    const pap_status status = pap_doubly_robust_fit(model, &models, fit, err);
    if (status == PAP_OK)
        pap_doubly_robust_report(model, &models, 1, fit);
    return status;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, augment, fit, err);
}

const pap_method pap_method_aipw = {
    .name = "aipw",
    .help = "Augmented inverse-propensity weighting, with any learners",
    .options = pap_doubly_robust_options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_overlap, &pap_output_balance),
    .uses_folds = true,
    .resolve = pap_doubly_robust_resolve,
    .promise = pap_doubly_robust_promise,
    .estimate = estimate};
