#include "mechanism/plan/sources.h"

#include <string.h>

#include "data/expression/columns.h"
#include "data/units.h"
#include "estimators/design/table_uses.h"
#include "mechanism/plan/columns.h"

pap_table_request *pap_source_requests(pap_arena *arena, const pap_plan *plan, const char *dataset,
                                       pap_pool *pool)
{
    pap_table_request *requests = PAP_NEW(arena, pap_table_request, plan->source_count);
    if (!pap_plan_has_tables(plan)) {
        *requests = pap_plan_request(arena, plan, dataset, pool);
        return requests;
    }
    pap_demand demand = pap_dataset_demand(plan, dataset);
    for (size_t s = 0; s < plan->source_count; s++) {
        json_t *asked = demand.tables[s].columns;
        pap_column_request *columns = PAP_NEW(arena, pap_column_request, json_object_size(asked));
        requests[s] = pap_source_request(&plan->sources[s]);
        requests[s].columns = asked ? columns : NULL;
        requests[s].id = json_object_get(asked, plan->id) ? plan->id : NULL;
        requests[s].raw_text = true;
        requests[s].pool = pool;
        for (void *at = json_object_iter(asked); at; at = json_object_iter_next(asked, at)) {
            const char *name = pap_arena_printf(arena, "%s", json_object_iter_key(at));
            columns[requests[s].column_count++] =
                (pap_column_request){name, PAP_WANT_VALUES, strcmp(name, PAP_ROW_NUMBER) != 0};
        }
    }
    pap_demand_free(&demand);
    return requests;
}

const pap_source_spec *pap_source_named(const pap_plan *plan, const char *argument,
                                        const char **path)
{
    *path = argument;
    for (const pap_source_spec *source = plan->sources; source < plan->sources + plan->source_count;
         source++) {
        const size_t size = strlen(source->name);
        if (strncmp(argument, source->name, size) == 0 && argument[size] == '=') {
            *path = argument + size + 1;
            return source;
        }
    }
    return NULL;
}

static const char *usage(pap_arena *arena, const pap_names *needed)
{
    pap_names words = {0};
    for (size_t i = 0; i < needed->count; i++)
        pap_names_add(arena, &words, pap_arena_printf(arena, "%s=FILE", needed->items[i]));
    return pap_names_join(arena, &words);
}

static pap_status place(pap_arena *arena, const pap_plan *plan, const pap_names *needed,
                        const char *argument, const char **paths, pap_error *err)
{
    const char *path;
    const pap_source_spec *source = pap_source_named(plan, argument, &path);
    const int size = (int)strcspn(argument, "=/\\.");
    if (!source && argument[size] == '=' && plan->sources->declared) {
        const char *name = pap_arena_printf(arena, "%.*s", size, argument);
        return pap_fail(err, PAP_EINPUT, "the plan has no source \"%s\". %s", name,
                        pap_names_advice(arena, needed, name));
    }
    if (!source && needed->count != 1)
        return pap_fail(err, PAP_EINPUT, "say which source %s is. The plan takes %s", argument,
                        usage(arena, needed));
    source = source ? source : pap_plan_source(plan, needed->items[0]);
    if (paths[source - plan->sources])
        return pap_fail(err, PAP_EINPUT,
                        "two files are given for the source \"%s\". Give one; to stack files, make "
                        "each a source and append them in a table",
                        source->name);
    paths[source - plan->sources] = path;
    return *path ? PAP_OK
                 : pap_fail(err, PAP_EINPUT,
                            "%s names no file. Leave no space after the =", argument);
}

pap_status pap_source_paths(const pap_plan *plan, const pap_table_request *requests,
                            const pap_names *arguments, bool partial, const char **paths,
                            pap_error *err)
{
    pap_arena arena = {0};
    pap_names needed = {0}, lacking = {0};
    for (size_t s = 0; s < plan->source_count; s++) {
        paths[s] = NULL;
        pap_names_add(&arena, &needed, requests[s].columns ? plan->sources[s].name : NULL);
    }
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < arguments->count; i++)
        status = place(&arena, plan, &needed, arguments->items[i], paths, err);
    for (size_t s = 0; s < plan->source_count; s++)
        if (!requests[s].columns)
            paths[s] = NULL;
        else if (!paths[s])
            pap_names_add(&arena, &lacking, plan->sources[s].name);
    if (status == PAP_OK && lacking.count && !partial)
        status =
            pap_fail(err, PAP_EINPUT, "the plan reads more files. Add %s", usage(&arena, &lacking));
    pap_arena_free(&arena);
    return status;
}

static bool takes_one_row_a_unit(const pap_plan *plan)
{
    bool typed = false;
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (plan->hypotheses[i].kind == PAP_HYPOTHESIS_EFFECT)
            return true;
        typed = typed || plan->hypotheses[i].kind == PAP_HYPOTHESIS_TERM;
    }
    return !typed;
}

static pap_status check_source(const pap_plan *plan, const pap_table_request *request,
                               const pap_table *table, pap_error *err)
{
    if (!pap_plan_has_tables(plan))
        return pap_units_check_named(table, pap_table_column(table, plan->id), err);
    if (table->column_count || !request->column_count)
        return PAP_OK;
    pap_arena arena = {0};
    pap_names asked = {0};
    for (size_t i = 0; i < request->column_count && i < 8; i++)
        pap_names_add(&arena, &asked, request->columns[i].name);
    pap_error_set(err,
                  "%s has none of the columns that the plan reads, such as %s. Check that it is "
                  "the right file; if it has no header, list its \"columns\" in the plan",
                  table->source, pap_names_join(&arena, &asked));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_source_read(const pap_plan *plan, const char *path, const pap_table_request *request,
                           pap_table **out, pap_error *err)
{
    if (!pap_plan_has_tables(plan) && takes_one_row_a_unit(plan))
        return pap_units_read(path, request, out, err);
    pap_table *table = NULL;
    pap_status status = pap_table_read(path, request, &table, err);
    if (status == PAP_OK)
        status = check_source(plan, request, table, err);
    if (status != PAP_OK) {
        pap_table_free(table);
        return status;
    }
    pap_arena arena = {0};
    if (!pap_plan_has_tables(plan))
        (void)pap_source_sort(&arena, plan, &(pap_names){0}, table, request->pool);
    pap_arena_free(&arena);
    *out = table;
    return PAP_OK;
}

pap_names pap_source_sort(pap_arena *arena, const pap_plan *plan, const pap_names *earlier,
                          pap_table *table, pap_pool *pool)
{
    /* With keys first, a corrected cell seldom moves a row. */
    pap_names first = *earlier;
    first.capacity = first.count;
    pap_names_add(arena, &first, plan->id);
    for (size_t t = 0; t < plan->pipeline.count; t++)
        for (size_t s = 0; s < plan->pipeline.tables[t].step_count; s++) {
            const pap_table_step *step = &plan->pipeline.tables[t].steps[s];
            for (size_t k = 0; k < step->by.count + step->order.count; k++)
                pap_names_add(arena, &first,
                              k < step->by.count ? step->by.items[k]
                                                 : step->order.items[k - step->by.count]);
            pap_names_add(arena, &first, step->names);
        }
    const pap_names keys = pap_table_keys(arena, table, &first);

    /* Ids are in the order of their labels, as in a plan with no tables. */
    pap_arena scratch = {0};
    pap_table *labelled = pap_table_share(&scratch, table);
    const pap_column *id = pap_table_column(table, plan->id);
    if (id && !id->codes) {
        const pap_series series = pap_series_of_column(&scratch, id, table->rows);
        pap_column labels;
        if (pap_column_of_series(&scratch, table, id->name, &series, PAP_WANT_LABELS, &labels,
                                 &(pap_error){0}) == PAP_OK)
            pap_table_put(&scratch, labelled, &labels);
    }
    pap_table_reorder(table, pap_table_sort(&scratch, labelled, &keys), pool);
    pap_arena_free(&scratch);
    return keys;
}

void pap_source_tables_free(pap_table *tables[PAP_MAX_SOURCES])
{
    for (size_t i = 0; i < PAP_MAX_SOURCES; i++) {
        pap_table_free(tables[i]);
        tables[i] = NULL;
    }
}
