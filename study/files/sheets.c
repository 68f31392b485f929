#include "study/files/sheets.h"

#include <string.h>
#include <strings.h>

#include "data/units.h"
#include "estimators/design/uses.h"

pap_status pap_sheet_read(const char *path, pap_table_request request, const char *other,
                          pap_table **out, pap_error *err)
{
    const char *key = request.columns->name;
    if (other && strcmp(other, key) != 0) {
        const pap_column_request either[] = {{key, PAP_WANT_LABELS, true},
                                             {other, PAP_WANT_LABELS, true}};
        const pap_table_request glance = {either, PAP_COUNT(either), .pool = request.pool};
        pap_table *seen = NULL;
        /* Rows that are merely numbered could be taken for the wrong units. */
        if (pap_units_read(path, &glance, &seen, err) == PAP_OK && !pap_table_column(seen, key) &&
            (pap_table_column(seen, other) || strcmp(key, PAP_ROW_NUMBER) == 0))
            key = other;
        pap_table_free(seen);
    }
    pap_arena arena = {0};
    pap_column_request *columns = PAP_NEW(&arena, pap_column_request, request.column_count);
    size_t count = 0;
    columns[count++] = (pap_column_request){key, PAP_WANT_LABELS, false};
    for (size_t i = 1; i < request.column_count; i++)
        if (strcmp(request.columns[i].name, key) != 0)
            columns[count++] = request.columns[i];
    request.columns = columns;
    request.column_count = count;
    request.id = key;
    const pap_status status = pap_units_read(path, &request, out, err);
    pap_arena_free(&arena);
    if (status != PAP_OK)
        return status;
    pap_table_put_first(*out, key);
    return (*out)->rows ? PAP_OK
                        : pap_fail(err, PAP_EINPUT, "%s has no rows below its header", path);
}

const char *pap_fold_column(const pap_plan *plan)
{
    json_t *uses = pap_dataset_uses(plan, NULL);
    bool taken = false;
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at))
        taken = taken || strcasecmp(json_object_iter_key(at), "fold") == 0;
    json_decref(uses);
    return taken ? "pap_fold" : "fold";
}

void pap_csv_fold(pap_csv_writer *writer, uint32_t fold)
{
    pap_csv_number(writer, (double)fold + 1);
}

bool pap_csv_is_full(const pap_csv_writer *writer)
{
    return writer->text.size >= 1 << 18;
}
