#include "mechanism/plan/dataset.h"

#include "data/units.h"
#include "mechanism/plan/columns.h"

pap_status pap_dataset_read(const pap_plan *plan, const char *name, const char *path,
                            pap_pool *pool, pap_dataset *out, pap_error *err)
{
    pap_arena arena = {0};
    pap_status status = PAP_OK;
    if (name && !pap_names_has(&plan->datasets, name))
        status = pap_fail(err, PAP_EINPUT, "%s has no dataset \"%s\". %s", plan->source, name,
                          pap_names_advice(&arena, &plan->datasets, name));
    if (status == PAP_OK) {
        const pap_table_request request = pap_plan_request(&arena, plan, name, pool);
        status = pap_units_read(path, &request, &out->table, err);
    }
    if (status == PAP_OK)
        status = pap_frame_build(plan, out->table, name, &out->frame, err);
    pap_arena_free(&arena);
    return status;
}

void pap_dataset_free(pap_dataset *dataset)
{
    pap_frame_free(dataset->frame);
    pap_table_free(dataset->table);
    *dataset = (pap_dataset){0};
}
