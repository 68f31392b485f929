#include "estimators/models/linear/guard.h"

#include "estimators/models/formula/groups.h"
#include "estimators/regression/anderson_rubin.h"
#include "estimators/regression/correction.h"
#include "estimators/regression/vector.h"

/* A new vector: the one instrumented column. */
static double *exposure_of(pap_arena *arena, const pap_model_fit *fit)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    double *exposure = PAP_NEW(arena, double, fit->sample->n + 1);
    pap_linear_column(&design->basis, fit->sample, &design->matrix.columns[fit->count - 1],
                      exposure);
    return exposure;
}

double pap_linear_strength(const pap_model_fit *fit)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    if (design->instrumented != 1)
        return NAN;
    pap_arena arena = {0};
    pap_errors errors = design->errors;
    errors.kind = errors.kind == PAP_CR2                     ? PAP_CR1
                  : pap_sandwich_needs_leverage(errors.kind) ? PAP_HC1
                                                             : errors.kind;
    const double *exposure = exposure_of(&arena, fit);
    double explained = 0, noise = 0, variance;
    for (size_t k = design->first_instrument; k < design->stage.rank; k++) {
        const pap_piece piece = {design->stage, design->stage.columns[k],
                                 design->stage_residuals[0]};
        const double slope = pap_vectors()->dot(piece.influence, exposure, fit->sample->n);
        pap_sandwich_covariance(&piece, 1, 1, &errors, &variance);
        explained += slope * slope;
        noise += variance;
    }
    pap_arena_free(&arena);
    return noise > 1e-20 * explained ? explained / noise : INFINITY;
}

static bool has_leverage(const pap_basis *basis)
{
    return !basis->crossed || basis->crossed->inverse;
}

/* For a term that is the one instrumented column's coefficient. */
static pap_instrument_test test_instruments(pap_arena *arena, const pap_model_fit *fit,
                                            const pap_layout *layout, double null)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    const double strength = pap_linear_strength(fit);
    const bool several = design->stage.rank > design->first_instrument + 1;
    if (several && strength > PAP_STRONG_F)
        return (pap_instrument_test){0};
    pap_basis controls = design->stage;
    controls.rank = design->first_instrument;
    double *net = pap_basis_take(arena, &controls, fit->sample->y);
    pap_vectors()->add_scaled(net, -null, exposure_of(arena, fit), fit->sample->n);
    pap_basis_residual(&controls, net, 1e-22);
    return (pap_instrument_test){pap_anderson_rubin(&design->stage, design->first_instrument, net,
                                                    layout, design->errors.pool),
                                 strength < PAP_WEAK_F};
}

static bool is_instrumented_alone(const pap_model_fit *fit, const pap_term_estimate *estimate)
{
    bool alone = estimate->values[0] == fit->coefficients[fit->count - 1].estimate;
    for (size_t j = 0; j < fit->count; j++)
        alone = alone && estimate->gradients[j] == (j == fit->count - 1);
    return alone;
}

void pap_piece_guard(const pap_piece *piece, double excess, pap_term_guard *out)
{
    const pap_basis *basis = &piece->basis;
    const double shift = excess / pap_vectors()->dot(piece->influence, piece->influence, basis->n);
    for (size_t i = 0; out->residuals && i < basis->n; i++)
        out->residuals[i] = piece->residuals[i] + shift * piece->influence[i];
    for (size_t i = 0; out->residuals && basis->root && i < basis->n; i++)
        out->residuals[i] /= basis->root[i];
    for (size_t i = 0; out->loadings && i < basis->n; i++)
        out->loadings[i] = piece->influence[i] / pap_basis_root(basis, i);
}

void pap_linear_guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                      const pap_guard_test *test, pap_term_guard *out)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    const pap_basis *basis = &design->basis;
    pap_arena arena = {0};
    const pap_piece piece = pap_linear_piece(&arena, fit, estimate->gradients);
    const pap_layout layout = pap_model_sample_layout(&arena, fit->sample);
    if (has_leverage(basis))
        out->correction = pap_sandwich_correction(
            &piece, 1, &layout, design->errors.kind,
            (pap_spread){estimate->covariance[0], estimate->df}, design->errors.pool);
    if (design->instrumented == 1 && has_leverage(basis) && is_instrumented_alone(fit, estimate))
        out->instruments = test_instruments(&arena, fit, &layout, test->null);
    if (design->instrumented)
        out->residuals = NULL;
    pap_piece_guard(&piece, estimate->values[0] - test->null, out);
    pap_arena_free(&arena);
}
