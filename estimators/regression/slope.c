#include "estimators/regression/slope.h"

#include "estimators/regression/vector.h"

double *pap_outcome_residuals(pap_regression *model, const pap_basis *basis)
{
    double *y = pap_basis_take(&model->arena, basis, model->view.y);
    pap_basis_residual(basis, y, 1e-22);
    return y;
}

pap_piece pap_slope(pap_regression *model, const pap_basis *basis, const pap_residuals *residuals,
                    pap_fit *fit)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = basis->n;
    const double *instrument = residuals->instrument;
    pap_piece piece = {*basis, pap_basis_copy(&model->arena, basis, instrument),
                       pap_basis_copy(&model->arena, basis, residuals->outcome)};
    ops->shift_scale(piece.influence, 0, 1 / ops->dot(instrument, residuals->exposure, n), n);
    fit->estimate = ops->dot(piece.influence, residuals->outcome, n);
    ops->add_scaled(piece.residuals, -fit->estimate, residuals->exposure, n);
    pap_basis_push(&model->arena, &piece.basis, pap_basis_copy(&model->arena, basis, instrument),
                   ops->dot(instrument, instrument, n));
    return piece;
}

void pap_slope_report(pap_regression *model, const pap_piece *piece, pap_fit *fit)
{
    double *scores = model->job->wants_scores ? pap_regression_scores(model, NULL) : NULL;
    pap_regression_report(model, pap_regression_sandwich(model, piece, 1, scores), scores, fit);
}

/* The effective F of Montiel Olea and Pflueger (2013): with one instrument, the robust F. */
static void report_strength(pap_regression *model, pap_piece *stage, size_t first, double explained,
                            pap_fit *fit)
{
    const pap_sandwich_kind kind = model->layout->clustered ? PAP_CR1 : PAP_HC1;
    double noise = 0;
    for (size_t k = first; k < stage->basis.rank; k++) {
        stage->influence = stage->basis.columns[k];
        noise += pap_sandwich(stage, 1, model->layout, kind, NULL).variance;
    }
    if (!(noise > 1e-20 * explained)) /* as when everyone complies */
        return;
    json_object_set_new(fit->details, "first_stage_f", pap_json_number(explained / noise));
    if (explained < 10 * noise)
        pap_regression_warn(fit,
                            "The instruments are weak (first-stage F below 10), so the estimate is "
                            "biased and its usual interval too narrow.");
}

pap_status pap_first_stage(pap_regression *model, const pap_basis *basis,
                           double *const *instruments, size_t count, pap_residuals *residuals,
                           pap_fit *fit, pap_error *err)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = basis->n;
    pap_piece stage = {*basis, NULL, pap_basis_copy(&model->arena, basis, residuals->exposure)};
    pap_basis_span(&model->arena, &stage.basis, instruments, count,
                   pap_regression_pool(model, count));
    if (stage.basis.rank == basis->rank)
        return pap_fail(err, PAP_EINPUT,
                        "no instrument varies once the controls, blocks and fixed effects are "
                        "held fixed. Remove the control that restates it, or name another");
    double *fitted = PAP_NEW(&model->arena, double, n), explained = 0;
    for (size_t k = basis->rank; k < stage.basis.rank; k++) {
        const double slope = ops->dot(stage.basis.columns[k], residuals->exposure, n);
        ops->add_scaled(fitted, slope, stage.basis.columns[k], n);
        explained += slope * slope;
    }
    if (!(explained > 1e-20 * ops->dot(residuals->exposure, residuals->exposure, n)))
        return pap_fail(err, PAP_EINPUT,
                        "the instruments do not move \"%s\" at all, so its effect cannot be "
                        "estimated. Check both columns",
                        model->exposure_name);
    if (stage.basis.groups_used + stage.basis.rank >= n)
        return pap_fail(err, PAP_EINPUT,
                        "there are as many instruments and controls as rows (%zu), so they "
                        "instrument nothing. Use fewer, or let lasso_iv select them",
                        n);
    ops->add_scaled(stage.residuals, -1, fitted, n);
    report_strength(model, &stage, basis->rank, explained, fit);
    residuals->instrument = fitted;
    return PAP_OK;
}
