/* Least squares on the treatment, the covariates, and a dummy for each block. */
#include "estimators/regression/ols.h"

static pap_status regress(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_controls controls;
    if (pap_controls_list(model, PAP_CONTROLS_ALL, &controls, err) != PAP_OK)
        return PAP_EINPUT;
    pap_ols_check_shares(model, fit);
    return pap_ols(model, &controls, fit, err);
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST, regress, fit, err);
}

static const pap_option options[] = {PAP_REGRESSION_OPTIONS, {0}};

const pap_method pap_method_ols = {
    .name = "ols",
    .help = "Least squares on the treatment, the covariates and block dummies",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_draws),
    .numeric_treatment = true,
    .resolve = pap_resolve_regression,
    .promise = pap_promise_regression,
    .estimate = estimate};
