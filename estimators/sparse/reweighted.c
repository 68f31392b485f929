#include "estimators/sparse/reweighted.h"

#include "base/elementary.h"
#include "estimators/regression/vector.h"
#include "estimators/sparse/post_lasso.h"
#include "estimators/sparse/problem.h"
#include "estimators/sparse/square_root.h"

enum { MOST_STEPS = 100, LONGEST_STEP = 4 };

/* Rows whose controls predict them perfectly keep this weight, so that they stay in the basis. */
#define LEAST_WEIGHT 1e-14

void pap_reweighted_update(pap_reweighted *fit)
{
    const pap_sample *sample = &fit->model->sample;
    for (const uint32_t *row = sample->rows; row < sample->rows + sample->count; row++) {
        double slope;
        fit->residuals[*row] = fit->model->view.y[*row] -
                               pap_response_mean(fit->response, fit->predictor[*row], &slope);
        fit->weights[*row] = fmax(slope, LEAST_WEIGHT);
    }
}

pap_status pap_reweighted_start(pap_regression *model, pap_reweighted *out, pap_error *err)
{
    const bool logit = pap_json_is(model->options, "family", "logit");
    const pap_frame *frame = model->job->frame;
    const size_t rows = model->layout->rows;
    double *room = PAP_NEW(&model->arena, double, 3 * rows), mean = 0;
    *out = (pap_reweighted){
        model, logit ? PAP_LOGIT : PAP_POISSON, room, room + rows, room + 2 * rows, 0, false};
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const double y = model->view.y[row];
        if (logit ? y != 0 && y != 1 : y < 0)
            return pap_fail(err, PAP_EINPUT,
                            "\"%s\" is %.15g for the id \"%s\", and the family %s needs %s. Recode "
                            "it, or list that value in data.missing",
                            model->job->hypothesis->model->outcome, y,
                            frame->layout.ids[frame->layout.unit ? frame->layout.unit[row] : row],
                            logit ? "logit" : "poisson", logit ? "0 or 1" : "0 or more");
        mean += y;
    }
    mean /= (double)model->sample.count;
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        const double start = (model->view.y[row] + (mean > 0 && !logit ? mean : 0.5)) / 2;
        out->predictor[row] = pap_log(logit ? start / (1 - start) : start);
    }
    pap_reweighted_update(out);
    return PAP_OK;
}

pap_regression pap_reweighted_model(const pap_reweighted *fit)
{
    pap_regression weighted = *fit->model;
    weighted.weights = fit->weights;
    weighted.arena = (pap_arena){0};
    return weighted;
}

/* A new vector: the working outcome, less `slope` times the exposure, cleared of the basis. */
static double *working_outcome(const pap_reweighted *fit, pap_regression *weighted,
                               const pap_basis *basis, double slope)
{
    double *z = *pap_basis_vectors(&weighted->arena, basis, 1);
    for (size_t i = 0; i < basis->n; i++) {
        const size_t row = pap_basis_row(basis, i);
        z[i] = pap_basis_root(basis, i) *
               (fit->predictor[row] + fit->residuals[row] / fit->weights[row] -
                slope * weighted->exposure[row]);
    }
    pap_basis_residual(basis, z, 0);
    return z;
}

/* Moves to the fit that leaves these residuals of the working outcome. Says whether the gain in
 * likelihood was below `tolerance`, for a unit of weight. */
static bool step_to(pap_reweighted *fit, const pap_basis *basis, const double *left,
                    double tolerance)
{
    double gain = 0, mass = 1;
    for (size_t i = 0; i < basis->n; i++) {
        const size_t row = pap_basis_row(basis, i);
        const double step =
            fit->residuals[row] / fit->weights[row] - left[i] / pap_basis_root(basis, i);
        gain += fit->weights[row] * step * step;
        mass += fit->weights[row];
        fit->predictor[row] += fmax(-LONGEST_STEP, fmin(step, LONGEST_STEP));
    }
    pap_reweighted_update(fit);
    return gain < tolerance * mass;
}

pap_status pap_reweighted_maximise(pap_reweighted *fit, const pap_controls *controls, double null,
                                   pap_error *err)
{
    const pap_vector_ops *ops = pap_vectors();
    pap_status status = PAP_OK;
    bool converged = false, settled = false;
    double spread = 0; /* of the exposure, at the first weights */
    for (int step = 0; status == PAP_OK && !converged && step < MOST_STEPS; step++) {
        pap_regression weighted = pap_reweighted_model(fit);
        const pap_basis basis = pap_controls_basis(&weighted, controls);
        double *z = working_outcome(fit, &weighted, &basis, isnan(null) ? 0 : null), *d = NULL;
        settled = !isnan(null);
        if (isnan(null) &&
            (status = pap_controls_exposure(&weighted, controls, &basis, &d, err)) == PAP_OK) {
            const double squares = ops->dot(d, d, basis.n),
                         slope = ops->dot(d, z, basis.n) / squares;
            spread = step ? spread : sqrt(squares);
            settled = fabs(slope - fit->slope) * spread < 1e-3;
            fit->slope = slope;
            ops->add_scaled(z, -slope, d, basis.n);
        }
        converged = step_to(fit, &basis, z, 1e-13) && step;
        pap_arena_free(&weighted.arena);
    }
    fit->separated = !(converged && settled);
    return status;
}

/* One weighted lasso. It sets the loadings if `lambda` is NaN, and then that too. */
static bool lasso_step(pap_reweighted *fit, const pap_candidates *candidates, double *lambda,
                       double share, double *loadings, bool *chosen)
{
    pap_regression *weighted = candidates->model;
    const pap_basis *basis = &candidates->basis;
    if (isnan(*lambda)) {
        double *scaled = pap_basis_take(&weighted->arena, basis, fit->residuals);
        for (size_t i = 0; i < basis->n; i++)
            scaled[i] /= fit->weights[pap_basis_row(basis, i)];
        pap_score_loadings(candidates, candidates->count, scaled, loadings);
        *lambda =
            share * pap_plugin_threshold(candidates, candidates->count) * sqrt((double)basis->n);
    }
    const double *z = working_outcome(fit, weighted, basis, 0);
    const pap_regressand regressand = pap_regressand_of(candidates, candidates->count, z);
    pap_lasso *lasso = pap_sparse_solver(&regressand);
    const bool solved = pap_lasso_solve(lasso, *lambda, loadings, 1e-11);
    const double *coefficients = pap_lasso_coefficients(lasso);
    double *left = *pap_basis_vectors(&weighted->arena, basis, 1);
    pap_lasso_residuals(&(pap_lasso_data){(const double *const *)candidates->columns,
                                          candidates->count, z, basis->n},
                        coefficients, left);
    for (size_t j = 0; j < candidates->count; j++)
        chosen[j] = coefficients[j] != 0;
    pap_lasso_free(lasso);
    return step_to(fit, basis, left, 1e-10) && solved;
}

pap_status pap_reweighted_select(pap_reweighted *fit, double share, bool *chosen, pap_error *err)
{
    const pap_feature exposure = {.kind = PAP_FEATURE_NUMBER,
                                  .name = fit->model->exposure_name,
                                  .numbers = fit->model->exposure,
                                  .complete = true,
                                  .levels = 1};
    double *loadings = PAP_NEW(&fit->model->arena, double, fit->model->view.features->term_count),
           lambda = NAN;
    pap_status status = PAP_OK;
    bool converged = false;
    for (int step = 0; status == PAP_OK && !converged && step < MOST_STEPS; step++) {
        pap_regression weighted = pap_reweighted_model(fit);
        pap_candidates candidates;
        status = pap_candidates_take_beside(&weighted, &(pap_term){&exposure, 0}, &candidates, err);
        if (status == PAP_OK)
            converged =
                !candidates.count || lasso_step(fit, &candidates, &lambda, share, loadings, chosen);
        pap_arena_free(&weighted.arena);
    }
    if (status != PAP_OK || converged)
        return status;
    return pap_fail(
        err, PAP_EINPUT,
        "the lasso for \"%s\" did not converge. Remove covariates that nearly repeat others",
        fit->model->job->hypothesis->model->outcome);
}
