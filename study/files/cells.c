#include "study/files/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "study/files/pack.h"

pap_cell pap_cell_at(const pap_column *column, size_t row)
{
    pap_cell cell = {NULL, NAN};
    if (column && column->codes && column->codes[row] != PAP_NO_CODE)
        cell.label = column->levels[column->codes[row]];
    if (column && column->numbers)
        cell.number = column->numbers[row];
    return cell;
}

static const char *label_of(pap_arena *arena, pap_cell cell)
{
    return cell.label || isnan(cell.number)
               ? cell.label
               : pap_arena_printf(arena, "%s", pap_number_text(cell.number).text);
}

double pap_cell_number(pap_cell cell)
{
    if (!cell.label || !isnan(cell.number))
        return cell.number;
    char *end;
    const double number = strtod(cell.label, &end);
    return *end || !isfinite(number) ? NAN : number;
}

bool pap_cells_equal(pap_cell a, pap_cell b)
{
    if (a.label && b.label)
        return strcmp(a.label, b.label) == 0;
    const bool a_missing = !a.label && isnan(a.number), b_missing = !b.label && isnan(b.number);
    return a_missing || b_missing ? a_missing == b_missing
                                  : pap_cell_number(a) == pap_cell_number(b);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Merges two rising lists into `out`, and gives each place's source as pap_table_extend does. A
 * label that both have is taken from the first. Returns the number of labels. */
static size_t merge(const char *const *a, size_t a_count, const char *const *b, size_t b_count,
                    const char **out, uint32_t *sources)
{
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const bool first = j == b_count || (i < a_count && strcmp(a[i], b[j]) <= 0);
        const size_t source = first ? i++ : a_count + j++;
        const char *label = first ? a[source] : b[source - a_count];
        if (first || !count || strcmp(out[count - 1], label) != 0) {
            sources[count] = (uint32_t)source;
            out[count++] = label;
        }
    }
    return count;
}

typedef struct {
    pap_arena *arena;
    const pap_new_rows *added;
    const uint32_t *sources;
    size_t old_rows, rows;
} extension;

static void extend_labels(const extension *job, const pap_column *old, pap_column *out)
{
    const pap_new_rows *added = job->added;
    pap_arena scratch = {0};
    const char **labels = PAP_NEW(&scratch, const char *, added->count);
    const char **sorted = PAP_NEW(&scratch, const char *, added->count);
    size_t count = 0;
    for (size_t i = 0; i < added->count; i++) {
        const pap_cell cell = added->cell(added->context, old, i);
        labels[i] =
            old->numbers && isnan(pap_cell_number(cell)) ? NULL : label_of(job->arena, cell);
        if (labels[i])
            sorted[count++] = labels[i];
    }
    pap_sort((void *)sorted, count, sizeof *sorted, by_text);
    out->levels = PAP_NEW(job->arena, const char *, old->level_count + count);
    out->level_count = merge(old->levels, old->level_count, sorted, count, out->levels,
                             PAP_NEW(&scratch, uint32_t, old->level_count + count));
    const uint32_t *moved =
        pap_labels_match(&scratch, old->levels, old->level_count, out->levels, out->level_count);
    out->codes = PAP_NEW(job->arena, uint32_t, job->rows);
    out->missing = 0;
    for (size_t row = 0; row < job->rows; row++) {
        const size_t source = job->sources[row];
        uint32_t code = PAP_NO_CODE;
        if (source < job->old_rows && old->codes[source] != PAP_NO_CODE)
            code = moved[old->codes[source]];
        else if (source >= job->old_rows && labels[source - job->old_rows])
            code = (uint32_t)((const char **)bsearch((const void *)&labels[source - job->old_rows],
                                                     (const void *)out->levels, out->level_count,
                                                     sizeof *out->levels, by_text) -
                              out->levels);
        out->codes[row] = code;
        out->missing += code == PAP_NO_CODE;
    }
    pap_arena_free(&scratch);
}

static void extend_numbers(const extension *job, const pap_column *old, pap_column *out)
{
    const pap_new_rows *added = job->added;
    out->numbers = PAP_NEW(job->arena, double, job->rows);
    out->missing = 0;
    for (size_t row = 0; row < job->rows; row++) {
        const size_t source = job->sources[row];
        out->numbers[row] =
            source < job->old_rows
                ? old->numbers[source]
                : pap_cell_number(added->cell(added->context, old, source - job->old_rows));
        out->missing += isnan(out->numbers[row]) != 0;
    }
}

pap_table *pap_table_extend(pap_arena *arena, const pap_table *table, const char *id,
                            const pap_new_rows *rows, const uint32_t **sources)
{
    const size_t count = table->rows + rows->count;
    const pap_column *key = pap_table_column(table, id);
    const char **ids = PAP_NEW(arena, const char *, count);
    uint32_t *origins = PAP_NEW(arena, uint32_t, count), *places = PAP_NEW(arena, uint32_t, count);
    uint32_t *of_unit = PAP_NEW(arena, uint32_t, count);
    const size_t units = merge(key->levels, key->level_count, rows->ids, rows->count, ids, of_unit);

    pap_table *out = pap_table_new(arena, table->source, count);
    out->row_word = table->row_word;
    out->spellings = table->spellings ? PAP_NEW(arena, const char *, count) : NULL;
    for (size_t row = 0, old = 0, unit = 0; row < count; row++) {
        const bool added = of_unit[unit] >= key->level_count;
        places[row] = (uint32_t)unit;
        origins[row] = (uint32_t)(added ? table->rows + of_unit[unit] - key->level_count : old++);
        out->lines[row] = added ? 0 : table->lines[origins[row]];
        if (table->spellings)
            out->spellings[row] = added ? ids[unit] : table->spellings[origins[row]];
        unit += added || old == table->rows || key->codes[old] != of_unit[unit];
    }
    const extension job = {arena, rows, origins, table->rows, count};
    for (size_t i = 0; i < table->column_count; i++) {
        const pap_column *old = &table->columns[i];
        pap_column column = *old;
        if (old->numbers)
            extend_numbers(&job, old, &column);
        if (old == key)
            column = (pap_column){.name = old->name,
                                  .numbers = column.numbers,
                                  .codes = places,
                                  .levels = ids,
                                  .level_count = units};
        else if (old->codes)
            extend_labels(&job, old, &column);
        pap_table_put(arena, out, &column);
    }
    *sources = origins;
    return out;
}
