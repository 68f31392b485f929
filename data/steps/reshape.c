/* The steps that move values: join, append, longer and wider. */
#include "data/steps/verbs.h"

#include <stdlib.h>

#include "data/read/request.h"
#include "data/steps/flow.h"

static pap_status check_size(double rows, size_t columns, pap_error *err)
{
    if (rows <= PAP_MAX_STEP_ROWS && rows * (double)columns <= PAP_MAX_STEP_CELLS)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "it would give %.0f rows of %zu columns, and the limits are %d rows and %d "
                    "cells. Check its keys, or first keep fewer rows",
                    rows, columns, PAP_MAX_STEP_ROWS, PAP_MAX_STEP_CELLS);
}

static size_t width_of(const pap_rows *rows)
{
    return json_object_size(rows->places);
}

/* Adds a column of the right-hand table to those that the join brings, under its new name. */
static pap_status bring(pap_stepping *job, const pap_rows_column *column, pap_rows_column *brought,
                        size_t *count, pap_error *err)
{
    const pap_table_step *step = job->step;
    const char *name = pap_arena_printf(job->texts, "%s%s", step->prefix, column->name);
    if (pap_names_has(&step->by, column->name) || strcmp(name, PAP_ROW_NUMBER) == 0)
        return PAP_OK;
    if (!pap_rows_find(job->rows, name)) {
        brought[*count] = *column;
        brought[*count].name = name;
        *count += pap_step_needs(job, name);
        return PAP_OK;
    }
    if (!json_is_true(json_object_get(job->demand->after, name)))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "both \"%s\" and \"%s\" have a column \"%s\". Add it to \"by\", take only the "
                    "other \"columns\", or give the join a \"prefix\"",
                    job->rows->name, job->other->name, name);
}

static pap_status list_brought(pap_stepping *job, pap_rows_column *brought, size_t *count,
                               pap_error *err)
{
    const pap_names *listed = &job->step->columns;
    const pap_rows *right = job->other;
    for (size_t i = 0; i < (listed->count ? listed->count : right->column_count); i++) {
        const pap_rows_column *column =
            listed->count ? pap_rows_find(right, listed->items[i]) : &right->columns[i];
        if (!column && !right->partial)
            return pap_rows_require(right, listed->items[i], &column, err);
        if (column && column->name && bring(job, column, brought, count, err) != PAP_OK)
            return PAP_EINPUT;
    }
    return PAP_OK;
}

pap_status pap_step_join(pap_stepping *job, pap_error *err)
{
    pap_rows *left = job->rows;
    const pap_rows *right = job->other;
    const pap_names *by = &job->step->by;
    pap_rows_column *brought = PAP_NEW(&job->scratch, pap_rows_column, right->column_count + 1);
    size_t count = 0;
    const double **keys;
    const uint32_t *matches;
    if (pap_rows_keys(&job->scratch, left, by, &keys, err) != PAP_OK ||
        pap_rows_keys(&job->scratch, right, by, &keys, err) != PAP_OK ||
        list_brought(job, brought, &count, err) != PAP_OK ||
        check_size((double)left->count, width_of(left) + count, err) != PAP_OK ||
        pap_rows_match(&job->scratch, left, right, by, &matches, err) != PAP_OK)
        return PAP_EINPUT;
    bool *lost = PAP_NEW(&job->scratch, bool, left->count);
    for (size_t row = 0; row < left->count; row++)
        lost[row] = matches[row] == PAP_NO_ROW;
    job->flow = pap_flow_count(job->pipeline, left, lost);
    pap_rows_put_gathered(left, brought, count, matches, job->pool);
    pap_rows_inherit(left, right, matches, true);
    return PAP_OK;
}

pap_status pap_step_append(pap_stepping *job, pap_error *err)
{
    const pap_rows *const halves[] = {job->rows, job->other};
    const size_t total = halves[0]->count + halves[1]->count;
    json_t *names = json_copy(halves[0]->places);
    json_object_update(names, halves[1]->places);
    pap_status status = check_size((double)total, json_object_size(names), err);
    json_decref(names);
    if (status != PAP_OK)
        return status;
    pap_rows *out = pap_rows_new(job->rows->name, total);
    uint32_t *behind = PAP_NEW(&job->scratch, uint32_t, total);
    for (size_t half = 0, start = 0; half < 2; start += halves[half++]->count) {
        for (size_t row = 0; row < total; row++)
            behind[row] = row - start < halves[half]->count ? (uint32_t)(row - start) : PAP_NO_ROW;
        pap_rows_inherit(out, halves[half], behind, false);
        for (size_t i = 0; status == PAP_OK && i < halves[half]->column_count; i++) {
            pap_rows_column column = halves[half]->columns[i];
            if (!column.name || pap_rows_find(out, column.name) ||
                !pap_step_needs(job, column.name))
                continue;
            const pap_stack_part parts[] = {{halves[0], column.name}, {halves[1], column.name}};
            double *values;
            column.origin = job->step;
            status = pap_stack_columns(job->texts, parts, 2, &column.series, &values, err);
            if (status == PAP_OK)
                pap_rows_put(out, column, values);
        }
    }
    pap_step_replace(job, out);
    return status;
}

static pap_status refuse_taken(const pap_rows *rows, const char *name, pap_error *err)
{
    return pap_rows_find(rows, name)
               ? pap_fail(err, PAP_EINPUT, "it would make two columns called \"%s\". Rename one",
                          name)
               : PAP_OK;
}

/* The rows are repeated whole, once for each column. */
pap_status pap_step_longer(pap_stepping *job, pap_error *err)
{
    const pap_table_step *step = job->step;
    pap_rows *rows = job->rows;
    const size_t before = rows->count, times = step->columns.count;
    const double **unused;
    if (pap_rows_keys(&job->scratch, rows, &step->columns, &unused, err) != PAP_OK ||
        check_size((double)before * (double)times, width_of(rows) - times + 2, err) != PAP_OK)
        return PAP_EINPUT;
    pap_stack_part *parts = PAP_NEW(&job->scratch, pap_stack_part, times);
    for (size_t i = 0; i < times; i++)
        parts[i] = (pap_stack_part){rows, step->columns.items[i]};
    pap_rows_column names = {.name = step->names, .origin = step};
    pap_rows_column values = {.name = step->values_to, .origin = step};
    double *stacked;
    if (pap_stack_columns(job->texts, parts, times, &values.series, &stacked, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t i = 0; i < times; i++)
        pap_rows_drop(rows, step->columns.items[i]);

    const double *places =
        pap_series_set_levels(job->texts, step->columns.items, times, &names.series);
    double *levels = pap_values_new(before * times);
    uint32_t *behind = PAP_NEW(&job->scratch, uint32_t, before * times);
    for (size_t i = 0; i < times; i++)
        for (size_t row = 0; row < before; row++) {
            behind[i * before + row] = (uint32_t)row;
            levels[i * before + row] = places[i];
        }
    pap_rows_select(rows, behind, before * times, job->pool);
    pap_rows_put(rows, names, levels);
    pap_rows_put(rows, values, stacked);
    return PAP_OK;
}

/* For each level of a wider's names, the row that each group has of it. */
static pap_status find_cells(pap_stepping *job, const pap_groups *groups, const pap_groups *levels,
                             uint32_t **out, pap_error *err)
{
    const pap_table_step *step = job->step;
    const size_t made = levels->count * step->columns.count;
    if (made > PAP_MAX_WIDER_COLUMNS)
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" has %zu values, which would make %zu columns, and the limit is %d. "
                        "Name the column of waves or visits, and list the unit in \"by\"",
                        step->names, levels->count, made, PAP_MAX_WIDER_COLUMNS);
    if (check_size((double)groups->count, made + step->by.count, err) != PAP_OK)
        return PAP_EINPUT;
    uint32_t *cells = *out = PAP_NEW(&job->scratch, uint32_t, groups->count * levels->count);
    memset(cells, 0xFF, groups->count * levels->count * sizeof *cells);
    for (size_t row = 0; row < job->rows->count; row++) {
        uint32_t *cell = &cells[levels->of_row[row] * groups->count + groups->of_row[row]];
        if (*cell == PAP_NO_ROW) {
            *cell = (uint32_t)row;
            continue;
        }
        pap_names keys = step->by;
        keys.capacity = keys.count;
        pap_names_add(&job->scratch, &keys, step->names);
        return pap_fail(err, PAP_EINPUT,
                        "two rows have %s, so they would fill one cell: %s and %s. Add a column to "
                        "\"by\", or first collapse or keep",
                        pap_rows_values(&job->scratch, job->rows, &keys, row),
                        pap_rows_line(&job->scratch, job->rows, *cell),
                        pap_rows_line(&job->scratch, job->rows, row));
    }
    return PAP_OK;
}

static pap_status spread(pap_stepping *job, const pap_series *names, const pap_groups *levels,
                         const uint32_t *cells, pap_rows *out, pap_error *err)
{
    double *values = PAP_NEW(&job->scratch, double, levels->count);
    for (size_t i = 0; i < levels->count; i++)
        values[i] = names->values[levels->first[i]];
    const uint32_t *order =
        pap_rows_sort(&job->scratch, (const double *[]){values}, 1, levels->count);
    for (size_t v = 0; v < job->step->columns.count; v++)
        for (size_t i = 0; i < levels->count; i++) {
            const double level = values[order[i]];
            pap_rows_column column = *pap_rows_find(job->rows, job->step->columns.items[v]);
            column.name = pap_arena_printf(
                job->texts, "%s_%s", column.name,
                isnan(level) ? "NA" : pap_series_text(&job->scratch, names, level));
            column.raw = NULL;
            column.origin = job->step;
            if (refuse_taken(out, column.name, err) != PAP_OK)
                return PAP_EINPUT;
            pap_rows_put_gathered(out, &column, pap_step_needs(job, column.name),
                                  cells + order[i] * out->count, job->pool);
        }
    return PAP_OK;
}

pap_status pap_step_wider(pap_stepping *job, pap_error *err)
{
    const pap_table_step *step = job->step;
    const pap_rows *rows = job->rows;
    const pap_rows_column *names;
    const double **keys;
    if (pap_rows_require(rows, step->names, &names, err) != PAP_OK ||
        pap_rows_keys(&job->scratch, rows, &step->columns, &keys, err) != PAP_OK ||
        pap_rows_keys(&job->scratch, rows, &step->by, &keys, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_groups groups = pap_groups_find(&job->scratch, keys, step->by.count, rows->count);
    const pap_groups levels = pap_groups_find(&job->scratch, &names->series.values, 1, rows->count);
    uint32_t *cells;
    if (find_cells(job, &groups, &levels, &cells, err) != PAP_OK)
        return PAP_EINPUT;
    pap_rows *out = pap_rows_new(rows->name, groups.count);
    pap_rows_inherit(out, rows, groups.first, false);
    for (size_t k = 0; k < step->by.count; k++)
        pap_rows_put_gathered(out, pap_rows_find(rows, step->by.items[k]), 1, groups.first,
                              job->pool);
    const pap_status status = spread(job, &names->series, &levels, cells, out, err);
    pap_step_replace(job, out);
    return status;
}
