#include "estimators/design/baseline.h"

#include <string.h>

#include "estimators/design/table_uses.h"

static bool is_named(const char *column, const char *name)
{
    return name && strcmp(column, name) == 0;
}

bool pap_plan_is_treatment(const pap_plan *plan, const char *column)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (is_named(column, plan->hypotheses[i].treatment))
            return true;
    return is_named(column, plan->treatment);
}

static pap_raw_column raw_column(const pap_plan *plan, size_t source, const char *name, bool read)
{
    const bool layout = is_named(name, plan->id) || is_named(name, plan->design.block) ||
                        is_named(name, plan->design.cluster);
    return (pap_raw_column){
        .source = source,
        .name = name,
        .baseline = layout || pap_source_is_baseline(&plan->sources[source], name),
        .layout = layout,
        .names_units = is_named(name, plan->id) || is_named(name, plan->design.cluster),
        .certain = read || pap_names_has(&plan->sources[source].baseline, name)};
}

static pap_raw_column *list_raw(pap_arena *arena, const pap_plan *plan,
                                const pap_table *const *sources, size_t *count)
{
    pap_demand demand = sources ? (pap_demand){0} : pap_dataset_demand(plan, NULL);
    size_t most = 0;
    for (size_t s = 0; s < plan->source_count; s++)
        most += !sources     ? json_object_size(demand.tables[s].columns)
                : sources[s] ? sources[s]->column_count
                             : 0;
    pap_raw_column *raw = PAP_NEW(arena, pap_raw_column, most);
    for (size_t s = 0; s < plan->source_count; s++) {
        json_t *asked = sources ? NULL : demand.tables[s].columns;
        for (void *at = json_object_iter(asked); at; at = json_object_iter_next(asked, at))
            raw[(*count)++] =
                raw_column(plan, s, pap_arena_printf(arena, "%s", json_object_iter_key(at)), false);
        for (size_t i = 0; sources && sources[s] && i < sources[s]->column_count; i++)
            raw[(*count)++] = raw_column(plan, s, sources[s]->columns[i].name, true);
    }
    pap_demand_free(&demand);
    return raw;
}

/* The columns that the hypotheses use in a role, on whichever table. */
static pap_lineage in_role(pap_plan_lineages *out, unsigned role)
{
    const pap_plan *plan = out->plan;
    pap_lineage whole = pap_lineage_new(&out->arena, &out->all);
    for (size_t table = 0; table < plan->pipeline.count; table++) {
        json_t *uses = pap_table_uses(plan, NULL, table), *bits;
        pap_arena scratch = {0};
        const char *name;
        json_object_foreach (uses, name, bits)
            if (json_integer_value(bits) & role &&
                (role != PAP_USE_TREATMENT || pap_plan_is_treatment(plan, name))) {
                const pap_lineage one = pap_lineage_of_column(&scratch, &out->all, table, name);
                pap_lineage_add(&out->all, &whole, &one);
            }
        pap_arena_free(&scratch);
        json_decref(uses);
    }
    return whole;
}

/* A column that the plan names as baseline vouches for what it is computed from, short of the
 * inputs of an outcome or a treatment. */
static void vouch(const pap_plan_lineages *out, pap_raw_column *raw, const char *name, bool layout,
                  const pap_lineage *suspect, bool *vouched)
{
    pap_arena scratch = {0};
    const pap_lineage own = pap_lineage_of_column(&scratch, &out->all, out->plan->table, name);
    for (size_t i = 0; i < out->all.raw_count; i++)
        if (pap_lineage_has(own.inputs, i) && !(own.built && pap_lineage_has(suspect->inputs, i))) {
            raw[i].layout = raw[i].layout || layout;
            raw[i].baseline = vouched[i] = true;
        }
    pap_arena_free(&scratch);
}

static void settle_raw(pap_plan_lineages *out, pap_raw_column *raw)
{
    const pap_plan *plan = out->plan;
    const pap_lineage treatments = in_role(out, PAP_USE_TREATMENT);
    pap_lineage suspect = in_role(out, PAP_USE_OUTCOME);
    pap_lineage_add(&out->all, &suspect, &treatments);
    bool *vouched = PAP_NEW(&out->arena, bool, out->all.raw_count);
    const char *const layout[] = {plan->id, plan->design.block, plan->design.cluster};
    for (size_t i = 0; i < PAP_COUNT(layout); i++)
        if (layout[i])
            vouch(out, raw, layout[i], true, &suspect, vouched);
    for (size_t i = 0; i < plan->covariates.count; i++)
        vouch(out, raw, plan->covariates.items[i], false, &suspect, vouched);
    out->of_treatment = PAP_NEW(&out->arena, bool, out->all.raw_count);
    for (size_t i = 0; i < out->all.raw_count; i++) {
        out->of_treatment[i] = pap_plan_is_treatment(plan, raw[i].name) ||
                               (pap_lineage_has(treatments.inputs, i) && !vouched[i]);
        raw[i].baseline = raw[i].baseline && !out->of_treatment[i];
    }
}

void pap_plan_lineages_trace(const pap_plan *plan, const pap_table *const *sources,
                             pap_plan_lineages *out)
{
    *out = (pap_plan_lineages){.plan = plan};
    size_t count = 0;
    pap_raw_column *raw = list_raw(&out->arena, plan, sources, &count);
    bool *whole = PAP_NEW(&out->arena, bool, plan->source_count);
    for (size_t s = 0; s < plan->source_count; s++) {
        whole[s] = plan->sources[s].all_baseline;
        out->declared = out->declared || json_object_get(plan->sources[s].json, "baseline");
    }
    const pap_lineages start = {
        .pipeline = &plan->pipeline, .raw = raw, .raw_count = count, .baseline_sources = whole};
    /* The first pass finds the raw columns behind the names that the plan gives a role. */
    out->all = start;
    pap_lineages_trace(&out->all);
    settle_raw(out, raw);
    pap_lineages_free(&out->all);
    out->all = start;
    pap_lineages_trace(&out->all);
}

void pap_plan_lineages_free(pap_plan_lineages *lineages)
{
    pap_lineages_free(&lineages->all);
    pap_arena_free(&lineages->arena);
}

bool pap_lineage_follows_treatment(const pap_plan_lineages *lineages, const pap_lineage *lineage)
{
    for (size_t i = 0; lineage->later && i < lineages->all.raw_count; i++)
        if (lineages->of_treatment[i] && pap_lineage_has(lineage->depends, i))
            return true;
    return false;
}
