#include "mechanism/plan/columns.h"

#include "estimators/design/descent.h"
#include "estimators/design/table_uses.h"

/* The set's columns that come from the file. Releases the set. */
static pap_names of_the_file(pap_arena *arena, const pap_plan *plan, json_t *uses)
{
    pap_names names = {.items = PAP_NEW(arena, const char *, json_object_size(uses)),
                       .capacity = json_object_size(uses)};
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at))
        if (!pap_plan_derivation(plan, json_object_iter_key(at)))
            names.items[names.count++] = pap_arena_printf(arena, "%s", json_object_iter_key(at));
    json_decref(uses);
    return names;
}

pap_table_request pap_plan_request(pap_arena *arena, const pap_plan *plan, const char *dataset,
                                   pap_pool *pool)
{
    json_t *uses = pap_dataset_uses(plan, dataset);
    const pap_names names = of_the_file(arena, plan, json_incref(uses));
    pap_column_request *columns = PAP_NEW(arena, pap_column_request, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const unsigned bits = pap_uses_of(uses, names.items[i]);
        columns[i] = (pap_column_request){.name = names.items[i],
                                          .want = pap_use_want(bits),
                                          .optional = !pap_use_is_required(bits)};
    }
    json_decref(uses);
    pap_table_request request = pap_source_request(plan->sources);
    request.columns = columns;
    request.column_count = names.count;
    request.id = plan->id;
    request.pool = pool;
    return request;
}

/* Releases the demand. */
static pap_names of_the_sources(pap_arena *arena, const pap_plan *plan, pap_demand demand)
{
    pap_names names = {0};
    for (size_t s = 0; s < plan->source_count; s++)
        names.capacity += json_object_size(demand.tables[s].columns);
    names.items = PAP_NEW(arena, const char *, names.capacity);
    for (size_t s = 0; s < plan->source_count; s++) {
        json_t *asked = demand.tables[s].columns;
        for (void *at = json_object_iter(asked); at; at = json_object_iter_next(asked, at))
            names.items[names.count++] =
                pap_source_column(arena, plan, s, json_object_iter_key(at));
    }
    pap_demand_free(&demand);
    return names;
}

pap_names pap_dataset_columns(pap_arena *arena, const pap_plan *plan, const char *dataset)
{
    return pap_plan_has_tables(plan)
               ? of_the_sources(arena, plan, pap_dataset_demand(plan, dataset))
               : of_the_file(arena, plan, pap_dataset_uses(plan, dataset));
}

pap_names pap_hypothesis_columns(pap_arena *arena, const pap_plan *plan,
                                 const pap_hypothesis *hypothesis)
{
    return pap_plan_has_tables(plan)
               ? of_the_sources(arena, plan, pap_hypothesis_demand(plan, hypothesis))
               : of_the_file(arena, plan, pap_hypothesis_uses(plan, hypothesis));
}

void pap_column_sources(pap_arena *arena, const pap_plan *plan, const char *name, pap_names *out)
{
    json_t *uses = json_object();
    pap_uses_add(uses, name, PAP_USE_COVARIATE);
    pap_uses_expand(uses, plan);
    const pap_names names = of_the_file(arena, plan, json_incref(uses));
    for (size_t i = 0; i < names.count; i++)
        if (pap_uses_of(uses, names.items[i]) & PAP_USE_COVARIATE)
            pap_names_add(arena, out, names.items[i]);
    json_decref(uses);
}

void pap_outcome_sources(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *hypothesis,
                         pap_names *out)
{
    const pap_names *raw =
        pap_plan_has_tables(plan) ? &plan->descents[hypothesis - plan->hypotheses].raw : NULL;
    for (size_t i = 0; raw && i < raw->count; i++)
        pap_names_add(arena, out, raw->items[i]);
    if (!raw && hypothesis->kind == PAP_HYPOTHESIS_EFFECT)
        pap_column_sources(arena, plan, hypothesis->model->outcome, out);
    for (size_t m = 0; !raw && m < hypothesis->term.model_count; m++) {
        const pap_model *model = hypothesis->term.models[m];
        pap_names names = {0};
        for (size_t i = 0; i < model->read_count; i++)
            if (model->reads[i].use & PAP_USE_OUTCOME)
                pap_node_names(arena, model->reads[i].node, &names);
        for (size_t i = 0; i < names.count; i++)
            pap_column_sources(arena, plan, names.items[i], out);
    }
    for (size_t i = 0; i < hypothesis->part_count; i++)
        pap_outcome_sources(arena, plan, &plan->hypotheses[hypothesis->parts[i].hypothesis], out);
}
