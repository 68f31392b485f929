#include "study/files/pack.h"

#include <math.h>
#include <string.h>

#include "base/json.h"

enum { MOST_HEADER_BYTES = 16 << 20 };

void pap_pack_write(const pap_table *table, pap_buffer *out)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < table->column_count; i++) {
        const pap_column *column = &table->columns[i];
        json_array_append_new(
            columns, json_pack("{ss so* so*}", "name", column->name, "levels",
                               column->codes ? json_integer((json_int_t)column->level_count) : NULL,
                               "numbers", i && column->numbers ? json_true() : NULL));
    }
    json_t *header = json_pack("{si sI so}", "pap_table", 1, "rows", (json_int_t)table->rows,
                               "columns", columns);
    pap_json_write(header, PAP_JSON_COMPACT, out);
    json_decref(header);
    pap_buffer_puts(out, "\n");
    for (size_t i = 0; i < table->column_count; i++) {
        const pap_column *column = &table->columns[i];
        for (size_t level = 0; column->codes && level < column->level_count; level++)
            pap_buffer_add(out, column->levels[level], strlen(column->levels[level]) + 1);
        if (i && column->codes)
            pap_buffer_add(out, column->codes, table->rows * sizeof *column->codes);
        if (i && column->numbers)
            pap_buffer_add(out, column->numbers, table->rows * sizeof *column->numbers);
    }
}

typedef struct {
    pap_arena *arena;
    const char *at, *end;
    size_t rows;
} reader;

static void *take_rows(reader *in, size_t width)
{
    if ((size_t)(in->end - in->at) / width < in->rows)
        return NULL;
    void *values = memcpy(pap_arena_alloc(in->arena, in->rows, width), in->at, in->rows * width);
    in->at += in->rows * width;
    return values;
}

static bool take_levels(reader *in, size_t count, pap_column *column)
{
    if (count > in->rows)
        return false;
    column->levels = PAP_NEW(in->arena, const char *, count);
    column->level_count = count;
    for (size_t i = 0; i < count; i++) {
        const char *stop = memchr(in->at, 0, (size_t)(in->end - in->at));
        if (!stop || strcmp(i ? column->levels[i - 1] : "", in->at) >= 0)
            return false;
        column->levels[i] = in->at;
        in->at = stop + 1;
    }
    return true;
}

static bool take_codes(reader *in, pap_column *column)
{
    column->codes = take_rows(in, sizeof *column->codes);
    if (!column->codes)
        return false;
    bool *used = PAP_NEW(in->arena, bool, column->level_count);
    for (size_t row = 0; row < in->rows; row++) {
        if (column->codes[row] == PAP_NO_CODE)
            column->missing++;
        else if (column->codes[row] < column->level_count)
            used[column->codes[row]] = true;
        else
            return false;
    }
    return !memchr(used, false, column->level_count);
}

static bool take_numbers(reader *in, pap_column *column)
{
    column->numbers = take_rows(in, sizeof *column->numbers);
    column->missing = 0;
    for (size_t row = 0; column->numbers && row < in->rows; row++) {
        const bool missing = isnan(column->numbers[row]);
        if (isinf(column->numbers[row]) ||
            (column->codes && missing != (column->codes[row] == PAP_NO_CODE)))
            return false;
        column->missing += missing;
    }
    return column->numbers != NULL;
}

static bool take_column(reader *in, json_t *spec, bool is_key, pap_column *column)
{
    const char *name;
    json_int_t levels = -1;
    int numbers = false;
    if (json_unpack(spec, "{ss s?I s?b!}", "name", &name, "levels", &levels, "numbers", &numbers))
        return false;
    column->name = pap_arena_printf(in->arena, "%s", name);
    if (levels >= 0 && !take_levels(in, (size_t)levels, column))
        return false;
    if (!is_key)
        return levels < 0 ? numbers && take_numbers(in, column)
                          : take_codes(in, column) && (!numbers || take_numbers(in, column));
    column->codes = PAP_NEW(in->arena, uint32_t, in->rows);
    for (size_t row = 0; row < in->rows; row++)
        column->codes[row] = (uint32_t)row;
    return !numbers && column->level_count == in->rows;
}

static bool take_table(reader *in, json_t *header, pap_table *table)
{
    json_int_t format, rows;
    json_t *columns;
    if (json_unpack(header, "{sI sI so!}", "pap_table", &format, "rows", &rows, "columns",
                    &columns) ||
        format != 1 || rows < 1 || rows > in->end - in->at || !json_array_size(columns))
        return false;
    in->rows = table->rows = (size_t)rows;
    table->lines = PAP_NEW(in->arena, uint32_t, table->rows);
    bool whole = true;
    for (size_t i = 0; whole && i < json_array_size(columns); i++) {
        pap_column column = {0};
        whole = take_column(in, json_array_get(columns, i), i == 0, &column) &&
                !pap_table_column(table, column.name);
        if (whole)
            pap_table_put(in->arena, table, &column);
    }
    return whole && in->at == in->end;
}

pap_status pap_pack_read(pap_arena *arena, const char *bytes, size_t size, const char *source,
                         pap_table **out, pap_error *err)
{
    const char *stop = memchr(bytes, '\n', size < MOST_HEADER_BYTES ? size : MOST_HEADER_BYTES);
    json_t *header = NULL;
    pap_table *table = pap_table_new(arena, source, 0);
    const bool whole =
        stop && pap_json_parse(bytes, (size_t)(stop - bytes), source, &header, err) == PAP_OK &&
        take_table(&(reader){.arena = arena, .at = stop + 1, .end = bytes + size}, header, table);
    json_decref(header);
    if (!whole)
        return pap_fail(err, PAP_EINPUT, "it is not a table of units as pap writes one");
    *out = table;
    return PAP_OK;
}

pap_table *pap_table_labels(pap_arena *arena, const pap_table *table, const char *const *names,
                            size_t count)
{
    pap_table *part = pap_table_like(arena, table);
    part->spellings = NULL;
    for (size_t i = 0; i < count; i++)
        if (names[i]) {
            pap_column labels = *pap_table_column(table, names[i]);
            labels.numbers = NULL;
            pap_table_put(arena, part, &labels);
        }
    return part;
}

/* The first place from `from` on whose label is not below this one. It gallops, so a short list
 * costs little against a long one. */
static size_t first_not_below(const char *label, const char *const *others, size_t from, size_t end)
{
    size_t step = 1;
    while (from + step <= end && strcmp(others[from + step - 1], label) < 0) {
        from += step;
        step *= 2;
    }
    for (step /= 2; step; step /= 2)
        if (from + step <= end && strcmp(others[from + step - 1], label) < 0)
            from += step;
    return from;
}

uint32_t *pap_labels_match(pap_arena *arena, const char *const *labels, size_t count,
                           const char *const *others, size_t other_count)
{
    uint32_t *places = PAP_NEW(arena, uint32_t, count);
    for (size_t i = 0, at = 0; i < count; i++) {
        bool found = at < other_count && strcmp(others[at], labels[i]) == 0;
        if (!found) {
            at = first_not_below(labels[i], others, at, other_count);
            found = at < other_count && strcmp(others[at], labels[i]) == 0;
        }
        places[i] = found ? (uint32_t)at++ : PAP_NO_CODE;
    }
    return places;
}
