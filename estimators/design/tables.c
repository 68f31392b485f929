#include "estimators/design/tables.h"

#include <stdlib.h>
#include <string.h>

#include "data/steps/finish.h"
#include "data/units.h"
#include "estimators/design/table_uses.h"

pap_tables *pap_tables_new(const pap_plan *plan, const char *dataset, pap_table *const *sources,
                           pap_pool *pool)
{
    pap_tables *tables = pap_alloc(1, sizeof *tables);
    *tables = (pap_tables){.plan = plan, .dataset = dataset, .pool = pool};
    for (size_t i = 0; i < plan->source_count; i++)
        tables->sources[i] = sources[i];
    if (pap_plan_has_tables(plan))
        tables->demand = pap_dataset_demand(plan, dataset);
    return tables;
}

/* What estimators use of the table. They take one row a unit, and only finite numbers. */
static json_t *estimators_uses(const pap_tables *tables, size_t table)
{
    const pap_plan *plan = tables->plan;
    json_t *uses = json_object();
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (h->kind == PAP_HYPOTHESIS_EFFECT && pap_hypothesis_in(h, tables->dataset))
            pap_uses_add_on_table(uses, plan, h, table);
    return uses;
}

static pap_rows *arms_of(const pap_pipeline *pipeline, const pap_rows *rows)
{
    pap_rows *arms = pap_rows_copy(rows->name, rows);
    json_t *names = json_pack("{sn}", pipeline->id);
    if (pipeline->treatment)
        json_object_set_new(names, pipeline->treatment, json_null());
    pap_rows_narrow(arms, names);
    json_decref(names);
    return arms;
}

static pap_status finish(pap_tables *tables, size_t index, json_t *uses, pap_error *err)
{
    const pap_plan *plan = tables->plan;
    const pap_rows *rows = tables->steps.tables[index];
    json_t *strict = estimators_uses(tables, index), *value;
    pap_finished_column *columns =
        PAP_NEW(&tables->arena, pap_finished_column, json_object_size(uses));
    size_t count = 0;
    const char *name;
    json_object_foreach (uses, name, value) {
        const unsigned bits = (unsigned)json_integer_value(value), own = pap_uses_of(strict, name);
        columns[count++] = (pap_finished_column){
            name, pap_use_want(bits),
            !pap_use_is_required(bits) || pap_names_has(&tables->spared, name),
            own & (PAP_WANT_NUMBERS | PAP_WANT_EITHER),
            bits & (PAP_USE_TREATMENT | PAP_USE_COVARIATE | PAP_USE_OTHER) &&
                strcmp(name, plan->id) != 0};
    }
    const bool one_row_each = json_object_size(strict) > 0;
    json_decref(strict);
    const bool has_units = pap_uses_of(uses, plan->id) & PAP_USE_OTHER;
    pap_table *table = NULL;
    if (pap_rows_finish(&tables->arena, rows, columns, count, has_units ? plan->id : NULL, &table,
                        err) != PAP_OK)
        return PAP_EINPUT;
    if (has_units && !table->rows)
        return pap_fail(err, PAP_EINPUT,
                        "table \"%s\" has no rows. See which step drops them with `pap check` and "
                        "--data",
                        rows->name);
    const uint32_t *order;
    if (one_row_each && pap_units_order(&tables->arena, table, pap_table_column(table, plan->id),
                                        &order, err) != PAP_OK) {
        pap_error_append(err,
                         "; or collapse the table by %s, or use a model, which takes several "
                         "rows a unit",
                         plan->id);
        return pap_fail_in(err, PAP_EINPUT, "table \"%s\": ", rows->name);
    }
    tables->analysed[tables->count++] =
        (pap_analysed_table){index, table, has_units, arms_of(&plan->pipeline, rows)};
    return PAP_OK;
}

static pap_status finish_if_used(pap_tables *tables, size_t index, pap_error *err)
{
    if (!tables->demand.tables[index].is_goal)
        return PAP_OK;
    if (!tables->steps.tables[index])
        return pap_fail(err, PAP_EINPUT, "table \"%s\" needs a source that was not given. Add it",
                        tables->plan->pipeline.tables[index].name);
    json_t *uses = pap_table_uses(tables->plan, tables->dataset, index);
    const pap_status status = finish(tables, index, uses, err);
    json_decref(uses);
    return status;
}

pap_status pap_tables_build(pap_tables *tables, pap_error *err)
{
    const pap_plan *plan = tables->plan;
    tables->analysed = PAP_NEW(&tables->arena, pap_analysed_table, plan->pipeline.count);
    if (!pap_plan_has_tables(plan)) {
        tables->analysed[tables->count++] = (pap_analysed_table){0, tables->sources[0], true, NULL};
        return PAP_OK;
    }
    tables->steps =
        (pap_steps){.demand = &tables->demand, .sources = tables->sources, .pool = tables->pool};
    const size_t first = pap_first_table(plan, tables->dataset);
    pap_status status = pap_steps_run(&tables->steps, err);
    if (status == PAP_OK)
        status = finish_if_used(tables, first, err);
    for (size_t i = 0; status == PAP_OK && i < plan->pipeline.count; i++)
        if (i != first)
            status = finish_if_used(tables, i, err);
    pap_steps_release_tables(&tables->steps);
    if (status == PAP_OK) {
        pap_plan_lineages_trace(plan, tables->sources, &tables->lineages);
        tables->descents = pap_descents_trace(&tables->arena, &tables->lineages);
    }
    return status;
}

void pap_tables_free(pap_tables *tables)
{
    if (!tables)
        return;
    for (size_t i = 0; i < tables->count; i++)
        pap_rows_free(tables->analysed[i].arms);
    pap_plan_lineages_free(&tables->lineages);
    pap_steps_free(&tables->steps);
    pap_demand_free(&tables->demand);
    pap_arena_free(&tables->arena);
    free(tables);
}

static bool is_among(const pap_exclusion *keep, const pap_dropped *dropped, bool later)
{
    while (keep && (keep->table != dropped->table || keep->step != dropped->step))
        keep = keep->earlier;
    return keep && keep->condition.later == later;
}

pap_names pap_tables_dropped(pap_arena *arena, const pap_tables *tables, size_t table, bool later)
{
    pap_names ids = {0};
    const pap_dropped *const end = tables->steps.dropped + tables->steps.dropped_count;
    for (const pap_dropped *dropped = tables->steps.dropped; dropped < end; dropped++)
        ids.capacity += dropped->rows->count;
    ids.items = PAP_NEW(arena, const char *, ids.capacity);
    for (const pap_dropped *dropped = tables->steps.dropped; dropped < end; dropped++) {
        const pap_rows_column *id = pap_rows_find(dropped->rows, tables->plan->id);
        if (!id || !is_among(tables->lineages.all.tables[table].exclusions, dropped, later))
            continue;
        for (size_t row = 0; row < dropped->rows->count; row++) {
            const double value = id->series.values[row];
            if (!isnan(value))
                ids.items[ids.count++] =
                    id->series.levels ? id->series.levels[(size_t)value]
                                      : pap_arena_printf(arena, "%s", pap_number_text(value).text);
        }
    }
    return ids;
}

pap_status pap_tables_run_whole(const pap_tables *tables, pap_steps *out, pap_error *err)
{
    *out = (pap_steps){.demand = &tables->demand,
                       .sources = tables->sources,
                       .keeps_all = true,
                       .pool = tables->pool};
    return pap_steps_run(out, err);
}
