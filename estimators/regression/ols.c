#include "estimators/regression/ols.h"

#include "estimators/redraw/draws.h"
#include "estimators/regression/slope.h"
#include "estimators/regression/vector.h"

typedef struct {
    const pap_basis *basis;
    double direction;
} partialled;

static bool redrawn(const pap_regression *model, const void *context, const pap_view *view,
                    pap_kept_room *kept, double *factors)
{
    (void)model, (void)kept;
    const partialled *fixed = context;
    const pap_basis *basis = fixed->basis;
    pap_arena arena = {0};
    double *d = pap_basis_take(&arena, basis, view->d);
    const double squares = pap_basis_residual(basis, d, PAP_COLLINEAR);
    const double scale = fixed->direction / squares;
    for (size_t i = 0; i < basis->n; i++)
        factors[basis->rows[i]] += scale * d[i] * pap_basis_root(basis, i);
    pap_arena_free(&arena);
    return squares > 0;
}

void pap_ols_randomization(const pap_regression *model, const pap_basis *basis, double direction)
{
    pap_randomization_test(model, redrawn, &(partialled){basis, direction});
}

pap_status pap_ols(pap_regression *model, const pap_controls *controls, pap_fit *fit,
                   pap_error *err)
{
    const pap_basis basis = pap_controls_basis(model, controls);
    double *d;
    if (pap_controls_exposure(model, controls, &basis, &d, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_residuals residuals = {pap_outcome_residuals(model, &basis), d, d};
    const pap_piece piece = pap_slope(model, &basis, &residuals, fit);
    pap_slope_report(model, &piece, fit);
    pap_slope_guard(model, &basis, &residuals, fit);
    pap_ols_randomization(model, &basis, 1);
    return PAP_OK;
}

void pap_ols_check_shares(pap_regression *model, pap_fit *fit)
{
    const size_t blocks = model->layout->blocks;
    if (blocks == 1 || model->job->frame->plan->design.type != PAP_COMPLETE)
        return;
    const pap_redraw counts = pap_redraw_build(&model->arena, model->layout, model->view.d, NAN);
    double below = 0, above = 1; /* the shares that could have been rounded to every count */
    for (size_t j = 0; j < blocks; j++) {
        const double size = counts.starts[j + 1] - counts.starts[j], treated = counts.treated[j];
        if (treated > 0 && treated < size) {
            below = fmax(below, (treated - 1) / size);
            above = fmin(above, (treated + 1) / size);
        }
    }
    if (below >= above)
        pap_promise_assume(&fit->promise, PAP_ASSUME_SAME_EFFECT_IN_BLOCKS);
}

pap_status pap_resolve_regression(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                  const char *path, pap_error *err)
{
    if (pap_resolve_columns(plan, hypothesis, path, err) != PAP_OK ||
        pap_resolve_se(plan, hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_resolve_inference(plan, hypothesis, path, err);
}

void pap_promise_regression(const pap_plan *plan, const pap_hypothesis *hypothesis,
                            pap_promise *promise)
{
    (void)hypothesis;
    if (plan->design.type == PAP_OBSERVATIONAL)
        pap_promise_assume(promise, PAP_ASSUME_LINEAR_CONTROLS);
    else
        pap_promise_assume(promise, PAP_ASSUME_FITTED_IN_SAMPLE);
}
