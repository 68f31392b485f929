#include "estimators/regression/anderson_rubin.h"

#include <gsl/gsl_cdf.h>

#include "estimators/numeric/student.h"
#include "estimators/regression/correction.h"
#include "estimators/regression/vector.h"

/* The t test of the reduced form. */
static double test_one(pap_arena *arena, const pap_basis *basis, const double *outcome,
                       const pap_layout *layout, pap_pool *pool)
{
    const pap_piece piece = {*basis, basis->columns[basis->rank - 1],
                             pap_basis_copy(arena, basis, outcome)};
    const double slope = pap_vectors()->dot(piece.influence, outcome, basis->n);
    pap_vectors()->add_scaled(piece.residuals, -slope, piece.influence, basis->n);
    const pap_sandwich_kind kind = layout->clustered ? PAP_CR2 : PAP_HC2;
    pap_spread spread = pap_sandwich(&piece, 1, layout, kind, pool);
    const pap_correction truer = pap_sandwich_correction(&piece, 1, layout, kind, spread, pool);
    if (truer.df > 0)
        spread = (pap_spread){truer.variance, truer.df};
    return pap_student_p(slope / sqrt(spread.variance), spread.df, PAP_TWO_SIDED);
}

/* Hotelling's test that the clusters' scores have mean 0. Its statistic is the part of a column of
 * ones that the scores explain. Wald's would reject too often with many instruments. */
static double test_several(pap_arena *arena, const pap_basis *basis, size_t first,
                           const double *outcome, const pap_layout *layout, pap_pool *pool)
{
    const size_t count = basis->rank - first;
    pap_basis scores = pap_basis_start(arena, NULL, layout->clusters, NULL, NULL, 1);
    double **columns = pap_basis_vectors(arena, &scores, count), explained = 0;
    for (size_t k = 0; k < count; k++)
        pap_piece_scores(&(pap_piece){*basis, basis->columns[first + k], (double *)outcome}, layout,
                         columns[k]);
    pap_basis_span(arena, &scores, columns, count, pool);
    for (size_t k = 0; k < scores.rank; k++) {
        const double sum = pap_vectors()->sum(scores.columns[k], scores.n);
        explained += sum * sum;
    }
    const double clusters = (double)pap_clusters_among(layout, basis->rows, basis->n);
    const double k = (double)scores.rank, share = explained / clusters;
    const double df =
        fmin(clusters - 1, (double)(basis->n - basis->groups_used - basis->further - first)) - k;
    return df >= 1 && k > 0 && share < 1 ? gsl_cdf_fdist_Q(share / k * df / (1 - share), k, df) : 1;
}

double pap_anderson_rubin(const pap_basis *basis, size_t first, const double *outcome,
                          const pap_layout *layout, pap_pool *pool)
{
    pap_arena arena = {0};
    const double p = basis->rank == first + 1
                         ? test_one(&arena, basis, outcome, layout, pool)
                         : test_several(&arena, basis, first, outcome, layout, pool);
    pap_arena_free(&arena);
    return p;
}
