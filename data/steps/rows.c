#include "data/steps/rows.h"

#include <stdlib.h>

#include "data/expression/columns.h"

enum { MOST_ANCESTRIES = 64 }; /* they serve only messages, so the rest are forgotten */

struct pap_shared {
    void *block;
    size_t users;
};

static pap_shared *shared_new(void *block)
{
    pap_shared *shared = pap_alloc(1, sizeof *shared);
    *shared = (pap_shared){block, 1};
    return shared;
}

static void share(pap_shared *shared)
{
    if (shared)
        shared->users++;
}

static void release(pap_shared *shared)
{
    if (shared && !--shared->users) {
        free(shared->block);
        free(shared);
    }
}

double *pap_values_new(size_t count)
{
    return pap_resize(NULL, count, sizeof(double));
}

pap_rows *pap_rows_new(const char *name, size_t count)
{
    pap_rows *rows = pap_alloc(1, sizeof *rows);
    *rows = (pap_rows){.name = name,
                       .count = count,
                       .places = json_object(),
                       .ancestries = pap_alloc(MOST_ANCESTRIES, sizeof(pap_ancestry))};
    return rows;
}

const pap_rows_column *pap_rows_find(const pap_rows *rows, const char *name)
{
    const json_t *place = name ? json_object_get(rows->places, name) : NULL;
    return place ? &rows->columns[json_integer_value(place)] : NULL;
}

static void place_column(pap_rows *rows, pap_rows_column column)
{
    pap_rows_column *place = (pap_rows_column *)pap_rows_find(rows, column.name);
    if (place) {
        release(place->memory);
        *place = column;
        return;
    }
    if (rows->column_count == rows->capacity) {
        rows->capacity = 2 * rows->capacity + 16;
        rows->columns = pap_resize(rows->columns, rows->capacity, sizeof *rows->columns);
    }
    json_object_set_new_nocheck(rows->places, column.name,
                                json_integer((json_int_t)rows->column_count));
    rows->columns[rows->column_count++] = column;
}

void pap_rows_put(pap_rows *rows, pap_rows_column column, double *values)
{
    column.series.values = values;
    column.memory = shared_new(values);
    place_column(rows, column);
}

pap_rows *pap_rows_of_source(const char *name, const pap_table *source)
{
    pap_rows *rows = pap_rows_new(name, source->rows);
    rows->ancestries[rows->ancestry_count++] = (pap_ancestry){.source = source};
    for (size_t i = 0; i < source->column_count; i++) {
        const pap_column *from = &source->columns[i];
        pap_rows_column column = {.name = from->name, .raw = from->name, .origin = from};
        if (from->numbers) {
            column.series = pap_series_of_column(NULL, from, source->rows);
            place_column(rows, column);
            continue;
        }
        double *values = pap_values_new(source->rows);
        for (size_t row = 0; row < source->rows; row++)
            values[row] = from->codes[row] == PAP_NO_CODE ? (double)NAN : (double)from->codes[row];
        column.series = (pap_series){
            .type = PAP_TYPE_TEXT, .levels = from->levels, .level_count = from->level_count};
        pap_rows_put(rows, column, values);
    }
    return rows;
}

pap_rows *pap_rows_copy(const char *name, const pap_rows *from)
{
    pap_rows *rows = pap_rows_new(name, from->count);
    rows->partial = from->partial;
    for (size_t i = 0; i < from->column_count; i++)
        if (from->columns[i].name) {
            share(from->columns[i].memory);
            place_column(rows, from->columns[i]);
        }
    for (size_t i = 0; i < from->ancestry_count; i++) {
        share(from->ancestries[i].memory);
        rows->ancestries[rows->ancestry_count++] = from->ancestries[i];
    }
    return rows;
}

void pap_rows_free(pap_rows *rows)
{
    if (!rows)
        return;
    for (size_t i = 0; i < rows->column_count; i++)
        release(rows->columns[i].memory);
    for (size_t i = 0; i < rows->ancestry_count; i++)
        release(rows->ancestries[i].memory);
    json_decref(rows->places);
    free(rows->columns);
    free(rows->ancestries);
    free(rows);
}

void pap_rows_drop(pap_rows *rows, const char *name)
{
    pap_rows_column *column = (pap_rows_column *)pap_rows_find(rows, name);
    if (!column)
        return;
    json_object_del(rows->places, name);
    release(column->memory);
    *column = (pap_rows_column){0};
}

void pap_rows_narrow(pap_rows *rows, const json_t *names)
{
    for (size_t i = 0; i < rows->column_count; i++)
        if (rows->columns[i].name && !json_object_get(names, rows->columns[i].name))
            pap_rows_drop(rows, rows->columns[i].name);
}

enum { TASK_ROWS = 1 << 16 };

typedef struct {
    const double *from;
    double *to;
    const uint32_t *rows;
    size_t count;
} gathering;

static void gather_part(void *context, size_t task)
{
    const gathering *job = context;
    const size_t start = task * TASK_ROWS;
    const size_t end = job->count - start < TASK_ROWS ? job->count : start + TASK_ROWS;
    for (size_t i = start; i < end; i++)
        job->to[i] = job->rows[i] == PAP_NO_ROW ? (double)NAN : job->from[job->rows[i]];
}

void pap_rows_put_gathered(pap_rows *to, const pap_rows_column *columns, size_t count,
                           const uint32_t *rows, pap_pool *pool)
{
    for (size_t i = 0; i < count; i++) {
        if (!columns[i].name)
            continue;
        gathering job = {columns[i].series.values, pap_values_new(to->count), rows, to->count};
        pap_pool_run(pool, (to->count + TASK_ROWS - 1) / TASK_ROWS, gather_part, &job);
        pap_rows_put(to, columns[i], job.to);
    }
}

static pap_ancestry gather_ancestry(pap_ancestry from, const uint32_t *rows, size_t count)
{
    uint32_t *behind = pap_resize(NULL, count, sizeof *behind);
    for (size_t i = 0; i < count; i++)
        behind[i] = rows[i] == PAP_NO_ROW || !from.rows ? rows[i] : from.rows[rows[i]];
    return (pap_ancestry){from.source, behind, from.joined, shared_new(behind)};
}

void pap_rows_inherit(pap_rows *to, const pap_rows *from, const uint32_t *rows, bool joined)
{
    to->partial = to->partial || from->partial;
    for (size_t i = 0; i < from->ancestry_count && to->ancestry_count < MOST_ANCESTRIES; i++) {
        pap_ancestry *next = &to->ancestries[to->ancestry_count++];
        *next = gather_ancestry(from->ancestries[i], rows, to->count);
        next->joined = next->joined || joined;
    }
}

void pap_rows_select(pap_rows *rows, const uint32_t *chosen, size_t count, pap_pool *pool)
{
    rows->count = count;
    pap_rows_put_gathered(rows, rows->columns, rows->column_count, chosen, pool);
    for (size_t i = 0; i < rows->ancestry_count; i++) {
        const pap_ancestry old = rows->ancestries[i];
        rows->ancestries[i] = gather_ancestry(old, chosen, count);
        release(old.memory);
    }
}

static uint32_t row_behind(const pap_ancestry *ancestry, size_t row)
{
    return ancestry->rows ? ancestry->rows[row] : (uint32_t)row;
}

const char *pap_rows_line(pap_arena *arena, const pap_rows *rows, size_t row)
{
    for (size_t i = 0; i < rows->ancestry_count; i++) {
        const pap_table *source = rows->ancestries[i].source;
        const uint32_t behind = row_behind(&rows->ancestries[i], row);
        if (behind != PAP_NO_ROW)
            return pap_arena_printf(arena, "%s, %s %u", source->source, source->row_word,
                                    source->lines[behind]);
    }
    return pap_arena_printf(arena, "table \"%s\"", rows->name);
}

const char *pap_rows_cell(pap_arena *arena, const pap_rows *rows, const char *column, size_t row)
{
    const pap_rows_column *found = pap_rows_find(rows, column);
    for (size_t i = 0; found && found->raw && i < rows->ancestry_count; i++) {
        const pap_table *source = rows->ancestries[i].source;
        const pap_column *raw = pap_table_column(source, found->raw);
        const uint32_t behind = row_behind(&rows->ancestries[i], row);
        if (raw && behind != PAP_NO_ROW && (raw == found->origin || !rows->ancestries[i].joined))
            return pap_table_cell(arena, source, raw, behind);
    }
    return pap_arena_printf(arena, "%s, column \"%s\"", pap_rows_line(arena, rows, row), column);
}

const char *pap_rows_values(pap_arena *arena, const pap_rows *rows, const pap_names *columns,
                            size_t row)
{
    pap_names words = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const pap_series *series = &pap_rows_find(rows, columns->items[i])->series;
        const char *text = pap_series_text(arena, series, series->values[row]);
        pap_names_add(arena, &words,
                      pap_arena_printf(arena,
                                       text && series->levels ? "%s = \"%.60s\"" : "%s = %.60s",
                                       columns->items[i], text ? text : "NA"));
    }
    return pap_names_join(arena, &words);
}

/* Its own columns, and those that its sources have. */
static pap_names known_names(pap_arena *arena, const pap_rows *rows)
{
    json_t *seen = json_copy(rows->places);
    for (size_t i = 0; i < rows->ancestry_count; i++) {
        const pap_table *source = rows->ancestries[i].source;
        for (size_t k = 0; k < source->others.count; k++)
            json_object_set_new_nocheck(seen, source->others.items[k], json_null());
        for (size_t k = 0; k < source->column_count; k++)
            json_object_set_new_nocheck(seen, source->columns[k].name, json_null());
    }
    pap_names known = {PAP_NEW(arena, const char *, json_object_size(seen)), 0,
                       json_object_size(seen)};
    for (void *at = json_object_iter(seen); at; at = json_object_iter_next(seen, at))
        known.items[known.count++] = pap_arena_printf(arena, "%s", json_object_iter_key(at));
    json_decref(seen);
    return known;
}

static const char lost_on_the_way[] =
    "A source has it, but it is lost on the way: a collapse or wider keeps only its \"by\", and a "
    "join only its \"columns\", under its \"prefix\". List it there";

pap_status pap_rows_require(const pap_rows *rows, const char *name, const pap_rows_column **out,
                            pap_error *err)
{
    *out = pap_rows_find(rows, name);
    if (*out)
        return PAP_OK;
    pap_arena arena = {0};
    const pap_names known = known_names(&arena, rows);
    pap_error_set(err, "\"%s\" has no column \"%.100s\". %s", rows->name, name,
                  pap_names_has(&known, name) ? lost_on_the_way
                  : known.count               ? pap_names_advice(&arena, &known, name)
                                              : "Check that this is the right file");
    pap_error_locate(err, PAP_AT(.code = "no_such_column", .column = name));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status find_in_rows(const void *context, const pap_node *name, pap_arena *scratch,
                               pap_series *out, pap_error *err)
{
    const pap_rows *rows = context;
    const pap_rows_column *column = pap_rows_find(rows, name->text);
    if (column) {
        *out = column->series;
        return PAP_OK;
    }
    const pap_names known = known_names(scratch, rows);
    if (pap_names_has(&known, name->text))
        return pap_node_fail(name, err, "the table has no column \"%.100s\". %s", name->text,
                             lost_on_the_way);
    return pap_refuse_unknown_column(name, "the table", &known, err);
}

static const char *cell_of_rows(const void *rows, const char *column, size_t row,
                                pap_arena *scratch)
{
    return pap_rows_cell(scratch, rows, column, row);
}

pap_scope pap_rows_scope(const pap_rows *rows, pap_pool *pool)
{
    return (pap_scope){.rows = rows->count,
                       .find = find_in_rows,
                       .cell = cell_of_rows,
                       .table = rows,
                       .pool = pool};
}
