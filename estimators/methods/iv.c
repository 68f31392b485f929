/* Two-stage least squares, with one endogenous column. */
#include "estimators/regression/ols.h"
#include "estimators/regression/slope.h"

static pap_status two_stages(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const pap_features instruments = pap_regression_instruments(model);
    const size_t count = instruments.term_count;
    pap_controls controls;
    if (pap_controls_list(model, PAP_CONTROLS_ALL, &controls, err) != PAP_OK ||
        pap_controls_check_width(model, controls.count + count, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_basis basis = pap_controls_basis(model, &controls);
    double *exposure;
    if (pap_controls_exposure(model, &controls, &basis, &exposure, err) != PAP_OK)
        return PAP_EINPUT;
    pap_residuals residuals = {pap_outcome_residuals(model, &basis), exposure, NULL};
    if (pap_first_stage(model, &basis,
                        pap_controls_residuals(model, &basis, instruments.terms, count), count,
                        &residuals, fit, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_piece piece = pap_slope(model, &basis, &residuals, fit);
    pap_slope_report(model, &piece, fit);
    pap_slope_guard(model, &basis, &residuals, fit);
    /* Under the null the outcome does not move with assignment, however weak the first stage. So
     * the test is of the reduced form, signed as the estimate is. */
    pap_ols_randomization(model, &basis, pap_slope_direction(model, &basis, exposure));
    pap_ols_check_shares(model, fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST, two_stages, fit, err);
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    if (pap_resolve_instruments(hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_json_is(hypothesis->model->options, "inference", "randomization") &&
        !pap_instrument_is_treatment(hypothesis))
        return pap_fail(err, PAP_EINPUT,
                        "%s.inference: only the treatment is drawn again, so it must be the only "
                        "instrument. Remove \"instruments\", or \"inference\"",
                        path);
    return pap_resolve_regression(plan, hypothesis, path, err);
}

static const pap_option options[] = {PAP_INSTRUMENT_OPTIONS, PAP_REGRESSION_OPTIONS, {0}};

const pap_method pap_method_iv = {
    .name = "iv",
    .help = "Two-stage least squares, as for take-up instrumented by assignment",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_first_stage, &pap_output_draws),
    .numeric_treatment = true,
    .resolve = resolve,
    .promise = pap_promise_instruments,
    .estimate = estimate};
