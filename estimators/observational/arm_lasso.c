#include "estimators/observational/arm_lasso.h"

#include <string.h>

#include "estimators/sparse/problem.h"

static bool solve_at(pap_lasso *lasso, const pap_candidates *candidates, double lambda)
{
    double *loadings = PAP_NEW(&candidates->model->arena, double, candidates->count);
    for (size_t j = 0; j < candidates->count; j++)
        loadings[j] = sqrt(candidates->squares[j] * (double)candidates->basis.n);
    return pap_lasso_solve(lasso, lambda, loadings, 1e-11);
}

static pap_status fit(pap_regression *arm, double lambda, pap_arm_lasso *out, pap_error *err)
{
    pap_candidates candidates;
    if (pap_candidates_take(arm, NULL, &candidates, err) != PAP_OK)
        return PAP_EINPUT;
    double *y = pap_basis_take(&arm->arena, &candidates.basis, arm->view.y);
    if (!candidates.count || pap_basis_absorb(&candidates.basis, y, NULL) == 0)
        return PAP_OK;
    const pap_regressand regressand = pap_regressand_of(&candidates, candidates.count, y);
    pap_lasso *lasso = pap_sparse_solver(&regressand);
    if (isnan(lambda))
        pap_sparse_cross_validate(&regressand, lasso);
    const bool converged = isnan(lambda) || solve_at(lasso, &candidates, lambda);
    for (size_t j = 0; j < candidates.count; j++) {
        out->terms[out->count] = candidates.terms[j];
        out->slopes[out->count] = pap_lasso_coefficients(lasso)[j];
        out->count += out->slopes[out->count] != 0;
    }
    pap_lasso_free(lasso);
    return converged ? PAP_OK
                     : pap_fail(err, PAP_EINPUT,
                                "the lasso did not converge. Use a larger lambda, or leave it to "
                                "cross-validation");
}

pap_status pap_arm_lasso_fit(pap_regression *model, const pap_features *features,
                             const uint32_t *rows, size_t count, double lambda, pap_arm_lasso *out,
                             pap_error *err)
{
    if (isnan(lambda) && pap_clusters_among(model->layout, rows, count) < PAP_PENALTY_FOLDS)
        return pap_fail(err, PAP_EINPUT,
                        "cross-validating the lasso needs %d units or clusters in each arm. Give "
                        "the learner a lambda, or use the learner none",
                        PAP_PENALTY_FOLDS);
    *out = (pap_arm_lasso){.terms = PAP_NEW(&model->arena, pap_term, features->term_count),
                           .slopes = PAP_NEW(&model->arena, double, features->term_count)};
    pap_layout unblocked = *model->layout;
    unblocked.blocks = 1;
    json_t *options = json_pack("{ss}", "penalty", isnan(lambda) ? "cv" : "fixed");
    pap_regression arm = *model;
    arm.arena = (pap_arena){0};
    arm.options = options;
    arm.layout = &unblocked;
    arm.view.features = features;
    arm.sample = (pap_sample){
        .rows = memcpy(PAP_NEW(&arm.arena, uint32_t, count), rows, count * sizeof *rows),
        .count = count};
    const pap_status status = fit(&arm, lambda, out, err);
    pap_arena_free(&arm.arena);
    json_decref(options);
    return status;
}
