#include "estimators/design/rebuild.h"

#include "data/expression/columns.h"
#include "data/steps/stack.h"
#include "estimators/design/derived.h"
#include "estimators/design/uses.h"

static json_t *inputs_of(const pap_plan *plan, const char *column)
{
    json_t *uses = json_object();
    pap_uses_add(uses, column, PAP_USE_OUTCOME);
    pap_uses_expand(uses, plan);
    return uses;
}

static const pap_analysed_table *analysed_of(const pap_frame *frame)
{
    const pap_analysed_table *own = frame->tables->analysed;
    while (own->index != pap_plan_table(frame->plan, frame->name))
        own++;
    return own;
}

/* Whether a step builds this column of the frame's table from the plan's treatment. */
static bool is_stepped(const pap_frame *frame, const char *column)
{
    const pap_plan *plan = frame->plan;
    if (!frame->tables || !frame->tables->descents || frame->layout.units < frame->layout.rows ||
        pap_plan_is_treatment(plan, column) ||
        !pap_rows_find(analysed_of(frame)->arms, plan->treatment))
        return false;
    pap_arena arena = {0};
    const pap_plan_lineages *lineages = &frame->tables->lineages;
    const pap_lineage lineage =
        pap_lineage_of_column(&arena, &lineages->all, analysed_of(frame)->index, column);
    const bool follows = pap_lineage_follows_treatment(lineages, &lineage);
    pap_arena_free(&arena);
    return follows;
}

static bool any_stepped(const pap_frame *frame, json_t *uses)
{
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at))
        if (is_stepped(frame, json_object_iter_key(at)))
            return true;
    return false;
}

/* Puts a column of labels in `units`, with the type that the steps gave it. */
static void put_as_stepped(const pap_frame *frame, const pap_column *labels, pap_rows *units)
{
    const bool text =
        pap_rows_find(analysed_of(frame)->arms, labels->name)->series.type == PAP_TYPE_TEXT;
    double *values = pap_values_new(units->count);
    for (size_t row = 0; row < units->count; row++) {
        const uint32_t code = labels->codes[row];
        values[row] = code;
        if (code == PAP_NO_CODE || (!text && !pap_text_number(labels->levels[code], &values[row])))
            values[row] = NAN;
    }
    const pap_series series =
        text ? (pap_series){PAP_TYPE_TEXT, NULL, labels->levels, .level_count = labels->level_count}
             : (pap_series){.type = PAP_TYPE_NUMBER};
    pap_rows_put(units, (pap_rows_column){labels->name, .series = series}, values);
}

/* The frame's ids, in its order. */
static pap_rows *units_of(const pap_frame *frame)
{
    pap_rows *units = pap_rows_new("the units", frame->table->rows);
    put_as_stepped(frame, pap_table_column(frame->table, frame->plan->id), units);
    return units;
}

void pap_frame_lend_derived(const pap_frame *frame, pap_rows *rows)
{
    const pap_plan *plan = frame->plan;
    const char *id = plan->id;
    const uint32_t *matches = NULL;
    pap_arena arena = {0};
    pap_rows *units = units_of(frame);
    const pap_status status =
        pap_rows_match(&arena, rows, units, &(pap_names){&id, 1, 1}, &matches, &(pap_error){0});
    for (size_t i = 0; status == PAP_OK && i < plan->derive_count; i++) {
        const pap_column *column = pap_frame_column(frame, plan->derive[i].name);
        const pap_rows_column derived = {column->name,
                                         .series = {PAP_TYPE_NUMBER, .values = column->numbers}};
        pap_rows_put_gathered(rows, &derived, 1, matches, NULL);
    }
    pap_rows_free(units);
    pap_arena_free(&arena);
}

/* Takes the steps again, and replaces each column of `table` that follows the treatment. */
static pap_status step_again(const pap_frame *frame, const pap_column *treatment,
                             pap_arena *scratch, pap_table *table, pap_error *err)
{
    const pap_plan *plan = frame->plan;
    const pap_analysed_table *own = analysed_of(frame);
    const char *id = plan->id;
    json_t *wanted = json_pack("{sn}", id);
    for (size_t i = 0; i < table->column_count; i++)
        if (is_stepped(frame, table->columns[i].name))
            json_object_set_new(wanted, table->columns[i].name, json_true());
    pap_demand demand = pap_demand_start(&plan->pipeline);
    pap_demand_want(&demand, own->index, wanted);
    pap_demand_settle(&demand, false);
    pap_rows *arms = units_of(frame);
    put_as_stepped(frame, treatment, arms);
    const pap_redrawn redrawn = {pap_rows_find(own->arms, plan->treatment)->origin, arms};
    pap_steps run = {.demand = &demand, .sources = frame->tables->sources, .redrawn = &redrawn};
    const uint32_t *matches = NULL;
    pap_status status = pap_steps_run(&run, err);
    if (status == PAP_OK)
        status = pap_rows_match(scratch, arms, run.tables[own->index], &(pap_names){&id, 1, 1},
                                &matches, err);
    for (size_t i = 0; status == PAP_OK && i < table->column_count; i++) {
        pap_column *column = &table->columns[i];
        const pap_rows_column *built = pap_rows_find(run.tables[own->index], column->name);
        if (!built || built->series.levels || !pap_json_flag(wanted, column->name))
            continue;
        *column = pap_column_gather(
            scratch, &(pap_column){column->name, .numbers = (double *)built->series.values},
            matches, table->rows);
        status = pap_column_check_finite(table, column, NULL, err);
    }
    pap_steps_free(&run);
    pap_rows_free(arms);
    pap_demand_free(&demand);
    json_decref(wanted);
    return status;
}

bool pap_frame_follows(const pap_frame *frame, const char *column, const char *treatment)
{
    json_t *uses = inputs_of(frame->plan, column);
    const bool follows =
        pap_uses_of(uses, treatment) ||
        (pap_same_table(treatment, frame->plan->treatment) && any_stepped(frame, uses));
    json_decref(uses);
    return follows;
}

pap_recipe pap_recipe_of(pap_arena *arena, const pap_frame *frame, const char *column)
{
    const pap_plan *plan = frame->plan;
    json_t *uses = inputs_of(plan, column);
    pap_table *table = pap_table_like(arena, frame->table);
    for (size_t i = 0; i < frame->table->column_count; i++)
        if (pap_uses_of(uses, frame->table->columns[i].name))
            pap_table_put(arena, table, &frame->table->columns[i]);
    pap_recipe recipe = {column, *plan, table, any_stepped(frame, uses) ? frame : NULL};
    recipe.plan.derive = PAP_NEW(arena, pap_derivation, plan->derive_count);
    recipe.plan.derive_count = 0;
    for (size_t i = 0; i < plan->derive_count; i++)
        if (pap_uses_of(uses, plan->derive[i].name))
            recipe.plan.derive[recipe.plan.derive_count++] = plan->derive[i];
    json_decref(uses);
    return recipe;
}

const double *pap_recipe_follow(const pap_recipe *recipe, const pap_column *treatment,
                                pap_arena *scratch)
{
    pap_table *table = pap_table_share(scratch, recipe->table);
    pap_table_put(scratch, table, treatment);
    pap_error err;
    if (recipe->stepped && treatment->codes &&
        pap_same_table(treatment->name, recipe->plan.treatment) &&
        step_again(recipe->stepped, treatment, scratch, table, &err) != PAP_OK)
        return NULL;
    const pap_status status =
        pap_derive_columns(&recipe->plan, NULL, scratch, table,
                           PAP_NEW(scratch, const char *, recipe->plan.derive_count), &err);
    const pap_column *built = status == PAP_OK ? pap_table_column(table, recipe->column) : NULL;
    return built && built->missing < table->rows ? built->numbers : NULL;
}
