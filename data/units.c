#include "data/units.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "data/expression/groups.h"
#include "data/sort.h"

pap_status pap_units_check_named(const pap_table *table, const pap_column *id, pap_error *err)
{
    pap_arena arena = {0};
    pap_status status = PAP_OK;
    for (size_t row = 0; status == PAP_OK && row < table->rows; row++)
        if (id->codes[row] == PAP_NO_CODE)
            status = pap_fail_at(
                err, PAP_EINPUT, pap_table_at(table, id, row),
                "%s is empty or missing. Give every row its own id, or remove the row "
                "and any note beside it. A plan's table can drop it, with keep: !is.na(%s)",
                pap_table_cell(&arena, table, id, row), id->name);
    pap_arena_free(&arena);
    return status;
}

pap_status pap_units_order(pap_arena *arena, const pap_table *table, const pap_column *id,
                           const uint32_t **out, pap_error *err)
{
    assert(id->codes);
    if (pap_units_check_named(table, id, err) != PAP_OK)
        return PAP_EINPUT;
    uint32_t *order = PAP_NEW(arena, uint32_t, id->level_count); /* at first, a row plus one */
    size_t repeat = PAP_NO_ROW;                                  /* of the lowest id */
    for (size_t row = 0; row < table->rows; row++) {
        const uint32_t code = id->codes[row];
        if (!order[code])
            order[code] = (uint32_t)row + 1;
        else if (repeat == PAP_NO_ROW || code < id->codes[repeat])
            repeat = row;
    }
    if (repeat != PAP_NO_ROW)
        return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, id, repeat),
                           "%s repeats the id \"%.80s\" of %s %u. Give every row its own id, or "
                           "remove the duplicate",
                           pap_table_cell(arena, table, id, repeat), id->levels[id->codes[repeat]],
                           table->row_word, table->lines[order[id->codes[repeat]] - 1]);
    size_t count = 0;
    for (size_t code = 0; code < id->level_count; code++)
        if (order[code])
            order[count++] = order[code] - 1;
    assert(count == table->rows);
    *out = order;
    return PAP_OK;
}

pap_names pap_table_keys(pap_arena *arena, const pap_table *table, const pap_names *first)
{
    const size_t count = table->column_count;
    pap_names keys = {PAP_NEW(arena, const char *, count), 0, count};
    const char **names = PAP_NEW(arena, const char *, count);
    bool *taken = PAP_NEW(arena, bool, count), repeats;
    for (size_t i = 0; i < first->count; i++) {
        const pap_column *column = pap_table_column(table, first->items[i]);
        if (column && !taken[column - table->columns]) {
            taken[column - table->columns] = true;
            keys.items[keys.count++] = column->name;
        }
    }
    for (size_t i = 0; i < count; i++)
        names[i] = table->columns[i].name;
    const uint32_t *order = pap_arena_adopt(arena, pap_sort_strings(names, count, NULL, &repeats));
    for (size_t i = 0; i < count; i++)
        if (!taken[order[i]])
            keys.items[keys.count++] = names[order[i]];
    return keys;
}

const uint32_t *pap_table_sort(pap_arena *arena, const pap_table *table, const pap_names *keys)
{
    pap_arena scratch = {0};
    const double **values = PAP_NEW(&scratch, const double *, keys->count);
    size_t count = 0;
    for (bool settled = false; count < keys->count && !settled; count++) {
        pap_column column = *pap_table_column(table, keys->items[count]);
        column.numbers = column.codes ? NULL : column.numbers;
        values[count] = pap_series_of_column(&scratch, &column, table->rows).values;
        settled = !count && pap_groups_find(&scratch, values, 1, table->rows).count == table->rows;
    }
    const uint32_t *order = pap_rows_sort(arena, values, count, table->rows);
    pap_arena_free(&scratch);
    return order;
}

typedef struct {
    pap_table *table;
    const uint32_t *order;
    size_t tasks;
} reordering;

static inline void reorder(const reordering *job, void *cells, size_t size, char *spare)
{
    if (!cells)
        return;
    memcpy(spare, cells, job->table->rows * size);
    for (size_t row = 0; row < job->table->rows; row++)
        memcpy((char *)cells + row * size, spare + job->order[row] * size, size);
}

static void reorder_columns(void *context, size_t task)
{
    const reordering *job = context;
    pap_table *table = job->table;
    char *spare = pap_resize(NULL, table->rows, sizeof(double));
    for (size_t i = task; i < table->column_count; i += job->tasks) {
        reorder(job, table->columns[i].numbers, sizeof(double), spare);
        reorder(job, table->columns[i].codes, sizeof(uint32_t), spare);
    }
    if (task + 1 == job->tasks) {
        reorder(job, table->lines, sizeof *table->lines, spare);
        reorder(job, (void *)table->spellings, sizeof *table->spellings, spare);
    }
    free(spare);
}

void pap_table_reorder(pap_table *table, const uint32_t *order, pap_pool *pool)
{
    reordering job = {table, order, pap_pool_threads(pool)};
    pap_pool_run(pool, job.tasks, reorder_columns, &job);
}

/* Takes the table, and gives it to `out` unless its ids are refused. */
static pap_status put_in_order(pap_table *table, const pap_table_request *request, pap_table **out,
                               pap_error *err)
{
    const pap_column *id = request->id ? pap_table_column(table, request->id) : NULL;
    pap_arena scratch = {0};
    const uint32_t *order = NULL;
    const pap_status status = id ? pap_units_order(&scratch, table, id, &order, err) : PAP_OK;
    if (order)
        pap_table_reorder(table, order, request->pool);
    pap_arena_free(&scratch);
    if (status == PAP_OK)
        *out = table;
    else
        pap_table_free(table);
    return status;
}

pap_status pap_units_read(const char *path, const pap_table_request *request, pap_table **out,
                          pap_error *err)
{
    pap_table *table = NULL;
    const pap_status status = pap_table_read(path, request, &table, err);
    return status == PAP_OK ? put_in_order(table, request, out, err) : status;
}

pap_status pap_units_parse(const char *bytes, size_t size, const char *source,
                           const pap_table_request *request, pap_table **out, pap_error *err)
{
    pap_table *table = NULL;
    const pap_status status = pap_table_parse(bytes, size, source, request, &table, err);
    return status == PAP_OK ? put_in_order(table, request, out, err) : status;
}
