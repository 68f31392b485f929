#include "study/draw/source_pins.h"

#include "estimators/design/table_uses.h"

static bool has_keys(const pap_plan *plan, const pap_roster *rosters, size_t count,
                     const pap_table *table)
{
    const pap_column *id = pap_table_column(table, plan->id);
    bool has = id && id->codes && !id->missing && table->rows;
    for (size_t i = 0; has && i < count; i++)
        if (rosters[i].of_clusters) {
            const pap_column *cluster = pap_table_column(table, plan->design.cluster);
            has = cluster && cluster->codes;
        }
    return has;
}

/* A later source may well measure a column again under its old name. */
static void add_source(pap_arena *arena, const pap_tables *tables, size_t source,
                       const pap_pins *own, pap_pins *all, bool *fixed)
{
    const pap_lineages *lineages = &tables->lineages.all;
    for (size_t i = 0; i < own->kept.count; i++)
        pap_names_add(arena, &all->kept, own->kept.items[i]);
    for (size_t i = 0; i < lineages->raw_count; i++) {
        const pap_raw_column *raw = &lineages->raw[i];
        if (raw->source == source && pap_names_has(&own->kept, raw->name))
            fixed[i] = true;
    }
    for (size_t i = 0; i < own->altered.count; i++)
        if (pap_source_is_baseline(&tables->plan->sources[source], own->altered.items[i])) {
            all->unit = all->altered.count ? all->unit : own->unit;
            all->path = all->altered.count ? all->path : own->path;
            pap_names_add(arena, &all->altered, own->altered.items[i]);
        }
}

static bool add_loose(pap_arena *arena, const pap_tables *tables, const bool *fixed,
                      const uint64_t *set, pap_names *out)
{
    const pap_lineages *lineages = &tables->lineages.all;
    bool any = false;
    for (size_t i = 0; i < lineages->raw_count; i++)
        if (!fixed[i] && pap_lineage_has(set, i)) {
            pap_names_add(arena, out,
                          pap_source_column(arena, tables->plan, lineages->raw[i].source,
                                            lineages->raw[i].name));
            any = true;
        }
    return any;
}

/* A name counts only if it is fixed in every table that has it. */
static pap_names fixed_columns(pap_arena *arena, const pap_tables *tables, const bool *fixed)
{
    pap_names names = {0}, loose = {0}, all = {0};
    for (const pap_analysed_table *own = tables->analysed; own < tables->analysed + tables->count;
         own++)
        for (size_t i = 0; i < own->table->column_count; i++) {
            const char *name = own->table->columns[i].name;
            pap_arena scratch = {0};
            const pap_lineage lineage =
                pap_lineage_of_column(&scratch, &tables->lineages.all, own->index, name);
            const bool is_loose =
                add_loose(&scratch, tables, fixed, lineage.inputs, &(pap_names){0}) ||
                (lineage.built && lineage.later);
            pap_names_add(arena, is_loose ? &loose : &all, name);
            pap_arena_free(&scratch);
        }
    for (size_t i = 0; i < all.count; i++)
        if (!pap_names_has(&loose, all.items[i]))
            pap_names_add(arena, &names, all.items[i]);
    return names;
}

pap_pins pap_pins_of_sources(pap_arena *arena, const pap_roster *rosters, size_t count,
                             const pap_tables *tables, const char *const *paths)
{
    const pap_plan *plan = tables->plan;
    if (!pap_plan_has_tables(plan)) {
        pap_pins pins = pap_pins_compare(arena, rosters, count, plan, 0, *tables->sources, *paths,
                                         tables->pool);
        pins.fixed = pins.kept;
        return pins;
    }
    const pap_lineages *lineages = &tables->lineages.all;
    bool *fixed = PAP_NEW(arena, bool, lineages->raw_count);
    for (size_t i = 0; i < lineages->raw_count; i++)
        fixed[i] = pap_plan_is_layout(plan, lineages->raw[i].name);
    pap_pins all = {.fixed_raw = fixed};
    pap_names absent = {0};
    for (size_t s = 0; s < plan->source_count; s++) {
        if (!tables->sources[s] || !has_keys(plan, rosters, count, tables->sources[s]))
            continue;
        const pap_pins own = pap_pins_compare(arena, rosters, count, plan, s, tables->sources[s],
                                              paths[s], tables->pool);
        add_source(arena, tables, s, &own, &all, fixed);
        for (size_t i = 0; i < own.absent.count; i++)
            pap_names_add(arena, &absent, own.absent.items[i]);
    }
    for (size_t i = 0; i < absent.count; i++)
        if (!pap_names_has(&all.kept, absent.items[i]) &&
            !pap_names_has(&all.altered, absent.items[i]))
            pap_names_add(arena, &all.absent, absent.items[i]);
    all.fixed = fixed_columns(arena, tables, fixed);
    return all;
}

bool pap_pins_add_loose_keeps(pap_arena *arena, const pap_pins *pins, const pap_tables *tables,
                              const pap_hypothesis *hypothesis, pap_names *out)
{
    bool any = false;
    const pap_model *model;
    for (size_t m = 0; pins->fixed_raw && (model = pap_hypothesis_model(hypothesis, m)); m++) {
        const size_t table = pap_plan_table(tables->plan, model->table);
        for (const pap_exclusion *keep = tables->lineages.all.tables[table].exclusions; keep;
             keep = keep->earlier)
            if (!keep->condition.later)
                any = add_loose(arena, tables, pins->fixed_raw, keep->condition.inputs, out) || any;
    }
    for (size_t i = 0; i < hypothesis->part_count; i++)
        any = pap_pins_add_loose_keeps(arena, pins, tables,
                                       &tables->plan->hypotheses[hypothesis->parts[i].hypothesis],
                                       out) ||
              any;
    return any;
}
