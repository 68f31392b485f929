#include "estimators/models/linear/least_squares.h"

#include <string.h>

#include "estimators/regression/vector.h"

static void find_coefficients(pap_model_fit *fit, const pap_linear_design *design, const double *y,
                              double *residuals)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_basis *basis = &design->basis;
    const double *const *columns = (const double *const *)basis->columns;
    const size_t count = design->matrix.count;
    double *along = PAP_NEW(&fit->arena, double, basis->rank + count),
           *slopes = along + basis->rank;
    double intercept =
        (basis->root ? ops->dot(residuals, basis->root, basis->n) : ops->sum(y, basis->n)) /
        design->mass;
    pap_basis_absorb(basis, residuals, NULL);
    if (basis->rank) {
        ops->cross(columns, basis->rank, (const double *[]){residuals}, 1, basis->n, &along);
        ops->subtract(&residuals, 1, columns, basis->rank, basis->n, (const double *[]){along});
    }
    for (size_t k = 0; k < basis->rank; k++)
        ops->add_scaled(slopes, along[k], design->map[k], count);
    for (size_t j = 0; j < count; j++) {
        fit->coefficients[j].cause = design->causes[j];
        fit->coefficients[j].estimate = design->causes[j] ? NAN : slopes[j];
        intercept -= slopes[j] * design->means[j];
    }
    if (design->matrix.intercept)
        fit->coefficients[0].estimate = intercept;
    for (size_t k = 0; k < design->instrumented; k++)
        ops->add_scaled(residuals, -slopes[count - design->instrumented + k],
                        design->stage_residuals[k], basis->n);
}

pap_status pap_linear_estimate(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    (void)err;
    const pap_linear_design *design = job->prepared;
    const pap_basis *basis = &design->basis;
    const double *y = job->sample->y;
    if ((fit->cause = design->cause))
        return PAP_OK;
    pap_linear_fit *own = PAP_NEW(&fit->arena, pap_linear_fit, 1);
    *own = (pap_linear_fit){design, pap_basis_take(&fit->arena, basis, y), false};
    const double size = pap_vectors()->dot(own->residuals, own->residuals, basis->n);
    fit->state = own;
    fit->ancillary = job->model->formula->effect_count > 0;
    pap_fit_add_matrix(fit, &design->matrix);
    find_coefficients(fit, design, y, own->residuals);
    /* The ratio of estimate to error would then be a ratio of roundings. */
    own->exact = pap_vectors()->dot(own->residuals, own->residuals, basis->n) <= 1e-26 * size &&
                 isfinite(size);
    if (own->exact)
        json_object_set_new(fit->details, "reason",
                            json_string("the outcome has one value, or the regressors and effects "
                                        "determine it, so nothing can be tested"));
    if (job->model->is_averaged) {
        double *fitted = PAP_NEW(&fit->arena, double, basis->n);
        for (size_t i = 0; i < basis->n; i++)
            fitted[i] = y[i] - own->residuals[i] / pap_basis_root(basis, i);
        fit->predictor = fitted;
    }
    return PAP_OK;
}

/* The intercept is the outcome's mean, less the columns' means times their slopes. */
static void factors_of(const pap_model_fit *fit, const double *gradient, double *factors)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    const pap_basis *basis = &design->basis;
    const double on_intercept = design->matrix.intercept ? gradient[0] : 0;
    const double on_mean = (fit->ancillary ? gradient[fit->count] : on_intercept) / design->mass;
    pap_arena arena = {0};
    double *along = PAP_NEW(&arena, double, basis->rank);
    for (size_t i = 0; i < basis->n; i++)
        factors[i] = on_mean * pap_basis_root(basis, i);
    for (size_t k = 0; k < basis->rank; k++)
        for (size_t j = 0; j < fit->count; j++)
            along[k] -= design->map[k][j] * (gradient[j] - on_intercept * design->means[j]);
    if (basis->rank)
        pap_vectors()->subtract(&factors, 1, (const double *const *)basis->columns, basis->rank,
                                basis->n, (const double *[]){along});
    pap_arena_free(&arena);
}

pap_piece pap_linear_piece(pap_arena *arena, const pap_model_fit *fit, const double *gradient)
{
    const pap_linear_fit *own = fit->state;
    const pap_piece piece = {own->design->basis, PAP_NEW(arena, double, fit->sample->n + 1),
                             own->residuals};
    factors_of(fit, gradient, piece.influence);
    return piece;
}

void pap_linear_influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    const pap_linear_fit *own = fit->state;
    factors_of(fit, gradient, by_row);
    pap_vectors()->multiply(by_row, by_row, own->residuals, fit->sample->n);
}

/* The weighted sum of squares of a vector of the basis about its mean. */
static double spread(const pap_linear_design *design, double *x)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_basis *basis = &design->basis;
    if (basis->root)
        ops->add_scaled(x, -ops->dot(x, basis->root, basis->n) / design->mass, basis->root,
                        basis->n);
    else
        ops->shift_scale(x, ops->sum(x, basis->n) / design->mass, 1, basis->n);
    return ops->dot(x, x, basis->n);
}

double pap_linear_beta(const pap_model_fit *fit, const pap_term_estimate *estimate)
{
    const pap_linear_design *design = ((const pap_linear_fit *)fit->state)->design;
    size_t slope = 0, used = 0;
    for (size_t j = 0; j < fit->count; j++)
        if (estimate->gradients[j] != 0) {
            slope = j;
            used++;
        }
    if (used != 1 || estimate->values[0] != fit->coefficients[slope].estimate || !design->centred ||
        !design->matrix.columns[slope].coding_count)
        return NAN;
    pap_arena arena = {0};
    double *x = pap_basis_take(&arena, &design->basis, fit->sample->y);
    const double outcome = spread(design, x);
    pap_linear_column(&design->basis, fit->sample, &design->matrix.columns[slope], x);
    const double beta = estimate->values[0] * sqrt(spread(design, x) / outcome);
    pap_arena_free(&arena);
    return beta;
}

void pap_estimate_by_sandwich(const pap_piece *pieces, const pap_errors *errors,
                              pap_term_estimate *estimate)
{
    const size_t q = estimate->q;
    estimate->df = pap_sandwich_covariance(pieces, 1, q, errors, estimate->covariance);
    if (errors->kind == PAP_CR2 && q > 1) { /* Hotelling's T^2 */
        estimate->f_scale = (estimate->df - (double)q + 1) / estimate->df;
        estimate->df -= (double)q - 1;
    }
}

void pap_linear_covariance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const pap_linear_fit *own = fit->state;
    const size_t q = estimate->q;
    pap_arena arena = {0};
    pap_piece *pieces = PAP_NEW(&arena, pap_piece, q);
    for (size_t s = 0; s < q; s++)
        pieces[s] =
            pap_linear_piece(&arena, fit, estimate->gradients + s * pap_fit_parameters(fit));
    pap_estimate_by_sandwich(pieces, &own->design->errors, estimate);
    for (size_t at = 0; own->exact && at < q * q; at++)
        estimate->covariance[at] = NAN;
    pap_arena_free(&arena);
}

void pap_linear_absorbed_gradient(const pap_model_fit *fit, const double *slopes, double *gradient)
{
    const pap_linear_fit *own = fit->state;
    if (!fit->ancillary)
        return;
    gradient[fit->count] = pap_vectors()->sum(slopes, fit->sample->n);
    for (size_t j = 0; j < fit->count; j++)
        if (!fit->coefficients[j].cause)
            gradient[j] -= gradient[fit->count] * own->design->means[j];
}
