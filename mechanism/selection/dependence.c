#include "mechanism/selection/dependence.h"

#include <math.h>

#include "schema/option.h"

enum { MAX_CORRELATED = 1000 };

/* What a typed standard error may miss the root of its variance by, and a correlation its mirror.
 */
static const double se_slack = 0.05, mirror_slack = 1e-6;

/* Fills the matrix with NaN, for cells that are not given. */
static pap_status new_matrix(pap_arena *arena, pap_estimates *set, pap_error *err)
{
    if (set->count > MAX_CORRELATED)
        return pap_fail(err, PAP_EINPUT, "there are %zu correlated estimates, and the most is %d",
                        set->count, MAX_CORRELATED);
    set->correlation = PAP_NEW(arena, double, set->count * set->count);
    for (size_t i = 0; i < set->count * set->count; i++)
        set->correlation[i] = NAN;
    return PAP_OK;
}

static pap_status from_columns(const pap_selection_request *request, pap_estimates *set,
                               pap_error *err)
{
    const size_t n = set->count, asked = n < MAX_CORRELATED ? n : MAX_CORRELATED;
    pap_names names = {0};
    pap_column_request *columns = PAP_NEW(request->arena, pap_column_request, asked + 1);
    for (size_t i = 0; i < asked; i++) {
        if (pap_names_has(&names, set->names[i]))
            return pap_fail(err, PAP_EINPUT, "%s, line %u: \"%s\" names two rows. Rename one",
                            request->table, set->lines[i], set->names[i]);
        pap_names_add(request->arena, &names, set->names[i]);
        columns[i] = (pap_column_request){set->names[i], PAP_WANT_NUMBERS, true};
    }
    /* Without this, a row that holds a name could pass for the header. */
    columns[asked] = (pap_column_request){pap_json_text(request->json, "estimate_column"),
                                          PAP_WANT_NUMBERS, false};
    pap_table *table = NULL;
    pap_status status = pap_selection_request_table(request, columns, asked + 1, &table, err);
    if (status == PAP_OK && table->column_count > 1)
        status = new_matrix(request->arena, set, err);
    for (size_t j = 0; status == PAP_OK && set->correlation && j < n; j++) {
        const pap_column *column = pap_table_column(table, set->names[j]);
        if (!column)
            status = pap_fail(err, PAP_EINPUT,
                              "%s has covariances in a column \"%s\", but no column \"%s\". Give "
                              "one for every row",
                              request->table, table->columns->name, set->names[j]);
        for (size_t i = 0; column && i < n; i++)
            set->correlation[i * n + j] = column->numbers[i];
    }
    pap_table_free(table);
    return status;
}

static bool holds(const pap_column *column, const double *values, size_t count)
{
    bool same = values != NULL;
    for (size_t i = 0; same && i < count; i++)
        same = column->numbers[i] == values[i];
    return same;
}

static bool is_spare(const pap_column *column, const pap_estimates *set)
{
    return column->numbers && !holds(column, set->estimates, set->count) &&
           !holds(column, set->se, set->count) && !holds(column, set->weights, set->count);
}

/* Whether the columns from `first` on are unread, and have a diagonal of ones, or of the variances.
 */
static bool is_matrix(const pap_column *first, const pap_estimates *set)
{
    bool ones = true, variances = set->se != NULL;
    for (size_t i = 0; i < set->count && (ones || variances); i++) {
        const double cell = is_spare(&first[i], set) ? first[i].numbers[i] : NAN;
        ones = ones && fabs(cell - 1) <= mirror_slack;
        variances = variances && fabs(set->se[i] / sqrt(cell) - 1) <= se_slack;
    }
    return ones || variances;
}

static bool names_columns(const pap_table *table, const pap_column *column)
{
    bool all = column->level_count == table->rows;
    for (size_t i = 0; all && i < column->level_count; i++)
        all = pap_table_column(table, column->levels[i]) != NULL;
    return all;
}

/* A matrix that no names tie to the rows must not pass for independence. */
static pap_status refuse_stray_matrix(const pap_selection_request *request,
                                      const pap_estimates *set, pap_error *err)
{
    if (set->count < 2 || set->count > MAX_CORRELATED)
        return PAP_OK;
    pap_table *table = NULL;
    pap_status status =
        pap_table_parse(pap_buffer_text(&request->bytes), request->bytes.size, request->table,
                        &(pap_table_request){.lenient = true}, &table, err);
    const size_t columns = status == PAP_OK && table->rows == set->count ? table->column_count : 0;
    for (size_t j = 0; status == PAP_OK && j < columns; j++) {
        const pap_column *column = &table->columns[j];
        if (names_columns(table, column))
            status = pap_fail(err, PAP_EINPUT,
                              "%s seems to hold a matrix whose rows are named in \"%s\". Give that "
                              "column as --name-column, or head it \"name\"",
                              request->table, column->name);
        else if (j + set->count <= columns && is_matrix(column, set))
            status = pap_fail(err, PAP_EINPUT,
                              "%s seems to hold a matrix in the columns \"%s\" to \"%s\", but no "
                              "row has their names. Put those in a column \"name\"; or if the "
                              "estimates are independent, add --correlation 0",
                              request->table, column->name, column[set->count - 1].name);
    }
    pap_table_free(table);
    return status;
}

static pap_status from_json(const json_t *value, const char *key, pap_estimates *set,
                            pap_error *err)
{
    const size_t n = set->count;
    bool fits = json_is_number(value) || json_array_size(value) == n;
    for (size_t i = 0; fits && i < n; i++) {
        const json_t *row = json_array_get(value, i);
        fits = !row || json_array_size(row) == n || json_array_size(row) == i + 1;
        for (size_t j = 0; fits && j < (row ? json_array_size(row) : i); j++) {
            const json_t *cell = row ? json_array_get(row, j) : value;
            fits = json_is_number(cell);
            set->correlation[i * n + j] = json_number_value(cell);
        }
    }
    return fits ? PAP_OK
                : pap_fail(err, PAP_EINPUT, "%s must be one number, or %zu rows of %zu numbers",
                           key, n, n);
}

/* Takes the standard errors from the diagonal of a covariance, where it has one. */
static pap_status read_diagonal(pap_arena *arena, pap_estimates *set, bool covariance,
                                pap_error *err)
{
    if (!set->se)
        set->se = PAP_NEW(arena, double, set->count);
    for (size_t i = 0; i < set->count; i++) {
        double *cell = &set->correlation[i * (set->count + 1)];
        if (!covariance && fabs(*cell - 1) > mirror_slack)
            return pap_fail(err, PAP_EINPUT, "the correlation of %s with itself must be 1, not %g",
                            set->names[i], *cell);
        if (covariance && !isnan(*cell)) {
            if (*cell <= 0)
                return pap_fail(err, PAP_EINPUT, "the variance of %s must be above 0, not %g",
                                set->names[i], *cell);
            if (set->se[i] > 0 && fabs(set->se[i] / sqrt(*cell) - 1) > se_slack)
                return pap_fail(err, PAP_EINPUT,
                                "%s has the standard error %g, but its variance %g gives %g. "
                                "Correct one",
                                set->names[i], set->se[i], *cell, sqrt(*cell));
            set->se[i] = sqrt(*cell);
        }
        if (set->se[i] == 0)
            return pap_fail(err, PAP_EINPUT, "%s needs a standard error. Add se", set->names[i]);
        *cell = 1;
    }
    return PAP_OK;
}

static pap_status standardize(pap_estimates *set, bool covariance, pap_error *err)
{
    const size_t n = set->count;
    const char *what = covariance ? "covariance" : "correlation";
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            double *lower = &set->correlation[i * n + j], *upper = &set->correlation[j * n + i];
            const double unit = covariance ? set->se[i] * set->se[j] : 1;
            const double value = isnan(*lower) ? *upper : *lower;
            const char *first = set->names[j], *second = set->names[i];
            if (isnan(value))
                return pap_fail(err, PAP_EINPUT, "the %s of %s and %s is missing. Fill it in", what,
                                first, second);
            if (fabs(*upper - value) > mirror_slack * unit)
                return pap_fail(err, PAP_EINPUT,
                                "the %s of %s and %s is both %g and %g. Make the matrix symmetric",
                                what, first, second, *upper, value);
            if (!(fabs(value / unit) <= 1 + 1e-9))
                return pap_fail(
                    err, PAP_EINPUT,
                    "the %s of %s and %s is impossible: it must be from %g to %g, not %g", what,
                    first, second, -unit, unit, value);
            *lower = *upper = fmax(-1, fmin(1, value / unit));
        }
    return PAP_OK;
}

pap_status pap_dependence_read(const pap_selection_request *request, pap_estimates *set,
                               pap_error *err)
{
    pap_status status = request->table && set->named ? from_columns(request, set, err) : PAP_OK;
    bool covariance = !set->se;
    for (size_t i = 0; status == PAP_OK && set->correlation && i < set->count; i++)
        covariance |= !(fabs(set->correlation[i * (set->count + 1)] - 1) <= mirror_slack);
    for (const char *const *key = PAP_CHOICES("covariance", "correlation"); *key; key++) {
        const json_t *value = json_object_get(request->json, *key);
        if (status != PAP_OK || !value)
            continue;
        if (set->correlation)
            return pap_fail(err, PAP_EINPUT, "the covariance is given already, so leave out %s",
                            *key);
        covariance = value == json_object_get(request->json, "covariance");
        status = new_matrix(request->arena, set, err);
        if (status == PAP_OK)
            status = from_json(value, *key, set, err);
    }
    if (status == PAP_OK && !set->correlation && request->table)
        return refuse_stray_matrix(request, set, err);
    if (status != PAP_OK || !set->correlation)
        return status;
    status = read_diagonal(request->arena, set, covariance, err);
    return status == PAP_OK ? standardize(set, covariance, err) : status;
}
