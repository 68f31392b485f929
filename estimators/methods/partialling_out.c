/* The slope of the outcome's post-lasso residual on the treatment's (Chernozhukov, Hansen and
 * Spindler 2015). */
#include "estimators/sparse/likelihood.h"
#include "estimators/sparse/partial.h"

static pap_status partialling_out(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_partial partial;
    if (pap_partial_out(model, NULL, &partial, err) != PAP_OK)
        return PAP_EINPUT;
    const double *d = partial.exposure.residuals;
    const pap_residuals residuals = {partial.outcome.residuals, d, d};
    pap_partial_report(&partial, &partial.candidates.basis, &residuals, 1, fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST,
                              pap_estimator_is_in_logs(job->hypothesis->model->options)
                                  ? pap_likelihood_partialling_out
                                  : partialling_out,
                              fit, err);
}

static const pap_option options[] = {PAP_LASSO_OPTIONS, PAP_FAMILY_OPTION, PAP_GUARD_OPTION, {0}};

const pap_method pap_method_partialling_out = {
    .name = "partialling_out",
    .help = "The slope between the post-lasso residuals of outcome and treatment",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_selected),
    .numeric_treatment = true,
    .resolve = pap_resolve_lasso,
    .promise = pap_promise_lasso,
    .estimate = estimate};
