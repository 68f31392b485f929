#include "data/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

pap_table *pap_table_new(pap_arena *arena, const char *source, size_t rows)
{
    assert(rows < PAP_NO_ROW);
    pap_table *table = PAP_NEW(arena, pap_table, 1);
    *table = (pap_table){
        .source = source, .rows = rows, .lines = PAP_NEW(arena, uint32_t, rows), .row_word = "row"};
    return table;
}

pap_table *pap_table_like(pap_arena *arena, const pap_table *from)
{
    pap_table *table = PAP_NEW(arena, pap_table, 1);
    *table = (pap_table){.source = from->source,
                         .rows = from->rows,
                         .lines = from->lines,
                         .row_word = from->row_word,
                         .spellings = from->spellings,
                         .others = from->others,
                         .sha256 = from->sha256,
                         .first_release = from->first_release};
    return table;
}

pap_table *pap_table_share(pap_arena *arena, const pap_table *from)
{
    pap_table *table = pap_table_like(arena, from);
    for (size_t i = 0; i < from->column_count; i++)
        pap_table_put(arena, table, &from->columns[i]);
    return table;
}

/* The slot that holds the name, or the empty one where it would go. The hash is FNV-1a. */
static uint32_t *slot_of(const pap_table *table, const char *name)
{
    uint32_t hash = 2166136261U;
    for (const char *at = name; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    const size_t mask = 2 * table->capacity - 1;
    size_t at = hash & mask;
    while (table->slots[at] && strcmp(table->columns[table->slots[at] - 1].name, name) != 0)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static void index_names(pap_table *table)
{
    memset(table->slots, 0, 2 * table->capacity * sizeof *table->slots);
    for (size_t i = 0; i < table->column_count; i++)
        *slot_of(table, table->columns[i].name) = (uint32_t)i + 1;
}

static void widen(pap_arena *arena, pap_table *table)
{
    const pap_column *old = table->columns;
    table->capacity = table->capacity ? 2 * table->capacity : 16;
    table->columns = PAP_NEW(arena, pap_column, table->capacity);
    table->slots = PAP_NEW(arena, uint32_t, 2 * table->capacity);
    for (size_t i = 0; i < table->column_count; i++)
        table->columns[i] = old[i];
    index_names(table);
}

void pap_table_put(pap_arena *arena, pap_table *table, const pap_column *column)
{
    assert(column->name && table->column_count <= table->capacity);
    if (table->column_count == table->capacity)
        widen(arena, table);
    uint32_t *slot = slot_of(table, column->name);
    if (!*slot)
        *slot = (uint32_t)++table->column_count;
    table->columns[*slot - 1] = *column;
}

void pap_table_put_first(pap_table *table, const char *name)
{
    const pap_column *found = pap_table_column(table, name);
    assert(found);
    const pap_column first = *found;
    memmove(table->columns + 1, table->columns, (size_t)(found - table->columns) * sizeof first);
    table->columns[0] = first;
    index_names(table);
}

/* Room that the caller fills at once, and so need not be zeroed. */
static void *unset(pap_arena *arena, size_t count, size_t size)
{
    return pap_arena_adopt(arena, pap_resize(NULL, count, size));
}

pap_column pap_column_gather(pap_arena *arena, const pap_column *from, const uint32_t *rows,
                             size_t count)
{
    pap_column out = *from;
    size_t missing = 0;
    if (from->numbers) {
        out.numbers = unset(arena, count, sizeof *out.numbers);
        for (size_t i = 0; i < count; i++) {
            out.numbers[i] = rows[i] == PAP_NO_ROW ? NAN : from->numbers[rows[i]];
            missing += isnan(out.numbers[i]) != 0;
        }
    }
    if (from->codes) {
        out.codes = unset(arena, count, sizeof *out.codes);
        missing = 0;
        for (size_t i = 0; i < count; i++) {
            out.codes[i] = rows[i] == PAP_NO_ROW ? PAP_NO_CODE : from->codes[rows[i]];
            missing += out.codes[i] == PAP_NO_CODE;
        }
    }
    out.missing = missing;
    return out;
}

pap_table *pap_table_gather(pap_arena *arena, const pap_table *from, const uint32_t *rows,
                            size_t count)
{
    pap_table *table = pap_table_like(arena, from);
    table->rows = count;
    table->lines = PAP_NEW(arena, uint32_t, count);
    table->spellings = from->spellings ? PAP_NEW(arena, const char *, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        assert(rows[i] == PAP_NO_ROW || rows[i] < from->rows);
        table->lines[i] = rows[i] == PAP_NO_ROW ? 0 : from->lines[rows[i]];
        if (from->spellings)
            table->spellings[i] = rows[i] == PAP_NO_ROW ? "" : from->spellings[rows[i]];
    }
    for (size_t i = 0; i < from->column_count; i++) {
        const pap_column column = pap_column_gather(arena, &from->columns[i], rows, count);
        pap_table_put(arena, table, &column);
    }
    return table;
}

void pap_table_free(pap_table *table)
{
    if (table)
        pap_arena_free(&table->arena);
    free(table);
}

const pap_column *pap_table_column(const pap_table *table, const char *name)
{
    assert(table->column_count <= table->capacity);
    const uint32_t place = table->capacity ? *slot_of(table, name) : 0;
    return place ? &table->columns[place - 1] : NULL;
}

const char *pap_table_cell(pap_arena *arena, const pap_table *table, const pap_column *column,
                           size_t row)
{
    assert(row < table->rows);
    return pap_arena_printf(arena, "%s, %s %u, column \"%s\"", table->source, table->row_word,
                            table->lines[row], column->name);
}

pap_error_fields pap_table_at(const pap_table *table, const pap_column *column, size_t row)
{
    assert(row < table->rows);
    return PAP_AT(.file = table->source, .row = table->lines[row], .column = column->name);
}
