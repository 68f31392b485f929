#include "mechanism/plan/dataset.h"

#include "estimators/design/uses.h"
#include "mechanism/plan/sources.h"

/* Lets a trial's files lack its treatments, as a baseline does. */
static void spare_treatments(pap_arena *arena, const pap_plan *plan, pap_table_request *request)
{
    if (plan->design.type == PAP_OBSERVATIONAL || pap_plan_has_tables(plan))
        return;
    json_t *uses = pap_dataset_uses(plan, NULL);
    pap_column_request *columns = PAP_NEW(arena, pap_column_request, request->column_count);
    for (size_t i = 0; i < request->column_count; i++) {
        columns[i] = request->columns[i];
        columns[i].optional |= (pap_uses_of(uses, columns[i].name) & PAP_USE_TREATMENT) != 0;
    }
    request->columns = columns;
    json_decref(uses);
}

static pap_status read_sources(const pap_plan *plan, const char *name, const pap_names *files,
                               bool partial, pap_pool *pool, pap_dataset *out, pap_error *err)
{
    pap_arena arena = {0};
    const char *paths[PAP_MAX_SOURCES];
    pap_table_request *requests = pap_source_requests(&arena, plan, name, pool);
    if (partial)
        spare_treatments(&arena, plan, requests);
    pap_status status =
        name && !pap_names_has(&plan->datasets, name)
            ? pap_fail(err, PAP_EINPUT, "%s has no dataset \"%s\". %s", plan->source, name,
                       pap_names_advice(&arena, &plan->datasets, name))
            : pap_source_paths(plan, requests, files, partial, paths, err);
    out->whole = true;
    for (size_t i = 0; status == PAP_OK && i < plan->source_count; i++) {
        if (paths[i])
            status = pap_source_read(plan, paths[i], &requests[i], &out->sources[i], err);
        out->whole = out->whole && (paths[i] || !requests[i].columns);
    }
    if (status == PAP_OK)
        out->tables = pap_tables_new(plan, name, out->sources, pool);
    pap_arena_free(&arena);
    return status;
}

pap_status pap_dataset_open(const pap_plan *plan, const char *name, const pap_names *files,
                            pap_pool *pool, pap_dataset *out, pap_error *err)
{
    return read_sources(plan, name, files, true, pool, out, err);
}

pap_status pap_dataset_build(pap_dataset *dataset, pap_error *err)
{
    const pap_status status = pap_tables_build(dataset->tables, err);
    return status == PAP_OK ? pap_frame_build_all(dataset->tables, &dataset->frame, err) : status;
}

pap_status pap_dataset_read(const pap_plan *plan, const char *name, const pap_names *files,
                            pap_pool *pool, pap_dataset *out, pap_error *err)
{
    const pap_status status = read_sources(plan, name, files, false, pool, out, err);
    return status == PAP_OK ? pap_dataset_build(out, err) : status;
}

void pap_dataset_free(pap_dataset *dataset)
{
    pap_frame_free(dataset->frame);
    pap_tables_free(dataset->tables);
    pap_source_tables_free(dataset->sources);
    *dataset = (pap_dataset){0};
}
