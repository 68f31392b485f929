#include "verifier/sample/excluded.h"

#include <math.h>
#include <string.h>

#include "data/steps/finish.h"
#include "estimators/design/table_uses.h"
#include "study/files/cells.h"
#include "study/files/pack.h"

/* Makes each later keep that bears on the table keep every row. Gives whether any dropped one. */
static bool disarm(pap_arena *arena, const pap_tables *tables, size_t table, pap_pipeline *pipeline)
{
    static const pap_node always = {PAP_NODE_LOGICAL, .number = 1, .source = "TRUE", .end = 4};
    static const pap_named_expression condition = {NULL, &always};
    pap_table_spec *specs = PAP_NEW(arena, pap_table_spec, pipeline->count);
    memcpy(specs, pipeline->tables, pipeline->count * sizeof *specs);
    bool any = false;
    for (const pap_exclusion *keep = tables->lineages.all.tables[table].exclusions; keep;
         keep = keep->earlier) {
        if (!keep->condition.later)
            continue;
        pap_table_spec *spec = &specs[keep->table];
        if (spec->steps == pipeline->tables[keep->table].steps)
            spec->steps = memcpy(PAP_NEW(arena, pap_table_step, spec->step_count), spec->steps,
                                 spec->step_count * sizeof *spec->steps);
        ((pap_table_step *)spec->steps)[keep->step] =
            (pap_table_step){PAP_STEP_KEEP, .expressions = &condition, .count = 1};
        for (size_t i = 0; i < tables->steps.dropped_count; i++) {
            const pap_dropped *dropped = &tables->steps.dropped[i];
            any = any || (dropped->table == keep->table && dropped->step == keep->step &&
                          dropped->rows->count);
        }
    }
    pipeline->tables = specs;
    return any;
}

typedef struct {
    const pap_table *unkept; /* as the steps give it without those keeps, and with no outcome */
    const uint32_t *rows;    /* of the units that come back */
} returning;

static pap_cell returning_cell(const void *context, const pap_column *column, size_t index)
{
    const returning *job = context;
    return pap_cell_at(pap_table_column(job->unkept, column->name), job->rows[index]);
}

static bool has_place(const pap_plan *plan, const pap_table *table, size_t row)
{
    const char *const names[] = {plan->treatment, plan->design.block, plan->design.cluster};
    for (size_t i = 0; i < PAP_COUNT(names); i++) {
        const pap_column *column = names[i] ? pap_table_column(table, names[i]) : NULL;
        const pap_cell cell = pap_cell_at(column, row);
        if (column && !cell.label && isnan(cell.number))
            return false;
    }
    return true;
}

static const pap_table *put_back(pap_arena *arena, const pap_plan *plan, const pap_table *table,
                                 const pap_table *unkept)
{
    const pap_column *kept = pap_table_column(table, plan->id);
    const pap_column *id = pap_table_column(unkept, plan->id);
    const uint32_t *found =
        pap_labels_match(arena, id->levels, id->level_count, kept->levels, kept->level_count);
    const char **ids = PAP_NEW(arena, const char *, id->level_count);
    uint32_t *rows = PAP_NEW(arena, uint32_t, id->level_count);
    size_t count = 0;
    for (uint32_t row = 0; row < unkept->rows; row++)
        if (found[id->codes[row]] == PAP_NO_CODE && has_place(plan, unkept, row) &&
            (!count || id->codes[rows[count - 1]] != id->codes[row])) {
            ids[count] = id->levels[id->codes[row]];
            rows[count++] = row;
        }
    const returning job = {unkept, rows};
    const uint32_t *origins;
    return count ? pap_table_extend(arena, table, plan->id,
                                    &(pap_new_rows){ids, count, returning_cell, &job}, &origins)
                 : table;
}

static pap_status restore(pap_arena *arena, const pap_tables *tables, pap_analysed_table *own,
                          pap_error *err)
{
    const pap_plan *plan = tables->plan;
    pap_pipeline pipeline = plan->pipeline;
    if (!own->has_units || !disarm(arena, tables, own->index, &pipeline))
        return PAP_OK;
    json_t *uses = pap_table_uses(plan, tables->dataset, own->index), *wanted = json_object();
    pap_finished_column *columns = PAP_NEW(arena, pap_finished_column, own->table->column_count);
    size_t count = 0;
    for (size_t i = 0; i < own->table->column_count; i++) {
        const char *name = own->table->columns[i].name;
        const unsigned bits = pap_uses_of(uses, name);
        if (bits & PAP_USE_OUTCOME && !(bits & (PAP_USE_TREATMENT | PAP_USE_OTHER)))
            continue;
        columns[count++] = (pap_finished_column){.name = name, .want = pap_use_want(bits)};
        json_object_set_new(wanted, name, json_true());
    }
    pap_demand demand = pap_demand_start(&pipeline);
    pap_demand_want(&demand, own->index, wanted);
    pap_demand_settle(&demand, false);
    pap_steps run = {.demand = &demand, .sources = tables->sources, .pool = tables->pool};
    pap_table *unkept = NULL;
    pap_status status = pap_steps_run(&run, err);
    if (status == PAP_OK)
        status =
            pap_rows_finish(arena, run.tables[own->index], columns, count, plan->id, &unkept, err);
    /* Text that the steps made goes with their run. */
    for (size_t i = 0; status == PAP_OK && i < unkept->column_count; i++)
        for (size_t k = 0; k < unkept->columns[i].level_count; k++)
            unkept->columns[i].levels[k] =
                pap_arena_printf(arena, "%s", unkept->columns[i].levels[k]);
    if (status == PAP_OK)
        own->table = put_back(arena, plan, own->table, unkept);
    pap_steps_free(&run);
    pap_demand_free(&demand);
    json_decref(wanted);
    json_decref(uses);
    return status;
}

pap_status pap_frame_with_excluded(pap_arena *arena, const pap_frame *frame, pap_frame **out,
                                   pap_error *err)
{
    if (!pap_plan_has_tables(frame->plan))
        return PAP_OK;
    pap_tables *tables = PAP_NEW(arena, pap_tables, 1);
    *tables = *frame->tables;
    tables->analysed = PAP_NEW(arena, pap_analysed_table, tables->count);
    bool any = false;
    for (size_t i = 0; i < tables->count; i++) {
        tables->analysed[i] = frame->tables->analysed[i];
        if (restore(arena, frame->tables, &tables->analysed[i], err) != PAP_OK)
            return PAP_EINPUT;
        any = any || tables->analysed[i].table != frame->tables->analysed[i].table;
    }
    return any ? pap_frame_build_all(tables, out, err) : PAP_OK;
}
