#include "mechanism/selection/estimates.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "mechanism/selection/dependence.h"
#include "schema/option.h"

enum { MAX_ESTIMATES = 1000000 };

/* Leaves `out` NULL if the table has no such column. */
static pap_status take_numbers(pap_arena *arena, const pap_table *table, const char *name,
                               bool positive, double **out, pap_error *err)
{
    const pap_column *column = pap_table_column(table, name);
    if (!column)
        return PAP_OK;
    *out = PAP_NEW(arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        const double value = (*out)[row] = column->numbers[row];
        if (isnan(value))
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s is missing. Fill it in, or remove the row",
                               pap_table_cell(arena, table, column, row));
        if (positive && value <= 0)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s must be above 0, not %g",
                               pap_table_cell(arena, table, column, row), value);
    }
    return PAP_OK;
}

static pap_status take_clusters(pap_arena *arena, const pap_table *table, const pap_column *column,
                                pap_estimates *out, pap_error *err)
{
    out->clusters = PAP_NEW(arena, uint32_t, table->rows);
    out->cluster_count = column->level_count;
    for (size_t row = 0; row < table->rows; row++)
        if ((out->clusters[row] = column->codes[row]) == PAP_NO_CODE)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s is missing. Name the study on every row",
                               pap_table_cell(arena, table, column, row));
    return PAP_OK;
}

static void take_names(pap_arena *arena, const pap_table *table, const pap_column *column,
                       pap_estimates *out)
{
    out->named = true;
    for (size_t row = 0; row < table->rows; row++)
        if (column->codes[row] != PAP_NO_CODE)
            out->names[row] = pap_arena_printf(arena, "%s", column->levels[column->codes[row]]);
}

/* A spreadsheet's closing row would count as one more estimate, and a very precise one. */
static pap_status refuse_totals(pap_arena *arena, const pap_table *table, const pap_column *column,
                                const pap_estimates *set, pap_error *err)
{
    static const char *const words[] = {
        "total",   "totals",         "subtotal", "grand total",   "sum",
        "overall", "overall effect", "pooled",   "pooled effect", "pooled estimate",
        "average", "mean",           "summary"};
    for (size_t row = 0; row < set->count; row++) {
        const char *name = set->names[row];
        size_t length = name ? strcspn(name, "(:") : 0;
        while (length && name[length - 1] == ' ')
            length--;
        for (size_t i = 0; length && i < PAP_COUNT(words); i++)
            if (strlen(words[i]) == length && strncasecmp(name, words[i], length) == 0)
                return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                                   "%s is \"%s\", which sums up other rows. Remove that row or, if "
                                   "it is an estimate of its own, rename it",
                                   pap_table_cell(arena, table, column, row), name);
    }
    return PAP_OK;
}

static pap_status set_count(pap_arena *arena, size_t count, pap_estimates *out, pap_error *err)
{
    if (!count || count > MAX_ESTIMATES)
        return pap_fail(err, PAP_EINPUT, "there are %zu estimates. Give from 1 to %d", count,
                        MAX_ESTIMATES);
    out->count = count;
    out->names = PAP_NEW(arena, const char *, count);
    return PAP_OK;
}

static pap_status read_table(const pap_selection_request *request, unsigned parts,
                             pap_estimates *out, pap_error *err)
{
    pap_arena *arena = request->arena;
    const char *estimate = pap_json_text(request->json, "estimate_column");
    const char *se = pap_json_text(request->json, "se_column");
    const char *name = pap_json_text(request->json, "name_column");
    const char *cluster = pap_json_text(request->json, "cluster");
    pap_column_request columns[6] = {
        {estimate, PAP_WANT_NUMBERS, false},
        {se, PAP_WANT_NUMBERS, parts & PAP_READ_CORRELATION && strcmp(se, "se") == 0},
        {name ? name : "name", PAP_WANT_TEXT, !name}};
    size_t count = 3;
    if (!name)
        columns[count++] = (pap_column_request){"id", PAP_WANT_TEXT, true};
    if (parts & PAP_READ_WEIGHTS)
        columns[count++] = (pap_column_request){"weight", PAP_WANT_NUMBERS, true};
    if (parts & PAP_READ_CLUSTERS)
        columns[count++] =
            (pap_column_request){cluster ? cluster : "study", PAP_WANT_TEXT, !cluster};
    pap_table *table = NULL;
    pap_status status = pap_selection_request_table(request, columns, count, &table, err);
    if (status != PAP_OK)
        return status;
    const pap_column *studies =
        parts & PAP_READ_CLUSTERS ? pap_table_column(table, columns[count - 1].name) : NULL;
    const pap_column *names = pap_table_column(table, columns[2].name);
    names = names ? names : pap_table_column(table, "id");
    status = set_count(arena, table->rows, out, err);
    if (status == PAP_OK)
        status = take_numbers(arena, table, estimate, false, &out->estimates, err);
    if (status == PAP_OK)
        status = take_numbers(arena, table, se, true, &out->se, err);
    if (status == PAP_OK && parts & PAP_READ_WEIGHTS)
        status = take_numbers(arena, table, "weight", true, &out->weights, err);
    if (status == PAP_OK && studies)
        status = take_clusters(arena, table, studies, out, err);
    if (status == PAP_OK && (names || studies))
        take_names(arena, table, names ? names : studies, out);
    if (status == PAP_OK && (names || studies) && !(parts & PAP_READ_POOLED))
        status = refuse_totals(arena, table, names ? names : studies, out, err);
    if (status == PAP_OK)
        out->lines = memcpy(PAP_NEW(arena, uint32_t, table->rows), table->lines,
                            table->rows * sizeof *table->lines);
    pap_table_free(table);
    return status;
}

static double *numbers_of(pap_arena *arena, const json_t *list)
{
    double *numbers = list ? PAP_NEW(arena, double, json_array_size(list)) : NULL;
    for (size_t i = 0; list && i < json_array_size(list); i++)
        numbers[i] = json_number_value(json_array_get(list, i));
    return numbers;
}

static pap_status read_lists(const pap_selection_request *request, pap_estimates *out,
                             pap_error *err)
{
    const json_t *json = request->json;
    const json_t *estimates = json_object_get(json, "estimates");
    if (!estimates)
        return pap_fail(err, PAP_EINPUT,
                        "there are no estimates. Give a table, a JSON file or flags, as in: %.*s",
                        (int)strcspn(request->example, "\n"), request->example);
    if (json_object_get(json, "cluster"))
        return pap_fail(err, PAP_EINPUT, "cluster names a column, so the estimates need a table");
    if (set_count(request->arena, json_array_size(estimates), out, err) != PAP_OK)
        return PAP_EINPUT;
    for (const char *const *key = PAP_CHOICES("se", "names", "weights"); *key; key++) {
        const json_t *list = json_object_get(json, *key);
        if (list && json_array_size(list) != out->count)
            return pap_fail(err, PAP_EINPUT, "there are %zu estimates, but %s has %zu", out->count,
                            *key, json_array_size(list));
    }
    out->estimates = numbers_of(request->arena, estimates);
    out->se = numbers_of(request->arena, json_object_get(json, "se"));
    out->weights = numbers_of(request->arena, json_object_get(json, "weights"));
    out->named = json_object_get(json, "names") != NULL;
    for (size_t i = 0; i < out->count; i++)
        out->names[i] = json_string_value(json_array_get(json_object_get(json, "names"), i));
    return PAP_OK;
}

pap_status pap_estimates_read(const pap_selection_request *request, unsigned parts,
                              pap_estimates *out, pap_error *err)
{
    *out = (pap_estimates){0};
    for (const char *const *key = PAP_CHOICES("estimates", "se", "names", "weights"); *key; key++)
        if (request->table && json_object_get(request->json, *key))
            return pap_fail(err, PAP_EINPUT,
                            "the estimates are in %s, so give nothing of them apart from it",
                            request->table);
    pap_status status =
        request->table ? read_table(request, parts, out, err) : read_lists(request, out, err);
    for (size_t i = 0; status == PAP_OK && i < out->count; i++)
        if (!out->names[i])
            out->names[i] = pap_arena_printf(request->arena, "#%zu", i + 1);
    if (status == PAP_OK && parts & PAP_READ_CORRELATION)
        status = pap_dependence_read(request, out, err);
    if (status == PAP_OK && !out->se)
        return request->table ? pap_fail(err, PAP_EINPUT,
                                         "%s has no column \"se\". Name its standard errors with "
                                         "--se-column",
                                         request->table)
                              : pap_fail(err, PAP_EINPUT, "se is missing. Add the standard errors");
    return status;
}
