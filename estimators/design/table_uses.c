#include "estimators/design/table_uses.h"

const pap_model *pap_hypothesis_model(const pap_hypothesis *hypothesis, size_t index)
{
    if (hypothesis->kind == PAP_HYPOTHESIS_EFFECT)
        return index ? NULL : hypothesis->model;
    return index < hypothesis->term.model_count ? hypothesis->term.models[index] : NULL;
}

static void add_design(json_t *uses, const pap_plan *plan)
{
    const char *const names[] = {plan->id, plan->design.block, plan->design.cluster};
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        pap_uses_add(uses, names[i], PAP_USE_OTHER | PAP_WANT_LABELS);
}

void pap_uses_add_on_table(json_t *uses, const pap_plan *plan, const pap_hypothesis *hypothesis,
                           size_t table)
{
    const pap_model *model;
    for (size_t m = 0; (model = pap_hypothesis_model(hypothesis, m)); m++) {
        if (pap_plan_table(plan, model->table) != table)
            continue;
        add_design(uses, plan);
        for (size_t i = 0; i < model->read_count; i++)
            pap_uses_add_expression(uses, model->reads[i].node, model->reads[i].use);
        if (hypothesis->kind != PAP_HYPOTHESIS_EFFECT)
            continue;
        json_t *own = pap_hypothesis_uses(plan, hypothesis), *bits;
        const char *name;
        json_object_foreach (own, name, bits)
            pap_uses_add(uses, name, (unsigned)json_integer_value(bits));
        json_decref(own);
    }
}

size_t pap_first_table(const pap_plan *plan, const char *dataset)
{
    size_t first = plan->table;
    for (size_t i = dataset ? plan->hypothesis_count : 0; i-- > 0;) {
        const pap_model *model = pap_hypothesis_model(&plan->hypotheses[i], 0);
        if (!model || !pap_hypothesis_in(&plan->hypotheses[i], dataset))
            continue;
        first = pap_plan_table(plan, model->table);
        if (first == plan->table)
            break;
    }
    return first;
}

static void leave_out_derived(json_t *uses, const pap_plan *plan, size_t table)
{
    if (table == plan->table)
        pap_uses_expand(uses, plan);
    for (size_t i = 0; table == plan->table && i < plan->derive_count; i++)
        json_object_del(uses, plan->derive[i].name);
}

json_t *pap_table_uses(const pap_plan *plan, const char *dataset, size_t table)
{
    json_t *uses = json_object();
    if (table == pap_first_table(plan, dataset))
        add_design(uses, plan);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_in(&plan->hypotheses[i], dataset))
            pap_uses_add_on_table(uses, plan, &plan->hypotheses[i], table);
    const bool analysed = json_object_size(uses) > 0;
    if (table == plan->table && analysed && !plan->datasets.count)
        pap_uses_add_covariates(uses, plan, &plan->covariates);
    if (analysed && plan->design.type != PAP_OBSERVATIONAL)
        pap_uses_add(uses, plan->treatment, PAP_USE_TREATMENT | PAP_WANT_LABELS);
    for (size_t i = 0; i < plan->summary_count; i++)
        if (pap_plan_table(plan, plan->summaries[i].table) == table)
            pap_uses_add_summary(uses, &plan->summaries[i], dataset);
    if (!json_object_size(uses)) {
        json_decref(uses);
        return NULL;
    }
    leave_out_derived(uses, plan, table);
    return uses;
}

pap_demand pap_dataset_demand(const pap_plan *plan, const char *dataset)
{
    pap_demand demand = pap_demand_start(&plan->pipeline);
    for (size_t table = 0; table < plan->pipeline.count; table++) {
        json_t *uses = pap_table_uses(plan, dataset, table);
        if (uses)
            pap_demand_want(&demand, table, uses);
        json_decref(uses);
    }
    pap_demand_settle(&demand, !dataset);
    return demand;
}

static void want_for(pap_demand *demand, const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    const pap_model *model;
    for (size_t i = 0; i < hypothesis->part_count; i++)
        want_for(demand, plan, &plan->hypotheses[hypothesis->parts[i].hypothesis]);
    for (size_t m = 0; (model = pap_hypothesis_model(hypothesis, m)); m++) {
        const size_t table = pap_plan_table(plan, model->table);
        json_t *uses = json_object();
        pap_uses_add_on_table(uses, plan, hypothesis, table);
        leave_out_derived(uses, plan, table);
        pap_demand_want(demand, table, uses);
        json_decref(uses);
    }
}

pap_demand pap_hypothesis_demand(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    pap_demand demand = pap_demand_start(&plan->pipeline);
    want_for(&demand, plan, hypothesis);
    pap_demand_settle(&demand, false);
    return demand;
}
