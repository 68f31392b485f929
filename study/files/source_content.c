#include "study/files/source_content.h"

#include <string.h>

#include "study/files/manifest.h"
#include "study/files/pack.h"

pap_names pap_manifest_order(pap_arena *arena, const json_t *manifest)
{
    const json_t *order = json_object_get(manifest, "order");
    const size_t count = json_array_size(order);
    const pap_names names = {PAP_NEW(arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        names.items[i] = json_string_value(json_array_get(order, i));
    return names;
}

/* A column that an amendment no longer reads may have decided the order of the others. */
static pap_table_request with_keys(pap_arena *arena, pap_table_request request,
                                   const pap_names *keys)
{
    pap_column_request *columns =
        PAP_NEW(arena, pap_column_request, request.column_count + keys->count);
    json_t *asked = json_object();
    for (size_t i = 0; i < request.column_count; i++) {
        columns[i] = request.columns[i];
        json_object_set_new(asked, columns[i].name, json_null());
    }
    for (size_t i = 0; i < keys->count; i++)
        if (!json_object_get(asked, keys->items[i])) {
            json_object_set_new(asked, keys->items[i], json_null());
            columns[request.column_count++] =
                (pap_column_request){keys->items[i], PAP_WANT_VALUES, true};
        }
    json_decref(asked);
    request.columns = columns;
    return request;
}

static void keep_requested(pap_table *table, const pap_table_request *request)
{
    pap_table *narrow = pap_table_like(&table->arena, table);
    for (size_t i = 0; i < request->column_count; i++) {
        const pap_column *column = pap_table_column(table, request->columns[i].name);
        if (column)
            pap_table_put(&table->arena, narrow, column);
    }
    table->columns = narrow->columns;
    table->column_count = narrow->column_count;
    table->capacity = narrow->capacity;
    table->slots = narrow->slots;
}

pap_status pap_source_content_read(const pap_plan *plan, const char *path,
                                   pap_table_request request, const json_t *logged,
                                   pap_table **table, json_t **manifest, pap_error *err)
{
    pap_arena arena = {0};
    const pap_names earlier = pap_manifest_order(&arena, logged);
    if (logged)
        request.logged = pap_manifest_reading(&arena, logged);
    const pap_table_request wider = with_keys(&arena, request, &earlier);
    const pap_status status = pap_source_read(plan, path, &wider, table, err);
    if (status == PAP_OK) {
        const bool sorts = pap_plan_has_tables(plan) ||
                           pap_table_column(*table, plan->id)->level_count < (*table)->rows;
        const pap_names order =
            sorts ? pap_source_sort(&arena, plan, &earlier, *table, request.pool) : (pap_names){0};
        if (wider.column_count > request.column_count)
            keep_requested(*table, &request);
        *manifest = pap_manifest_of(*table, request.pool);
        if (order.count)
            json_object_set_new(*manifest, "order", pap_texts_json(&order));
    }
    pap_arena_free(&arena);
    return status;
}

const pap_table *pap_units_listed(pap_arena *arena, const pap_plan *plan, const pap_table *table)
{
    const char *const names[] = {plan->id, plan->design.block, plan->design.cluster};
    const pap_table *labels = pap_table_labels(arena, table, names, PAP_COUNT(names));
    const pap_column *id = labels->columns;
    if (id->level_count == table->rows)
        return labels;
    uint32_t *firsts = PAP_NEW(arena, uint32_t, id->level_count);
    for (size_t row = table->rows; row-- > 0;)
        firsts[id->codes[row]] = (uint32_t)row;
    return pap_table_gather(arena, labels, firsts, id->level_count);
}
