#include "estimators/imputation/matching.h"

#include "estimators/numeric/gram.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/ranking.h"

enum { DONORS = 5 };

/* Least squares of `target`, which has a value for each observed row. A slight ridge keeps a fit
 * with few rows from chasing noise along nearly equal columns. */
static const double *slopes_of(pap_arena *arena, const pap_mean_matching *job, const double *target)
{
    const size_t count = job->count, rows = job->observed.count;
    const double **centred = PAP_NEW(arena, const double *, count + 1);
    for (size_t j = 0; j <= count; j++) {
        double *column = PAP_NEW(arena, double, rows), sum = 0;
        for (size_t i = 0; i < rows; i++)
            column[i] = j < count ? job->predictors[j][job->observed.rows[i]] : target[i];
        for (size_t i = rows; i-- > 0;)
            sum += column[i] -= column[0];
        for (size_t i = 0; i < rows; i++)
            column[i] -= sum / (double)rows;
        centred[j] = column;
    }
    double *gram = PAP_NEW(arena, double, (count + 1) * (count + 1));
    pap_gram(centred, count + 1, rows, NULL, gram);
    for (size_t j = 0; j < count; j++)
        gram[j * (count + 1) + j] *= 1 + 1e-5;
    const pap_factor factor = pap_factor_gram(arena, gram, count, count + 1, NULL);
    double *slopes = gram + count * (count + 1);
    pap_factor_solve(&factor, slopes, slopes);
    return slopes;
}

static double prediction(const pap_mean_matching *job, const double *slopes, size_t row)
{
    double sum = 0;
    for (size_t j = 0; j < job->count; j++)
        sum += slopes[j] * job->predictors[j][row];
    return sum;
}

/* How many of the sorted values are below `value`, or with `or_equal` not above it. */
static size_t count_below(const double *sorted, size_t count, double value, bool or_equal)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (sorted[middle] < value || (or_equal && sorted[middle] == value))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* One of the nearest, and then any that has the same prediction as that one. */
static size_t draw_neighbour(const double *sorted, size_t count, double value, pap_random *random)
{
    size_t low = count_below(sorted, count, value, false), high = low;
    while (high - low < DONORS && high - low < count)
        if (high == count || (low && value - sorted[low - 1] < sorted[high] - value))
            low--;
        else
            high++;
    const double chosen = sorted[low + pap_random_below(random, (uint32_t)(high - low))];
    const size_t first = count_below(sorted, count, chosen, false);
    return first +
           pap_random_below(random, (uint32_t)(count_below(sorted, count, chosen, true) - first));
}

/* Matches on the column's numbers, or on whether a category is at `level`. */
static void match(const pap_mean_matching *job, size_t level, pap_random *random, uint32_t *donors)
{
    pap_arena arena = {0};
    const size_t count = job->observed.count;
    double *target = PAP_NEW(&arena, double, count), *sorted = PAP_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const double value = job->values[job->observed.rows[i]];
        target[i] = job->levels ? value == (double)level : value;
    }
    const double *slopes = slopes_of(&arena, job, target);
    double *predicted = PAP_NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++)
        predicted[i] = prediction(job, slopes, job->observed.rows[i]);
    const uint32_t *order = pap_rows_by_value(&arena, predicted, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = predicted[order[i]];
    for (const uint32_t *row = job->missing.rows; row < job->missing.rows + job->missing.count;
         row++)
        donors[*row] =
            job->observed
                .rows[order[draw_neighbour(sorted, count, prediction(job, slopes, *row), random)]];
    pap_arena_free(&arena);
}

/* Keeps the rows whose value, or whose donor's, is not at the level. */
static void drop_level(pap_row_list *list, const double *values, const uint32_t *donors,
                       size_t level)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (values[donors ? donors[list->rows[i]] : list->rows[i]] != (double)level)
            list->rows[kept++] = list->rows[i];
    list->count = kept;
}

/* A category is settled a level at a time: whether a row is at the first, and if not at the second.
 */
void pap_match_donors(const pap_mean_matching *matching, pap_random *random, uint32_t *donors)
{
    pap_mean_matching left = *matching;
    match(&left, 0, random, donors);
    for (size_t level = 1; level + 1 < left.levels; level++) {
        drop_level(&left.missing, left.values, donors, level - 1);
        drop_level(&left.observed, left.values, NULL, level - 1);
        if (left.missing.count)
            match(&left, level, random, donors);
    }
}
