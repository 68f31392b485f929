#include "estimators/imputation/pooling.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/elementary.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/student.h"

/* The rows' mean, and their covariance times 1 + 1/m. */
static pap_dense between_imputations(pap_arena *arena, pap_dense values, double *mean)
{
    const double m = (double)values.rows;
    const pap_dense centred = pap_dense_new(arena, values.rows, values.columns);
    for (size_t j = 0; j < values.columns; j++) {
        double shift = 0;
        for (size_t i = 0; i < values.rows; i++)
            shift += (pap_dense_row(values, i)[j] - values.values[j]) / m;
        mean[j] = values.values[j] + shift;
        for (size_t i = 0; i < values.rows; i++)
            pap_dense_row(centred, i)[j] = pap_dense_row(values, i)[j] - mean[j];
    }
    const pap_dense between = pap_dense_cross(arena, centred, centred);
    pap_dense_scale(between, (1 + 1 / m) / (m - 1));
    return between;
}

pap_pooled pap_pool_estimates(pap_arena *arena, pap_dense values, pap_dense within, double df)
{
    const size_t q = values.columns;
    pap_pooled out = {PAP_NEW(arena, double, q), pap_dense_of(arena, within.values, q, q), 0, 0};
    const pap_dense between = between_imputations(arena, values, out.values);
    const double increase =
        pap_dense_inner(between, pap_dense_invert(arena, within, PAP_COLLINEAR).inverse) /
        (double)q;
    pap_dense_scale(out.covariance, 1 + increase);
    out.missing = increase / (1 + increase);
    const double t = (double)(q * (values.rows - 1));
    const double large = q == 1 ? t / (out.missing * out.missing)
                                : 4 + (t - 4) * pap_pow(1 + (1 - 2 / t) / increase, 2);
    const double observed = isinf(df) ? df : df * (df + 1) / (df + 3) * (1 - out.missing);
    out.df = 1 / (1 / large + 1 / observed);

    /* So many make no difference, and where imputations agree they would depend on rounding alone.
     */
    out.df = out.df > 1e7 ? INFINITY : out.df;
    return out;
}

double pap_pool_tails(const double *p, size_t count)
{
    pap_arena arena = {0};
    const pap_dense scores = pap_dense_new(&arena, count, 1);
    for (size_t i = 0; i < count; i++)
        scores.values[i] = pap_normal_score(p[i], PAP_GREATER, 1);
    const pap_pooled pooled =
        pap_pool_estimates(&arena, scores, pap_dense_identity(&arena, 1), INFINITY);
    const double tail =
        pap_student_tail(pooled.values[0] / sqrt(pooled.covariance.values[0]), pooled.df);
    pap_arena_free(&arena);
    return tail;
}

double pap_pool_chi_squares(const double *statistics, size_t count, double df)
{
    pap_arena arena = {0};
    const double m = (double)count;
    const pap_dense roots = pap_dense_new(&arena, count, 1);
    double mean = 0, mean_root;
    for (size_t i = 0; i < count; i++) {
        roots.values[i] = sqrt(statistics[i]);
        mean += statistics[i] / m;
    }
    const double increase = between_imputations(&arena, roots, &mean_root).values[0];
    const double f = fmax(mean / df - increase * (m + 1) / (m - 1), 0) / (1 + increase);
    const double denominator = pap_pow(df, -3 / m) * (m - 1) * pap_pow(1 + 1 / increase, 2);
    pap_arena_free(&arena);
    return denominator > 1e7 ? gsl_cdf_chisq_Q(f * df, df) : gsl_cdf_fdist_Q(f, df, denominator);
}
