#include "estimators/sparse/partial.h"

#include <string.h>

#include "estimators/numeric/gram.h"
#include "estimators/regression/ols.h"

pap_status pap_partial_fit(pap_partial *partial, size_t width, const double *y, const char *name,
                           pap_post_lasso *out, pap_error *err)
{
    if (pap_post_lasso_fit(&partial->candidates, width, y, name, out, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t j = 0; j < width; j++)
        partial->selected[j] = partial->selected[j] || out->chosen[j];
    return PAP_OK;
}

typedef struct {
    const pap_candidates *candidates;
    const double *last; /* the column after the covariates */
    size_t step;
} spaced_rows;

static void fill_spaced(const void *context, size_t column, size_t first, size_t rows, double *out,
                        size_t stride)
{
    const spaced_rows *spaced = context;
    const double *x = column < spaced->candidates->covariates ? spaced->candidates->columns[column]
                                                              : spaced->last;
    for (size_t i = 0; i < rows; i++)
        out[i * stride] = x[(first + i) * spaced->step];
}

/* Whether least squares on all the covariates fits `d` exactly in `rows` evenly spaced rows. */
static bool fits_exactly(const pap_candidates *candidates, const double *d, size_t rows)
{
    const size_t count = candidates->covariates + 1, cells = count * count;
    const spaced_rows spaced = {candidates, d, candidates->basis.n / rows};
    pap_arena arena = {0};
    double *gram = PAP_NEW(&arena, double, cells);
    pap_gram_of(&(pap_gram_source){count, rows, fill_spaced, &spaced}, candidates->model->pool,
                gram);
    const pap_factor factor = pap_factor_gram(&arena, gram, count, count, NULL);
    const bool exact = !factor.rank || factor.kept[factor.rank - 1] != count - 1;
    pap_arena_free(&arena);
    return exact;
}

/* A lasso can overlook controls that determine `d` only together, as a total and its other parts
 * do. If they do, they do so in any few rows, which is a cheap first test. */
static bool is_determined(const pap_candidates *candidates, const double *d)
{
    enum { SPARE_ROWS = 10 };
    const pap_basis *basis = &candidates->basis;
    const size_t few = candidates->covariates + SPARE_ROWS;
    return candidates->covariates <= PAP_FEW_CANDIDATES &&
           few + pap_basis_size(basis) <= basis->n && fits_exactly(candidates, d, few) &&
           fits_exactly(candidates, d, basis->n);
}

pap_status pap_partial_out(pap_regression *model, const pap_features *instruments, pap_partial *out,
                           pap_error *err)
{
    pap_candidates *candidates = &out->candidates;
    if (pap_candidates_take(model, instruments, candidates, err) != PAP_OK ||
        pap_controls_exposure(model, &candidates->kept, &candidates->basis, &out->d, err) != PAP_OK)
        return PAP_EINPUT;
    out->y = pap_outcome_residuals(model, &candidates->basis);
    out->selected = PAP_NEW(&model->arena, bool, candidates->count);
    if (pap_partial_fit(out, candidates->covariates, out->d, model->exposure_name, &out->exposure,
                        err) != PAP_OK)
        return PAP_EINPUT;
    if (!out->exposure.perfect && is_determined(candidates, out->d)) {
        memset(out->exposure.chosen, true, candidates->covariates * sizeof(bool));
        out->exposure.perfect = true;
    }
    if (out->exposure.perfect) {
        const pap_controls controls = pap_candidates_controls(candidates, out->exposure.chosen);
        return pap_controls_blame(model, &controls, model->exposure, model->exposure_name, err);
    }
    return pap_partial_fit(out, candidates->covariates, out->y,
                           model->job->hypothesis->model->outcome, &out->outcome, err);
}

void pap_partial_report(const pap_partial *partial, const pap_basis *basis,
                        const pap_residuals *residuals, double spared, pap_fit *fit)
{
    const pap_candidates *candidates = &partial->candidates;
    pap_regression *model = candidates->model;
    const pap_piece piece = pap_slope(model, basis, residuals, fit);
    double *scores = pap_regression_scores(model, NULL);
    pap_piece_scores(&piece, model->layout, scores);
    pap_spread spread;
    if (model->layout->clustered) {
        spread = pap_sandwich(&piece, 1, model->layout, PAP_CR2, model->pool);
    } else {
        const double n = (double)basis->n, left = n - (double)pap_basis_size(basis);
        spread = pap_sandwich_of_scores(model->layout, scores, candidates->clusters);
        spread.variance *= left > 1 ? (n - spared) / left : NAN;
    }
    pap_regression_report(model, spread, scores, fit);
    pap_regression_correct(model, &piece, 1, model->layout->clustered ? PAP_CR2 : PAP_HC1, spread,
                           fit);
    pap_slope_guard(model, basis, residuals, fit);
    pap_ols_check_shares(model, fit);
    json_object_set_new(
        fit->details, "selected",
        pap_candidates_names(candidates, partial->selected, 0, candidates->covariates));
}

pap_status pap_resolve_lasso(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             const char *path, pap_error *err)
{
    const json_t *keep = json_object_get(hypothesis->model->options, "keep");
    if (pap_resolve_columns(plan, hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_estimator_is_in_logs(hypothesis->model->options) &&
        !pap_json_is(hypothesis->model->options, "penalty", "plugin"))
        return pap_fail(err, PAP_EINPUT,
                        "%s.penalty: this family has only the plugin penalty. Remove this key",
                        path);
    for (size_t i = 0; i < json_array_size(keep); i++) {
        const char *name = json_string_value(json_array_get(keep, i));
        if (!pap_names_has(&hypothesis->model->covariates, name))
            return pap_fail(err, PAP_EINPUT,
                            "%s.keep: \"%s\" is not one of the hypothesis's covariates. List it "
                            "there too",
                            path, name);
    }
    return PAP_OK;
}

void pap_promise_lasso(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *promise)
{
    (void)hypothesis;
    if (plan->design.type == PAP_OBSERVATIONAL)
        pap_promise_assume(promise, PAP_ASSUME_SPARSE_CONTROLS);
    else
        pap_promise_assume(promise, PAP_ASSUME_SELECTED_IN_SAMPLE);
}
