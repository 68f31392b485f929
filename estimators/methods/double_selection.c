/* Least squares on the controls that a lasso selects for the outcome or for the treatment (Belloni,
 * Chernozhukov and Hansen 2014). */
#include "estimators/sparse/likelihood.h"
#include "estimators/sparse/partial.h"

static pap_status double_selection(pap_regression *model, pap_fit *fit, pap_error *err)
{
    pap_partial partial;
    if (pap_partial_out(model, NULL, &partial, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_controls controls = pap_candidates_controls(&partial.candidates, partial.selected);
    const pap_basis basis = pap_candidates_basis(&partial.candidates, partial.selected);
    double *d;
    if (pap_controls_exposure(model, &controls, &basis, &d, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_residuals residuals = {pap_outcome_residuals(model, &basis), d, d};
    pap_partial_report(&partial, &basis, &residuals, 0, fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST,
                              pap_estimator_is_in_logs(job->hypothesis->model->options)
                                  ? pap_likelihood_double_selection
                                  : double_selection,
                              fit, err);
}

static const pap_option options[] = {PAP_LASSO_OPTIONS, PAP_FAMILY_OPTION, PAP_GUARD_OPTION, {0}};

const pap_method pap_method_double_selection = {
    .name = "double_selection",
    .help = "Least squares on the controls that a lasso selects for outcome or treatment",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_selected),
    .numeric_treatment = true,
    .resolve = pap_resolve_lasso,
    .promise = pap_promise_lasso,
    .estimate = estimate};
