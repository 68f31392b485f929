/* Instrumental variables with the lasso selecting controls, instruments or both (Belloni, Chen,
 * Chernozhukov and Hansen 2012; Chernozhukov, Hansen and Spindler 2015). */
#include <string.h>

#include "estimators/regression/vector.h"
#include "estimators/sparse/partial.h"
#include "estimators/sparse/sup_score.h"

/* Also gives each instrument's moments. */
static pap_status test_sup_score(const pap_partial *partial, pap_moments *moments,
                                 pap_sup_score *out, pap_error *err)
{
    const pap_candidates *candidates = &partial->candidates;
    pap_regression *model = candidates->model;
    const size_t count = candidates->count - candidates->covariates;
    const pap_controls controls = pap_candidates_controls(candidates, partial->selected);
    const pap_basis basis = pap_candidates_basis(candidates, partial->selected);
    double *d;
    if (pap_controls_exposure(model, &controls, &basis, &d, err) != PAP_OK)
        return PAP_EINPUT;
    const double *y = pap_outcome_residuals(model, &basis);
    double **z =
        pap_controls_residuals(model, &basis, candidates->terms + candidates->covariates, count);
    for (size_t k = 0; k < count; k++)
        moments[k] = pap_moments_of(model, &basis, z[k], y, d);
    *out = pap_sup_score_test(&model->arena, moments, count,
                              pap_moments_shortfall(model, &basis, candidates->clusters));
    return PAP_OK;
}

/* Two-stage least squares on `count` instruments from `first`, each cleared of its own controls. */
static pap_status use_instruments(pap_partial *partial, size_t first, size_t count,
                                  pap_residuals *residuals, pap_fit *fit, pap_error *err)
{
    const pap_candidates *candidates = &partial->candidates;
    pap_regression *model = candidates->model;
    double **cleared = PAP_NEW(&model->arena, double *, count);
    size_t varying = 0;
    if (pap_controls_check_width(model, count, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t j = first; j < first + count; j++) {
        pap_post_lasso own;
        if (pap_partial_fit(partial, candidates->covariates, candidates->columns[j],
                            candidates->terms[j].feature->name, &own, err) != PAP_OK)
            return PAP_EINPUT;
        if (!own.perfect)
            cleared[varying++] = own.residuals;
        partial->selected[j] = !own.perfect;
    }
    residuals->exposure = partial->exposure.residuals;
    return pap_first_stage(model, &candidates->basis, cleared, varying, residuals, fit, err);
}

/* The instrument is the exposure's fit on all candidates, cleared of controls. It stays NULL if
 * that fit has no instrument of its own. */
static pap_status select_instruments(pap_partial *partial, pap_residuals *residuals, pap_fit *fit,
                                     pap_error *err)
{
    const pap_candidates *candidates = &partial->candidates;
    pap_regression *model = candidates->model;
    const size_t n = candidates->basis.n, first = candidates->covariates;
    pap_post_lasso stage, cleared;
    if (pap_partial_fit(partial, candidates->count, partial->d, model->exposure_name, &stage,
                        err) != PAP_OK)
        return PAP_EINPUT;
    if (!memchr(stage.chosen + first, true, candidates->count - first))
        return PAP_OK;
    double *fitted = pap_basis_copy(&model->arena, &candidates->basis, partial->d);
    pap_vectors()->add_scaled(fitted, -1, stage.residuals, n);
    if (pap_partial_fit(partial, first, fitted, model->exposure_name, &cleared, err) != PAP_OK)
        return PAP_EINPUT;
    if (cleared.perfect)
        return PAP_OK;
    pap_vectors()->add_scaled(stage.residuals, 1, cleared.residuals, n);
    residuals->exposure = stage.residuals;
    return pap_first_stage(model, &candidates->basis, &cleared.residuals, 1, residuals, fit, err);
}

static pap_status refuse_none_selected(const pap_regression *model, const pap_sup_score *test,
                                       pap_error *err)
{
    pap_buffer set = {0};
    for (size_t i = 0; i < test->count; i++)
        pap_buffer_item(&set, " and ", "[%.4g, %.4g]", test->set[i].low, test->set[i].high);
    pap_error_set(err,
                  "no instrument was selected: none predicts \"%s\" well enough, so there is no "
                  "estimate. The 95%% sup-score set, which allows for weak instruments, is %s. To "
                  "report that set, add \"inference\": \"sup_score\"",
                  model->exposure_name, test->count ? pap_buffer_text(&set) : "empty");
    pap_buffer_free(&set);
    return PAP_EINPUT;
}

static size_t strongest(const pap_moments *moments, size_t count)
{
    size_t best = 0;
    double most = 0;
    for (size_t k = 0; k < count; k++)
        if (moments[k].b * moments[k].b > most * moments[k].bb) {
            most = moments[k].b * moments[k].b / moments[k].bb;
            best = k;
        }
    return best;
}

/* The test has no standard error. Its p is two-sided, which is conservative for one side. */
static void infer_by_sup_score(const pap_regression *model, const pap_sup_score *test, pap_fit *fit)
{
    const pap_alternative alternative = model->job->hypothesis->alternative;
    const bool contrary =
        alternative != PAP_TWO_SIDED && (alternative == PAP_LESS) != (fit->estimate < 0);
    fit->p = contrary ? 1 : test->p;
    fit->se = fit->df = NAN;
    if (test->count) {
        fit->ci[0] = test->set[0].low;
        fit->ci[1] = test->set[test->count - 1].high;
    }
}

static pap_status lasso_iv(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const pap_features instruments = pap_regression_instruments(model);
    const bool selects = pap_json_flag(model->options, "select_instruments");
    const bool robust = pap_json_is(model->options, "inference", "sup_score");
    pap_partial *partial = PAP_NEW(&model->arena, pap_partial, 1);
    pap_moments *moments = PAP_NEW(&model->arena, pap_moments, instruments.term_count);
    if (pap_partial_out(model, &instruments, partial, err) != PAP_OK)
        return PAP_EINPUT;
    const size_t first = partial->candidates.covariates, end = partial->candidates.count;
    pap_residuals residuals = {.outcome = partial->outcome.residuals};
    pap_sup_score test;
    if ((selects ? select_instruments(partial, &residuals, fit, err)
                 : use_instruments(partial, first, end - first, &residuals, fit, err)) != PAP_OK ||
        test_sup_score(partial, moments, &test, err) != PAP_OK)
        return PAP_EINPUT;
    if (!residuals.instrument) {
        if (!robust)
            return refuse_none_selected(model, &test, err);
        pap_regression_warn(fit,
                            "No instrument was selected, so the estimate uses the strongest one. "
                            "Rely on the sup-score set.");
        if (use_instruments(partial, first + strongest(moments, end - first), 1, &residuals, fit,
                            err) != PAP_OK)
            return PAP_EINPUT;
    }
    pap_partial_report(partial, &partial->candidates.basis, &residuals, 1, fit);
    if (selects)
        json_object_set_new(
            fit->details, "selected_instruments",
            pap_candidates_names(&partial->candidates, partial->selected, first, end));
    json_object_set_new(fit->details, "sup_score_set", pap_sup_score_json(&test));
    if (!test.count)
        pap_regression_warn(fit,
                            "The sup-score test rejects every effect: the instruments disagree, so "
                            "some may be invalid.");
    if (robust)
        infer_by_sup_score(model, &test, fit);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_CONTRAST, lasso_iv, fit, err);
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    json_t *options = hypothesis->model->options;
    if (pap_resolve_instruments(hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (!json_object_get(options, "select_instruments"))
        json_object_set_new(
            options, "select_instruments",
            json_boolean(json_array_size(json_object_get(options, "instruments")) > 1));
    return pap_resolve_lasso(plan, hypothesis, path, err);
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    pap_promise_instruments(plan, hypothesis, out);
    pap_promise_assume(out, PAP_ASSUME_SPARSE_INSTRUMENTS);
}

static const pap_option options[] = {
    PAP_INSTRUMENT_OPTIONS,
    {"select_instruments", PAP_OPTION_FLAG,
     .help = "Whether the lasso chooses among the instruments; by default, if there are several"},
    {"select_controls", PAP_OPTION_FLAG, .fallback = "true",
     .help = "Whether it chooses among the covariates; otherwise all are kept"},
    PAP_INFERENCE_OPTION("; sup_score allows for weak instruments", "t", "sup_score"),
    PAP_LASSO_OPTIONS,
    {0}};

const pap_method pap_method_lasso_iv = {
    .name = "lasso_iv",
    .help = "Instrumental variables, with a lasso selecting controls, instruments or both",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_selected, &pap_output_first_stage, &pap_output_sup_score),
    .numeric_treatment = true,
    .resolve = resolve,
    .promise = promise,
    .estimate = estimate};
