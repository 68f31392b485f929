#include "estimators/classical/ranks.h"

#include <gsl/gsl_cdf.h>

#include "estimators/numeric/cells.h"
#include "estimators/numeric/ranking.h"

enum { EXACT_BELOW = 50 };

static pap_test_outcome with_tails(double statistic, double lower, double upper)
{
    return (pap_test_outcome){statistic, NAN, fmin(2 * fmin(lower, upper), 1), lower, upper};
}

/* ways[s] is in proportion to the chance that the statistic is s. */
static pap_test_outcome exact_tails(double statistic, const double *ways, size_t largest)
{
    double lower = 0, upper = 0, all = 0;
    for (size_t s = 0; s <= largest; s++) {
        lower += (double)s <= statistic ? ways[s] : 0;
        upper += (double)s >= statistic ? ways[s] : 0;
        all += ways[s];
    }
    return with_tails(statistic, lower / all, upper / all);
}

static pap_test_outcome normal_tails(double statistic, double mean, double variance)
{
    if (!(variance > 0))
        return pap_test_outcome_none();
    const double error = sqrt(variance);
    return with_tails(statistic, pap_normal_tail((mean - statistic - 0.5) / error),
                      pap_normal_tail((statistic - mean - 0.5) / error));
}

/* The number of orders of m and n rows in which the first outrank the second W times. The top row
 * is either one of the m, which outranks all n, or is not. */
static const double *rank_sum_ways(pap_arena *arena, size_t m, size_t n)
{
    const pap_dense ways = pap_dense_new(arena, m + 1, m * n + 1);
    for (size_t i = 0; i <= m; i++)
        pap_dense_row(ways, i)[0] = 1;
    for (size_t j = 1; j <= n; j++)
        for (size_t i = 1; i <= m; i++)
            for (size_t w = j; w <= i * j; w++)
                pap_dense_row(ways, i)[w] += pap_dense_row(ways, i - 1)[w - j];
    return pap_dense_row(ways, m);
}

pap_test_outcome pap_rank_sum_test(const double *y, const uint32_t *arm, size_t arms, size_t rows)
{
    pap_arena arena = {0};
    double ties, *sizes = PAP_NEW(&arena, double, arms), *sums = PAP_NEW(&arena, double, arms);
    const double *ranks = pap_midranks(&arena, y, rows, &ties), total = (double)rows;
    for (size_t i = 0; i < rows; i++) {
        sizes[arm[i]]++;
        sums[arm[i]] += ranks[i];
    }
    const double rank_variance = (total * total * total - total - ties) / (12 * (total - 1));
    pap_test_outcome out = pap_test_outcome_none();
    if (arms == 2) {
        const double m = sizes[0], n = sizes[1], w = sums[0] - m * (m + 1) / 2;
        const pap_test_outcome first =
            m < EXACT_BELOW && n < EXACT_BELOW && ties == 0
                ? exact_tails(w, rank_sum_ways(&arena, (size_t)m, (size_t)n), (size_t)(m * n))
                : normal_tails(w, m * n / 2, m * n / total * rank_variance);
        out = (pap_test_outcome){first.statistic, NAN, first.p, first.p_greater, first.p_less};
    } else if (arms > 2 && rank_variance > 0) {
        out.statistic = 0;
        for (size_t a = 0; a < arms; a++) {
            const double excess = sums[a] - sizes[a] * (total + 1) / 2;
            out.statistic += excess * excess / (sizes[a] * rank_variance);
        }
        out.df = (double)(arms - 1);
        out.p = gsl_cdf_chisq_Q(out.statistic, out.df);
    }
    pap_arena_free(&arena);
    return out;
}

pap_test_outcome pap_signed_rank_test(const double *y, size_t rows)
{
    pap_arena arena = {0};
    double *sizes = PAP_NEW(&arena, double, rows), ties, v = 0;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        if (y[i] != 0)
            sizes[count++] = fabs(y[i]);
    const double *ranks = pap_midranks(&arena, sizes, count, &ties), n = (double)count;
    for (size_t i = 0, at = 0; i < rows; at += y[i++] != 0)
        v += y[i] > 0 ? ranks[at] : 0;
    pap_test_outcome out =
        normal_tails(v, n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24 - ties / 48);
    if (count && count == rows && count < EXACT_BELOW && ties == 0) {
        const size_t largest = count * (count + 1) / 2;
        double *ways = PAP_NEW(&arena, double, largest + 1);
        ways[0] = 1;
        for (size_t rank = 1; rank <= count; rank++)
            for (size_t s = largest; s >= rank; s--)
                ways[s] += ways[s - rank];
        out = exact_tails(v, ways, largest);
    }
    pap_arena_free(&arena);
    return out;
}

double pap_correlation_of(const double *x, const double *y, size_t rows, bool of_ranks)
{
    pap_arena arena = {0};
    double ties, x_mean = 0, y_mean = 0, xx = 0, yy = 0, xy = 0;
    x = of_ranks ? pap_midranks(&arena, x, rows, &ties) : x;
    y = of_ranks ? pap_midranks(&arena, y, rows, &ties) : y;

    /* Measured from the first row, so that a constant is exactly 0. */
    for (size_t i = 0; i < rows; i++) {
        x_mean += (x[i] - x[0]) / (double)rows;
        y_mean += (y[i] - y[0]) / (double)rows;
    }
    for (size_t i = 0; i < rows; i++) {
        const double across = x[i] - x[0] - x_mean, up = y[i] - y[0] - y_mean;
        xx += across * across;
        yy += up * up;
        xy += across * up;
    }
    pap_arena_free(&arena);
    return xx > 0 && yy > 0 ? fmax(-1, fmin(1, xy / (sqrt(xx) * sqrt(yy)))) : NAN;
}
