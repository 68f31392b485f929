#include "estimators/imputation/chained.h"

#include <math.h>

#include "estimators/imputation/matching.h"
#include "estimators/numeric/ranking.h"

/* A column as the chain holds it. */
typedef struct {
    const pap_incomplete_column *given;
    uint32_t *donors;
    double **coded; /* its present values: one column of numbers, or a category's dummies */
    size_t width;
    bool of_groups; /* it varies within none */
    bool incomplete;
} chain_column;

typedef struct {
    const pap_incomplete_data *data;
    pap_grouped_rows groups; /* each row is its own, if the data have none */
    size_t group_count, width;
    chain_column *columns;
    pap_random *random;
} chain;

static void recode(const chain *job, const chain_column *column)
{
    for (size_t j = 0; j < column->width; j++)
        for (size_t i = 0; i < job->data->rows; i++) {
            const double value = column->given->values[column->donors[i]];
            column->coded[j][i] = column->given->levels ? value == (double)(j + 1) : value;
        }
}

/* The group's first observed row, or the number of rows. */
static uint32_t observed_in(const chain *job, const double *values, size_t group)
{
    for (size_t at = job->groups.starts[group]; at < job->groups.starts[group + 1]; at++)
        if (!isnan(values[job->groups.rows[at]]))
            return job->groups.rows[at];
    return (uint32_t)job->data->rows;
}

/* Whether the observed values agree within every group, and some group has two to show it. */
static bool is_of_groups(const chain *job, const double *values)
{
    bool shown = false;
    for (size_t g = 0; g < job->group_count; g++) {
        const uint32_t first = observed_in(job, values, g);
        for (size_t at = job->groups.starts[g]; at < job->groups.starts[g + 1]; at++) {
            const uint32_t row = job->groups.rows[at];
            if (row == first || isnan(values[row]))
                continue;
            if (values[row] != values[first])
                return false;
            shown = true;
        }
    }
    return shown;
}

/* Each missing cell starts from an observed row at random. */
static void start_column(pap_arena *arena, chain *job, size_t index)
{
    const size_t rows = job->data->rows;
    const pap_incomplete_column *given = &job->data->columns[index];
    chain_column *column = &job->columns[index];
    *column = (chain_column){given, PAP_NEW(arena, uint32_t, rows),
                             .width = given->levels ? given->levels - 1 : 1,
                             .of_groups = is_of_groups(job, given->values)};
    uint32_t *observed = PAP_NEW(arena, uint32_t, rows), count = 0;
    for (uint32_t i = 0; i < rows; i++)
        if (!isnan(given->values[i]))
            observed[count++] = i;
    column->incomplete = count < rows;
    for (uint32_t i = 0; i < rows; i++)
        column->donors[i] =
            isnan(given->values[i]) ? observed[pap_random_below(job->random, count)] : i;
    column->coded = PAP_NEW(arena, double *, column->width);
    for (size_t j = 0; j < column->width; j++)
        column->coded[j] = PAP_NEW(arena, double, rows);
    job->width += column->width;
    recode(job, column);
}

/* Each row's group mean, or with `of_others` the mean of its group's other rows. For a row that is
 * alone, that is the mean of all. */
static const double *group_means(pap_arena *arena, const chain *job, const double *x,
                                 bool of_others)
{
    double *means = PAP_NEW(arena, double, job->data->rows), overall = 0;
    for (size_t i = 0; i < job->data->rows; i++)
        overall += x[i] / (double)job->data->rows;
    for (size_t g = 0; g < job->group_count; g++) {
        const uint32_t *first = job->groups.rows + job->groups.starts[g];
        const uint32_t *end = job->groups.rows + job->groups.starts[g + 1];
        const double size = (double)(end - first) - of_others;
        double sum = 0;
        for (const uint32_t *row = first; row < end; row++)
            sum += x[*row];
        for (const uint32_t *row = first; row < end; row++)
            means[*row] = size > 0 ? (sum - of_others * x[*row]) / size : overall;
    }
    return means;
}

/* Within groups, a row's conditional mean is linear in its own predictors and in its group's other
 * rows' means of them and of the column itself. */
static void add_predictors(pap_arena *arena, const chain *job, const chain_column *target,
                           pap_mean_matching *out)
{
    const double **predictors = PAP_NEW(arena, const double *, 2 * job->width);
    for (const chain_column *column = job->columns; column < job->columns + job->data->count;
         column++)
        for (size_t j = 0; j < column->width; j++) {
            const double *x = column->coded[j];
            if (column != target)
                predictors[out->count++] =
                    target->of_groups ? group_means(arena, job, x, false) : x;
            if (job->data->group && !target->of_groups && !column->of_groups)
                predictors[out->count++] = group_means(arena, job, x, true);
        }
    out->predictors = predictors;
}

/* Draws groups, with replacement, from those that have an observed row. */
static pap_row_list bootstrap(pap_arena *arena, const chain *job, const chain_column *column)
{
    const double *values = column->given->values;
    const size_t *starts = job->groups.starts;
    uint32_t *candidates = PAP_NEW(arena, uint32_t, job->group_count), count = 0;
    for (uint32_t g = 0; g < job->group_count; g++)
        if (observed_in(job, values, g) < job->data->rows)
            candidates[count++] = g;
    uint32_t *drawn = PAP_NEW(arena, uint32_t, count);
    size_t room = 0;
    for (size_t d = 0; d < count; d++) {
        drawn[d] = candidates[pap_random_below(job->random, count)];
        room += starts[drawn[d] + 1] - starts[drawn[d]];
    }
    pap_row_list sample = {PAP_NEW(arena, uint32_t, room), 0};
    for (size_t d = 0; d < count; d++)
        if (column->of_groups)
            sample.rows[sample.count++] = observed_in(job, values, drawn[d]);
        else
            for (size_t at = starts[drawn[d]]; at < starts[drawn[d] + 1]; at++)
                if (!isnan(values[job->groups.rows[at]]))
                    sample.rows[sample.count++] = job->groups.rows[at];
    return sample;
}

static void impute_column(const chain *job, const chain_column *column)
{
    pap_arena arena = {0};
    const double *values = column->given->values;
    pap_mean_matching matching = {.values = values,
                                  .levels = column->given->levels,
                                  .observed = bootstrap(&arena, job, column),
                                  .missing.rows = PAP_NEW(&arena, uint32_t, job->data->rows)};
    add_predictors(&arena, job, column, &matching);
    for (uint32_t i = 0; i < job->data->rows; i++)
        if (isnan(values[i]))
            matching.missing.rows[matching.missing.count++] = i;
    pap_match_donors(&matching, job->random, column->donors);
    for (size_t g = 0; column->of_groups && g < job->group_count; g++) {
        const uint32_t own = observed_in(job, values, g), *rows = job->groups.rows;
        const uint32_t donor =
            own < job->data->rows ? own : column->donors[rows[job->groups.starts[g]]];
        for (size_t at = job->groups.starts[g]; at < job->groups.starts[g + 1]; at++)
            column->donors[rows[at]] = isnan(values[rows[at]]) ? donor : rows[at];
    }
    recode(job, column);
    pap_arena_free(&arena);
}

uint32_t **pap_impute_donors(pap_arena *arena, const pap_incomplete_data *data, pap_random *random)
{
    uint32_t *own = PAP_NEW(arena, uint32_t, data->rows);
    for (uint32_t i = 0; i < data->rows; i++)
        own[i] = i;
    chain job = {data, .group_count = data->group ? data->groups : data->rows,
                 .columns = PAP_NEW(arena, chain_column, data->count), .random = random};
    job.groups = pap_rows_by_group(arena, data->group ? data->group : own, job.group_count, NULL,
                                   data->rows);
    uint32_t **donors = PAP_NEW(arena, uint32_t *, data->count);
    size_t incomplete = 0;
    for (size_t c = 0; c < data->count; c++) {
        start_column(arena, &job, c);
        donors[c] = job.columns[c].donors;
        incomplete += job.columns[c].incomplete;
    }

    /* A lone incomplete column of independent rows depends on nothing that was imputed. */
    const size_t iterations = incomplete == 1 && !data->group ? 1 : data->iterations;
    for (size_t iteration = 0; iteration < iterations; iteration++)
        for (size_t c = 0; c < data->count; c++)
            if (job.columns[c].incomplete)
                impute_column(&job, &job.columns[c]);
    return donors;
}
