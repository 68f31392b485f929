#include "data/steps/demand.h"

#include <string.h>

#include "data/read/request.h"

pap_demand pap_demand_start(const pap_pipeline *pipeline)
{
    pap_demand demand = {.pipeline = pipeline};
    demand.tables = PAP_NEW(&demand.arena, pap_table_demand, pipeline->count);
    return demand;
}

static json_t *columns_of(pap_demand *demand, size_t table)
{
    if (!demand->tables[table].columns)
        demand->tables[table].columns = json_object();
    return demand->tables[table].columns;
}

static void add(json_t *set, const char *name, bool firmly)
{
    if (name && !json_is_true(json_object_get(set, name)))
        json_object_set_new_nocheck(set, name, json_boolean(firmly));
}

static void add_all(json_t *set, const pap_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        add(set, names->items[i], true);
}

void pap_demand_want(pap_demand *demand, size_t table, const json_t *columns)
{
    json_t *set = columns_of(demand, table), *given = (json_t *)columns;
    demand->tables[table].is_goal = true;
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
        add(set, json_object_iter_key(at), true);
}

/* One step, on the way backwards. */
typedef struct {
    pap_demand *demand;
    const pap_table_step *step;
    pap_step_demand *out;
    json_t *live;
    bool everything;
} walk;

static void add_reads(json_t *set, const pap_node *node)
{
    if (node->kind == PAP_NODE_NAME)
        add(set, node->text, true);
    for (size_t i = 0; i < node->count; i++)
        add_reads(set, node->arguments[i]);
}

static void add_flow(const walk *at, json_t *set)
{
    add(set, at->demand->pipeline->id, false);
    add(set, at->demand->pipeline->treatment, false);
}

static void through_expression(const walk *at, size_t index)
{
    const pap_named_expression *expression = &at->step->expressions[index];
    const bool needed = !expression->name || json_object_get(at->live, expression->name);
    json_t *reads = json_object(), *firmly;
    at->out->idle[index] = !needed && !at->everything;
    if (!at->out->idle[index])
        add_reads(reads, expression->node);
    if (!index) {
        add_all(reads, &at->step->by);
        add_all(reads, &at->step->order);
    }
    if (!expression->name)
        add_flow(at, reads);

    pap_arena *arena = &at->demand->arena;
    pap_names *spent = &at->out->spent[index];
    spent->capacity = json_object_size(reads) + 1;
    spent->items = PAP_NEW(arena, const char *, spent->capacity);
    const char *name;
    json_object_foreach (reads, name, firmly)
        if (!json_object_get(at->live, name))
            spent->items[spent->count++] = pap_arena_printf(arena, "%s", name);
    if (!needed)
        spent->items[spent->count++] = expression->name;
    else if (expression->name)
        json_object_del(at->live, expression->name);
    json_object_foreach (reads, name, firmly)
        add(at->live, name, json_is_true(firmly));
    json_decref(reads);
}

static void through_collapse(const walk *at)
{
    json_object_clear(at->live);
    for (size_t i = at->step->count; i-- > 0;) {
        const pap_named_expression *expression = &at->step->expressions[i];
        at->out->idle[i] = !at->everything && !json_object_get(at->out->after, expression->name) &&
                           !json_object_get(at->live, expression->name);
        json_object_del(at->live, expression->name);
        if (!at->out->idle[i])
            add_reads(at->live, expression->node);
    }
    add_all(at->live, &at->step->order);
}

static json_t *take(const walk *at)
{
    at->demand->tables[at->step->other].takers++;
    return columns_of(at->demand, at->step->other);
}

static void through_join(const walk *at)
{
    const pap_table_step *step = at->step;
    json_t *right = take(at), *firmly;
    const size_t skip = strlen(step->prefix);
    const char *name;
    add_all(right, &step->by);
    add_all(right, &step->columns);
    json_object_foreach (at->live, name, firmly)
        if (!step->columns.count && strncmp(name, step->prefix, skip) == 0 && name[skip] &&
            strcmp(name, PAP_ROW_NUMBER) != 0)
            add(right, name + skip, json_is_true(firmly));
    add_flow(at, at->live);
}

static void pass_on(const walk *at)
{
    json_t *other = take(at), *firmly;
    const char *name;
    json_object_foreach (at->live, name, firmly)
        add(other, name, json_is_true(firmly));
}

static void through_step(const walk *at)
{
    const pap_table_step *step = at->step;
    at->out->idle = PAP_NEW(&at->demand->arena, bool, step->count);
    if (step->kind == PAP_STEP_SET || step->kind == PAP_STEP_KEEP) {
        at->out->spent = PAP_NEW(&at->demand->arena, pap_names, step->count);
        for (size_t i = step->count; i-- > 0;)
            through_expression(at, i);
        return;
    }
    at->out->after = json_copy(at->live);
    if (step->kind == PAP_STEP_FROM || step->kind == PAP_STEP_APPEND) {
        pass_on(at);
    } else if (step->kind == PAP_STEP_JOIN) {
        through_join(at);
    } else if (step->kind == PAP_STEP_COLLAPSE) {
        through_collapse(at);
    } else if (step->kind == PAP_STEP_LONGER) {
        json_object_del(at->live, step->names);
        json_object_del(at->live, step->values_to);
        add_all(at->live, &step->columns);
    } else {
        json_object_clear(at->live);
        add(at->live, step->names, true);
        add_all(at->live, &step->columns);
    }
    add_all(at->live, &step->by);
}

void pap_demand_settle(pap_demand *demand, bool everything)
{
    const pap_pipeline *pipeline = demand->pipeline;
    for (size_t t = pipeline->count; t-- > pipeline->source_count;) {
        if (!demand->tables[t].columns && !everything)
            continue;
        const pap_table_spec *table = &pipeline->tables[t];
        json_t *live = json_copy(columns_of(demand, t));
        demand->tables[t].steps = PAP_NEW(&demand->arena, pap_step_demand, table->step_count);
        for (size_t s = table->step_count; s-- > 0;)
            through_step(
                &(walk){demand, &table->steps[s], &demand->tables[t].steps[s], live, everything});
        json_decref(live);
    }
}

void pap_demand_free(pap_demand *demand)
{
    for (size_t t = 0; demand->tables && t < demand->pipeline->count; t++) {
        json_decref(demand->tables[t].columns);
        for (size_t s = 0; demand->tables[t].steps && s < demand->pipeline->tables[t].step_count;
             s++)
            json_decref(demand->tables[t].steps[s].after);
    }
    pap_arena_free(&demand->arena);
    *demand = (pap_demand){0};
}
