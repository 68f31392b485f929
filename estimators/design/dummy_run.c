#include "estimators/design/dummy_run.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/vector.h"

enum { LEAST_DUMMIES = 32 };

pap_dummy_run pap_dummy_run_of(pap_arena *arena, const pap_matrix *matrix, bool sparse)
{
    pap_dummy_run run = {matrix, *matrix, NULL};
    if (!sparse || matrix->count < LEAST_DUMMIES)
        return run;
    const pap_feature *category = matrix->terms[matrix->count - 1].feature;
    size_t first = matrix->count;
    while (first && matrix->terms[first - 1].feature == category)
        first--;
    if (matrix->count - first < LEAST_DUMMIES)
        return run;
    run.rest.count = first;
    uint32_t *of_level = PAP_NEW(arena, uint32_t, category->levels);
    for (size_t level = 0; level < category->levels; level++)
        of_level[level] = (uint32_t)matrix->count;
    for (size_t j = first; j < matrix->count; j++)
        of_level[matrix->terms[j].level] = (uint32_t)j;
    run.of_row = PAP_NEW(arena, uint32_t, matrix->row_count);
    for (size_t i = 0; i < matrix->row_count; i++)
        run.of_row[i] = of_level[pap_feature_level(category, matrix->rows[i])];
    return run;
}

void pap_dummy_run_times(const pap_dummy_run *run, const double *coefficients, double *out)
{
    const pap_matrix *whole = run->whole;
    pap_matrix_times(&run->rest, coefficients, out);
    double centre = 0;
    for (size_t j = run->rest.count; j < whole->count; j++)
        centre += coefficients[j] * whole->scales[j] * whole->centres[j];
    for (size_t i = 0; run->of_row && i < whole->row_count; i++) {
        const size_t j = run->of_row[i];
        out[i] += (j < whole->count ? coefficients[j] * whole->scales[j] : 0) - centre;
    }
}

/* Sets the dummies' places in `out` to the sums of `values` in their rows. */
static void sum_by_level(const pap_dummy_run *run, const double *values, double *out)
{
    const size_t count = run->whole->count;
    memset(out + run->rest.count, 0, (count - run->rest.count) * sizeof *out);
    for (size_t i = 0; i < run->whole->row_count; i++)
        if (run->of_row[i] < count)
            out[run->of_row[i]] += values[i];
}

void pap_dummy_run_cross(const pap_dummy_run *run, const double *values, double *out)
{
    const pap_matrix *whole = run->whole;
    pap_matrix_cross(&run->rest, values, out);
    if (!run->of_row)
        return;
    sum_by_level(run, values, out);
    const double total = pap_vectors()->sum(values, whole->row_count);
    for (size_t j = run->rest.count; j < whole->count; j++)
        out[j] = (out[j] - whole->centres[j] * total) * whole->scales[j];
}

void pap_dummy_run_gram(const pap_dummy_run *run, const double *weights, pap_pool *pool,
                        double *out)
{
    const pap_matrix *whole = run->whole;
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = whole->row_count, count = whole->count, first = run->rest.count;
    pap_matrix_gram(&run->rest, weights, NULL, 1, pool, out);
    if (!run->of_row)
        return;
    for (size_t k = first; k-- > 0;)
        memmove(out + k * count, out + k * first, first * sizeof *out);
    const double total = ops->sum(weights, n);
    double *x = pap_alloc(n + count, sizeof *x), *masses = x + n;
    for (size_t k = 0; k < first; k++) {
        pap_term_gather(&whole->terms[k], whole->rows, n, x, 1);
        ops->shift_scale(x, ops->dot(x, weights, n) / total, whole->scales[k], n);
        ops->multiply(x, x, weights, n);
        double *line = out + k * count;
        sum_by_level(run, x, line);
        for (size_t j = first; j < count; j++)
            out[j * count + k] = line[j] *= whole->scales[j];
    }
    sum_by_level(run, weights, masses);
    for (size_t j = first; j < count; j++)
        for (size_t k = first; k < count; k++)
            out[j * count + k] = ((j == k ? masses[j] : 0) - masses[j] * masses[k] / total) *
                                 (whole->scales[j] * whole->scales[k]);
    free(x);
}
