#include "estimators/numeric/least_squares.h"

#include <math.h>
#include <stdlib.h>

#include "estimators/regression/vector.h"

pap_factor pap_factor_gram(pap_arena *arena, const double *gram, size_t count, size_t stride,
                           const double *floors)
{
    const pap_vector_ops *vectors = pap_vectors();
    const size_t cells = count * count;
    pap_factor factor = {.count = count,
                         .kept = PAP_NEW(arena, uint32_t, count),
                         .lower = PAP_NEW(arena, double, cells)};
    for (size_t j = 0; j < count; j++) {
        const double *products = gram + j * stride;
        const double least = floors ? floors[j] : PAP_COLLINEAR * products[j];
        if (!(products[j] > least))
            continue;
        double *row = factor.lower + factor.rank * count;
        for (size_t i = 0; i < factor.rank; i++) {
            const double *earlier = factor.lower + i * count;
            row[i] = (products[factor.kept[i]] - vectors->dot(row, earlier, i)) / earlier[i];
        }
        const double left = products[j] - vectors->dot(row, row, factor.rank);
        if (left > least && left > 0) {
            row[factor.rank] = sqrt(left);
            factor.kept[factor.rank++] = (uint32_t)j;
        }
    }
    return factor;
}

void pap_factor_solve(const pap_factor *factor, const double *cross, double *coefficients)
{
    const pap_vector_ops *vectors = pap_vectors();
    double *solved = pap_alloc(factor->rank, sizeof *solved);
    for (size_t i = 0; i < factor->rank; i++) {
        const double *row = factor->lower + i * factor->count;
        solved[i] = (cross[factor->kept[i]] - vectors->dot(row, solved, i)) / row[i];
    }
    for (size_t j = 0; j < factor->count; j++)
        coefficients[j] = 0;
    for (size_t i = factor->rank; i-- > 0;) {
        const double *row = factor->lower + i * factor->count;
        coefficients[factor->kept[i]] = solved[i] / row[i];
        vectors->add_scaled(solved, -solved[i] / row[i], row, i);
    }
    free(solved);
}

double *pap_factor_inverse(pap_arena *arena, const pap_factor *factor)
{
    const pap_vector_ops *vectors = pap_vectors();
    const size_t rank = factor->rank, count = factor->count;
    /* Row j of `root` is column j of the inverse of L, which is 0 before place j. */
    double *root = pap_alloc(rank * rank, sizeof *root);
    for (size_t j = 0; j < rank; j++)
        for (size_t i = j; i < rank; i++) {
            const double *row = factor->lower + i * count;
            root[j * rank + i] =
                ((i == j) - vectors->dot(row + j, root + j * rank + j, i - j)) / row[i];
        }
    double *inverse = PAP_NEW(arena, double, (count * count));
    for (size_t j = 0; j < rank; j++)
        for (size_t k = 0; k <= j; k++)
            inverse[factor->kept[j] * count + factor->kept[k]] =
                inverse[factor->kept[k] * count + factor->kept[j]] =
                    vectors->dot(root + j * rank + j, root + k * rank + j, rank - j);
    free(root);
    return inverse;
}
