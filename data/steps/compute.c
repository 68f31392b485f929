/* The steps that evaluate expressions: set, keep and collapse. */
#include "data/steps/verbs.h"

#include <stdlib.h>

#include "data/steps/flow.h"

static pap_status refuse_tie(pap_stepping *job, size_t before, size_t row, pap_error *err)
{
    pap_names keys = job->step->by;
    keys.capacity = keys.count;
    for (size_t k = 0; k < job->step->order.count; k++)
        pap_names_add(&job->scratch, &keys, job->step->order.items[k]);
    return pap_fail(err, PAP_EINPUT,
                    "two rows have %s, so neither comes first: %s and %s. Add a column to "
                    "\"order\" that tells them apart",
                    pap_rows_values(&job->scratch, job->rows, &keys, row),
                    pap_rows_line(&job->scratch, job->rows, before < row ? before : row),
                    pap_rows_line(&job->scratch, job->rows, before < row ? row : before));
}

static pap_status put_in_order(pap_stepping *job, pap_scope *scope, pap_error *err)
{
    const pap_names *order = &job->step->order;
    const size_t count = job->rows->count;
    const double **given, **keys = PAP_NEW(&job->scratch, const double *, order->count + 1);
    if (pap_rows_keys(&job->scratch, job->rows, order, &given, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t k = 0; k < order->count; k++) {
        keys[k + 1] = given[k];
        for (size_t row = 0; row < count; row++)
            if (isnan(given[k][row]))
                return pap_fail(err, PAP_EINPUT,
                                "%s is missing, so the row has no place in the order. Drop such "
                                "rows first, with keep",
                                pap_rows_cell(&job->scratch, job->rows, order->items[k], row));
    }
    double *group = PAP_NEW(&job->scratch, double, count);
    for (size_t row = 0; row < count; row++)
        group[row] = scope->groups->of_row[row];
    keys[0] = group;
    const uint32_t *sorted = scope->order =
        pap_rows_sort(&job->scratch, keys, order->count + 1, count);
    for (size_t i = 1; i < count; i++) {
        size_t same = 0;
        while (same <= order->count && keys[same][sorted[i - 1]] == keys[same][sorted[i]])
            same++;
        if (same > order->count)
            return refuse_tie(job, sorted[i - 1], sorted[i], err);
    }
    return PAP_OK;
}

static pap_status make_scope(pap_stepping *job, pap_scope *scope, pap_error *err)
{
    const double **keys;
    if (pap_rows_keys(&job->scratch, job->rows, &job->step->by, &keys, err) != PAP_OK)
        return PAP_EINPUT;
    pap_groups *groups = PAP_NEW(&job->scratch, pap_groups, 1);
    *groups = pap_groups_find(&job->scratch, keys, job->step->by.count, job->rows->count);
    *scope = pap_rows_scope(job->rows, job->pool);
    scope->groups = groups;
    return job->step->order.count ? put_in_order(job, scope, err) : PAP_OK;
}

/* Whether it reads a column that only a source which is yet to come could bring. */
static bool waits(const pap_rows *rows, const pap_scope *scope, const pap_node *node)
{
    if (!rows->partial)
        return false;
    if (node->kind == PAP_NODE_NAME)
        return !pap_rows_find(rows, node->text) && !pap_names_has(&scope->summaries, node->text);
    for (size_t i = 0; i < node->count; i++)
        if (waits(rows, scope, node->arguments[i]))
            return true;
    return false;
}

static pap_status assign(pap_stepping *job, const pap_scope *scope,
                         const pap_named_expression *expression, pap_extent extent, pap_rows *to,
                         pap_error *err)
{
    pap_rows_column column = {.name = expression->name, .origin = expression};
    double *values = pap_values_new(to->count);
    if (pap_evaluate(scope, expression->node, extent, job->texts, values, &column.series, err) !=
        PAP_OK) {
        free(values);
        return PAP_EINPUT;
    }
    pap_rows_put(to, column, values);
    return PAP_OK;
}

static void drop_spent(const pap_stepping *job, size_t index)
{
    const pap_names *spent = &job->demand->spent[index];
    for (size_t i = 0; !job->keeps_all && i < spent->count; i++)
        pap_rows_drop(job->rows, spent->items[i]);
}

pap_status pap_step_set(pap_stepping *job, pap_error *err)
{
    pap_scope scope;
    if (make_scope(job, &scope, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t i = 0; i < job->step->count; i++) {
        const pap_named_expression *expression = &job->step->expressions[i];
        if (job->demand->idle[i] || waits(job->rows, &scope, expression->node))
            pap_rows_drop(job->rows, expression->name);
        else if (assign(job, &scope, expression, PAP_FOR_ROW, job->rows, err) != PAP_OK)
            return PAP_EINPUT;
        drop_spent(job, i);
    }
    return PAP_OK;
}

static void note_dropped(pap_stepping *job, const bool *lost, size_t count)
{
    uint32_t *rows = PAP_NEW(&job->scratch, uint32_t, count + 1);
    for (size_t row = 0, next = 0; next < count; row++) {
        rows[next] = (uint32_t)row;
        next += lost[row];
    }
    job->dropped = pap_rows_new(job->rows->name, count);
    const char *const names[] = {job->pipeline->id, job->pipeline->treatment};
    for (size_t i = 0; i < PAP_COUNT(names); i++) {
        const pap_rows_column *column = pap_rows_find(job->rows, names[i]);
        pap_rows_put_gathered(job->dropped, column, column != NULL, rows, job->pool);
    }
}

pap_status pap_step_keep(pap_stepping *job, pap_error *err)
{
    const pap_node *condition = job->step->expressions->node;
    const size_t count = job->rows->count;
    pap_scope scope;
    pap_series holds;
    if (make_scope(job, &scope, err) != PAP_OK)
        return PAP_EINPUT;
    if (waits(job->rows, &scope, condition))
        return PAP_OK;
    double *values = pap_arena_adopt(&job->scratch, pap_values_new(count));
    if (pap_evaluate(&scope, condition, PAP_FOR_ROW, &job->scratch, values, &holds, err) != PAP_OK)
        return PAP_EINPUT;
    if (holds.type != PAP_TYPE_LOGICAL && !pap_series_is_empty(&holds, count))
        return pap_node_fail(
            condition, err, "this gives %s, but keep needs TRUE or FALSE. Compare it, as in x == 1",
            holds.type == PAP_TYPE_TEXT ? "text" : "numbers");
    bool *lost = PAP_NEW(&job->scratch, bool, count);
    uint32_t *kept = PAP_NEW(&job->scratch, uint32_t, count);
    size_t left = 0;
    for (size_t row = 0; row < count; row++) {
        lost[row] = values[row] != 1;
        kept[left] = (uint32_t)row;
        left += !lost[row];
    }
    job->flow = pap_flow_count(job->pipeline, job->rows, lost);
    note_dropped(job, lost, count - left);
    drop_spent(job, 0);
    if (left < count)
        pap_rows_select(job->rows, kept, left, job->pool);
    return PAP_OK;
}

pap_status pap_step_collapse(pap_stepping *job, pap_error *err)
{
    const pap_table_step *step = job->step;
    pap_scope scope;
    if (make_scope(job, &scope, err) != PAP_OK)
        return PAP_EINPUT;
    pap_rows *out = pap_rows_new(job->rows->name, scope.groups->count);
    pap_rows_inherit(out, job->rows,
                     job->rows->count ? scope.groups->first : (uint32_t[]){PAP_NO_ROW}, false);
    for (size_t k = 0; k < step->by.count; k++)
        pap_rows_put_gathered(out, pap_rows_find(job->rows, step->by.items[k]), 1,
                              scope.groups->first, job->pool);
    pap_series *summaries = PAP_NEW(&job->scratch, pap_series, step->count);
    scope.summary_values = summaries;
    for (size_t i = 0; i < step->count; i++) {
        const pap_named_expression *expression = &step->expressions[i];
        if (job->demand->idle[i] || waits(job->rows, &scope, expression->node))
            continue;
        if (assign(job, &scope, expression, PAP_FOR_GROUP, out, err) != PAP_OK) {
            pap_rows_free(out);
            return PAP_EINPUT;
        }
        pap_names_add(&job->scratch, &scope.summaries, expression->name);
        summaries[pap_names_find(&scope.summaries, expression->name)] =
            pap_rows_find(out, expression->name)->series;
    }
    pap_step_replace(job, out);
    return PAP_OK;
}
