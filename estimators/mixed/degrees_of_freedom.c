#include "estimators/mixed/reml.h"

#include <math.h>

#include "estimators/numeric/least_squares.h"

/* Satterthwaite's: twice the square of the variance, over the variance of its estimate. For one
 * contrast, Kenward and Roger's comes to the same. */
double pap_reml_df(const pap_reml_fit *fit, const double *gradient)
{
    pap_arena arena = {0};
    double *slopes = PAP_NEW(&arena, double, fit->uncertainty.rows);
    for (size_t a = 0; a < fit->uncertainty.rows; a++)
        slopes[a] = pap_dense_between(gradient, fit->slopes[a], gradient);
    const double variance = pap_dense_between(gradient, fit->plain, gradient);
    const double df = 2 * variance * variance / pap_dense_between(slopes, fit->uncertainty, slopes);
    pap_arena_free(&arena);
    return df;
}

/* Fai and Cornelius (1996): F has the mean of the squares of q independent t. */
static pap_joint_reference fai_cornelius(pap_arena *arena, const pap_reml_fit *fit,
                                         pap_dense gradients, pap_dense covariance)
{
    const size_t q = gradients.rows;
    const pap_dense axes = pap_dense_eigen(arena, covariance, PAP_NEW(arena, double, q));
    const pap_dense contrasts = pap_dense_times(arena, axes, gradients);
    double mean = 0, least = INFINITY, most = 0;
    for (size_t i = 0; i < q; i++) {
        const double df = pap_reml_df(fit, pap_dense_row(contrasts, i));
        mean += df / (df - 2);
        least = fmin(least, df);
        most = fmax(most, df);
    }
    const double df = most - least < 1e-6 ? least : least <= 2 ? 2 : 2 * mean / (mean - (double)q);
    return (pap_joint_reference){df, 1};
}

/* Kenward and Roger (1997), section 4, in their letters. */
static pap_joint_reference kenward_roger(pap_arena *arena, const pap_reml_fit *fit,
                                         pap_dense gradients, pap_dense covariance)
{
    const size_t count = fit->uncertainty.rows;
    const pap_dense whitener = pap_dense_invert(arena, covariance, PAP_COLLINEAR).whitener;
    const pap_dense white = pap_dense_transpose(arena, pap_dense_times(arena, whitener, gradients));
    const pap_dense identity = pap_dense_identity(arena, white.columns);
    pap_dense *slopes = PAP_NEW(arena, pap_dense, count);
    double *traces = PAP_NEW(arena, double, count), a2 = 0;
    for (size_t a = 0; a < count; a++) {
        slopes[a] = pap_dense_form(arena, white, fit->slopes[a], white);
        traces[a] = pap_dense_inner(slopes[a], identity);
        for (size_t b = 0; b <= a; b++)
            a2 += (a == b ? 1 : 2) * pap_dense_row(fit->uncertainty, a)[b] *
                  pap_dense_inner(slopes[a], slopes[b]);
    }
    const double q = (double)white.columns;
    const double a1 = pap_dense_between(traces, fit->uncertainty, traces);
    const double b = (a1 + 6 * a2) / (2 * q), g = ((q + 1) * a1 - (q + 4) * a2) / ((q + 2) * a2);
    const double shared = b / (3 * q + 2 * (1 - g)), inverse_mean = 1 - a2 / q;
    const double ratio = inverse_mean / (1 - (q - g) * shared);
    const double rho = ratio * ratio * (1 + g * shared) / (q * (1 - (q + 2 - g) * shared));
    const double df = 4 + (q + 2) / (q * rho - 1);
    return (pap_joint_reference){df, df * inverse_mean / (df - 2)};
}

pap_joint_reference pap_reml_joint(const pap_reml_fit *fit, pap_dense gradients)
{
    if (gradients.rows == 1)
        return (pap_joint_reference){pap_reml_df(fit, gradients.values), 1};
    pap_arena arena = {0};
    const pap_dense columns = pap_dense_transpose(&arena, gradients);
    const pap_dense covariance = pap_dense_form(&arena, columns, fit->plain, columns);
    const pap_joint_reference out = fit->method == PAP_SATTERTHWAITE
                                        ? fai_cornelius(&arena, fit, gradients, covariance)
                                        : kenward_roger(&arena, fit, gradients, covariance);
    pap_arena_free(&arena);
    return out;
}
