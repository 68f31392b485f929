#include "estimators/classical/contingency.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>

#include "estimators/numeric/cells.h"
#include "estimators/numeric/ranking.h"

pap_dense pap_contingency_table(pap_arena *arena, const pap_classified *data, const uint32_t *rows,
                                size_t count)
{
    const pap_dense counts = pap_dense_new(arena, data->arms, data->outcomes);
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows ? rows[i] : i;
        pap_dense_row(counts, data->arm[row])[data->outcome[row]]++;
    }
    return counts;
}

double pap_table_margins(pap_dense counts, double *of_rows, double *of_columns)
{
    double total = 0;
    for (size_t a = 0; a < counts.rows; a++)
        for (size_t y = 0; y < counts.columns; y++) {
            const double count = pap_dense_row(counts, a)[y];
            of_rows[a] += count;
            of_columns[y] += count;
            total += count;
        }
    return total;
}

pap_test_outcome pap_pearson_test(pap_dense counts)
{
    pap_test_outcome out = pap_test_outcome_none();
    if (counts.rows < 2 || counts.columns < 2)
        return out;
    pap_arena arena = {0};
    double *arms = PAP_NEW(&arena, double, counts.rows), last = 0;
    double *outcomes = PAP_NEW(&arena, double, counts.columns);
    const double total = pap_table_margins(counts, arms, outcomes);
    out.statistic = 0;
    for (size_t a = 0; a < counts.rows; a++)
        for (size_t y = 0; y < counts.columns; y++) {
            const double expected = arms[a] * outcomes[y] / total;
            last = pap_dense_row(counts, a)[y] - expected;
            out.statistic += last * last / expected;
        }
    out.df = (double)((counts.rows - 1) * (counts.columns - 1));
    out.p = gsl_cdf_chisq_Q(out.statistic, out.df);
    if (out.df == 1) {
        out.p_less = pap_normal_tail(-copysign(sqrt(out.statistic), last));
        out.p_greater = pap_normal_tail(copysign(sqrt(out.statistic), last));
    }
    pap_arena_free(&arena);
    return out;
}

/* Given its margins, a table's cells outside the first row and column have a covariance that is the
 * Kronecker product of the margins' own (Landis, Heyman and Koch 1978). */
static void add_stratum(pap_arena *arena, pap_dense counts, double *excess, pap_dense covariance)
{
    double *arms = PAP_NEW(arena, double, counts.rows);
    double *outcomes = PAP_NEW(arena, double, counts.columns);
    const double total = pap_table_margins(counts, arms, outcomes);
    const size_t width = counts.columns - 1;
    assert(width || !covariance.rows);
    for (size_t cell = 0; total > 1 && cell < covariance.rows; cell++) {
        const size_t a = cell / width + 1, y = cell % width + 1;
        const double expected = arms[a] * outcomes[y] / total;
        excess[cell] += pap_dense_row(counts, a)[y] - expected;
        for (size_t other = 0; expected > 0 && other <= cell; other++) {
            const size_t b = other / width + 1, z = other % width + 1;
            pap_dense_row(covariance, cell)[other] += expected * ((a == b) * total - arms[b]) *
                                                      ((y == z) * total - outcomes[z]) /
                                                      (total * (total - 1));
        }
    }
}

pap_test_outcome pap_mantel_haenszel_test(const pap_classified *data)
{
    pap_arena arena = {0}, scratch = {0};
    const size_t cells = (data->arms - 1) * (data->outcomes - 1);
    const size_t strata = data->stratum ? data->strata : 1;
    const pap_grouped_rows by = pap_rows_by_group(&arena, data->stratum, strata, NULL, data->rows);
    const pap_dense covariance = pap_dense_new(&arena, cells, cells);
    double *excess = PAP_NEW(&arena, double, cells);
    for (size_t s = 0; s < strata; s++) {
        const pap_dense counts = pap_contingency_table(&scratch, data, by.rows + by.starts[s],
                                                       by.starts[s + 1] - by.starts[s]);
        add_stratum(&scratch, counts, excess, covariance);
        pap_arena_free(&scratch);
    }
    const pap_test_outcome out = pap_score_test(excess, covariance);
    pap_arena_free(&arena);
    return out;
}
