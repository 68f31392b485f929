#include "estimators/regression/slope.h"

#include "estimators/regression/anderson_rubin.h"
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

/* The outcome's residuals, less the null's effect. */
static double *under_null(pap_regression *model, const pap_basis *basis,
                          const pap_residuals *residuals)
{
    double *net = pap_basis_copy(&model->arena, basis, residuals->outcome);
    pap_vectors()->add_scaled(net, -model->job->hypothesis->null, residuals->exposure, basis->n);
    return net;
}

double pap_slope_direction(pap_regression *model, const pap_basis *basis, const double *exposure)
{
    if (model->exposure == model->view.d)
        return 1;
    double *assigned = pap_basis_take(&model->arena, basis, model->view.d);
    pap_basis_absorb(basis, assigned, NULL);
    return pap_vectors()->dot(assigned, exposure, basis->n) < 0 ? -1 : 1;
}

void pap_slope_guard(pap_regression *model, const pap_basis *basis, const pap_residuals *residuals,
                     pap_fit *fit)
{
    const pap_job *job = model->job;
    if (!pap_job_is_redrawn(job) || (json_object_get(model->options, "instruments") &&
                                     !pap_instrument_is_treatment(job->hypothesis)))
        return;
    const double direction = pap_slope_direction(model, basis, residuals->exposure);
    const bool plain = direction == 1 && job->hypothesis->null == 0 && !basis->root;
    double *net = plain ? NULL : under_null(model, basis, residuals);
    for (size_t i = 0; net && i < basis->n; i++)
        net[i] *= direction / pap_basis_root(basis, i);
    pap_job_guard(job, model->weights, basis->rows, basis->n, net ? net : residuals->outcome, fit);
}

void pap_slope_report(pap_regression *model, const pap_piece *piece, pap_fit *fit)
{
    double *scores = model->job->wants_scores ? pap_regression_scores(model, NULL) : NULL;
    pap_regression_report(model, pap_regression_sandwich(model, piece, 1, scores, fit), scores,
                          fit);
}

/* The effective F of Montiel Olea and Pflueger (2013): with one instrument, the robust F. */
static double report_strength(pap_regression *model, pap_piece *stage, size_t first,
                              double explained, pap_fit *fit)
{
    const pap_sandwich_kind kind = model->layout->clustered ? PAP_CR1 : PAP_HC1;
    double noise = 0;
    for (size_t k = first; k < stage->basis.rank; k++) {
        stage->influence = stage->basis.columns[k];
        noise += pap_sandwich(stage, 1, model->layout, kind, NULL).variance;
    }
    if (!(noise > 1e-20 * explained)) /* as when everyone complies */
        return INFINITY;
    json_object_set_new(fit->details, "first_stage_f", pap_json_number(explained / noise));
    if (explained < PAP_WEAK_F * noise)
        pap_regression_warn(fit, PAP_WEAK_INSTRUMENTS);
    return explained / noise;
}

/* Several instruments that are strong are spared the test, which spends a degree of freedom on
 * each, and would cost them power for nothing. */
static void test_instruments(pap_regression *model, const pap_basis *stage, size_t first,
                             double strength, const pap_residuals *residuals, pap_fit *fit)
{
    if (!pap_job_is_guarded(model->job) || (stage->rank > first + 1 && strength > PAP_STRONG_F))
        return;
    fit->instruments =
        (pap_instrument_test){pap_anderson_rubin(stage, first, under_null(model, stage, residuals),
                                                 model->layout, model->pool),
                              strength < PAP_WEAK_F};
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
    if (pap_basis_size(&stage.basis) >= n)
        return pap_fail(err, PAP_EINPUT,
                        "there are as many instruments and controls as rows (%zu), so they "
                        "instrument nothing. Use fewer, or let lasso_iv select them",
                        n);
    ops->add_scaled(stage.residuals, -1, fitted, n);
    const double strength = report_strength(model, &stage, basis->rank, explained, fit);
    test_instruments(model, &stage.basis, basis->rank, strength, residuals, fit);
    residuals->instrument = fitted;
    return PAP_OK;
}
