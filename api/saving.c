#include "api/saving.h"

#include <string.h>

#include "base/file.h"
#include "data/steps/finish.h"
#include "estimators/design/rebuild.h"

typedef struct {
    size_t table;
    const char *path;
} saving;

static pap_status read_saving(pap_arena *arena, const pap_plan *plan, const char *text, saving *out,
                              pap_error *err)
{
    const pap_pipeline *pipeline = &plan->pipeline;
    const int size = (int)strcspn(text, "=");
    if (!text[size] || !text[size + 1])
        return pap_fail(err, PAP_EINPUT, "--save takes a table and a file. Write --save %s=%s",
                        pipeline->tables[plan->table].name, text[size] ? "FILE" : text);
    const char *name = pap_arena_printf(arena, "%.*s", size, text);
    *out = (saving){pap_pipeline_find(pipeline, name), text + size + 1};
    if (out->table < pipeline->count)
        return PAP_OK;
    pap_names names = {0};
    for (size_t i = 0; i < pipeline->count; i++)
        pap_names_add(arena, &names, pipeline->tables[i].name);
    return pap_fail(err, PAP_EINPUT, "--save: the plan has no table \"%s\". %s", name,
                    pap_names_advice(arena, &names, name));
}

pap_status pap_saving_check(pap_call *call, const pap_plan *plan, pap_error *err)
{
    const pap_names asked = pap_call_texts(call, "save");
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < asked.count; i++) {
        saving one = {0};
        status = read_saving(&call->arena, plan, asked.items[i], &one, err);
        if (status == PAP_OK)
            status = pap_call_check_path(call, one.path, PAP_WRITES_DATA, err);
    }
    return status;
}

static pap_status write_one(const pap_tables *tables, const pap_steps *whole,
                            const pap_frame *frame, saving one, pap_error *err)
{
    const pap_plan *plan = tables->plan;
    const char *name = plan->pipeline.tables[one.table].name;
    if (pap_plan_has_tables(plan) && !whole->tables[one.table])
        return pap_fail(err, PAP_EINPUT,
                        "--save: \"%s\" is not built from these data. Give the files that it needs",
                        name);
    pap_rows *rows = pap_plan_has_tables(plan)
                         ? pap_rows_copy(name, whole->tables[one.table])
                         : pap_rows_of_source(name, frame ? frame->columns : tables->sources[0]);
    if (frame && !frame->name && one.table == plan->table && pap_plan_has_tables(plan))
        pap_frame_lend_derived(frame, rows);
    pap_csv_writer writer = {0};
    pap_rows_write(rows, plan->id, &writer);
    pap_rows_free(rows);
    return pap_file_write_buffer(one.path, &writer.text, PAP_FILE_SAME_HEADER, err);
}

pap_status pap_saving_write(pap_call *call, const pap_tables *tables, const pap_frame *frame,
                            pap_error *err)
{
    const pap_names asked = pap_call_texts(call, "save");
    pap_steps whole = {0};
    pap_status status = asked.count && pap_plan_has_tables(tables->plan)
                            ? pap_tables_run_whole(tables, &whole, err)
                            : PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < asked.count; i++) {
        saving one = {0};
        status = read_saving(&call->arena, tables->plan, asked.items[i], &one, err);
        if (status == PAP_OK)
            status = write_one(tables, &whole, frame, one, err);
    }
    pap_steps_free(&whole);
    return status;
}
