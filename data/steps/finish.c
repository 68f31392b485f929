#include "data/steps/finish.h"

#include "data/expression/columns.h"
#include "data/read/settle/clashes.h"
#include "data/units.h"

/* Gives each row that still has none its line in the ancestry's source. */
static void fill_lines(const pap_ancestry *ancestry, pap_table *table)
{
    for (size_t row = 0; row < table->rows; row++) {
        const uint32_t behind = ancestry->rows ? ancestry->rows[row] : (uint32_t)row;
        if (!table->lines[row] && behind != PAP_NO_ROW)
            table->lines[row] = ancestry->source->lines[behind];
    }
    table->row_word = ancestry->source->row_word;
}

/* A table with no columns, whose rows are named as in the files that it starts from. */
static pap_table *outline(pap_arena *scratch, pap_arena *arena, const pap_rows *rows)
{
    pap_table *table = pap_table_new(scratch, rows->name, rows->count);
    const char *files = NULL;
    for (size_t i = 0; i < rows->ancestry_count; i++) {
        const pap_table *source = rows->ancestries[i].source;
        if (rows->ancestries[i].joined)
            continue;
        fill_lines(&rows->ancestries[i], table);
        if (!files)
            table->others = source->others;
        if (!files || !strstr(files, source->source))
            files = files ? pap_arena_printf(arena, "%.200s or %s", files, source->source)
                          : source->source;
    }
    table->source = files ? files : rows->name;
    return table;
}

static pap_status check_spelling(pap_arena *arena, const pap_table *table, const pap_column *column,
                                 pap_error *err)
{
    uint32_t other = 0;
    const uint32_t twin = pap_labels_case_twin(column, &other);
    for (size_t row = 0; twin != PAP_NO_CODE && row < table->rows; row++)
        if (column->codes[row] == twin)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s holds \"%.80s\" and another row \"%.80s\", which differ only in "
                               "letter case, spaces, width or a full stop. Make them alike in a "
                               "step, as with tolower, or tell them apart with case_when",
                               pap_table_cell(arena, table, column, row), column->levels[twin],
                               column->levels[other]);
    return PAP_OK;
}

static pap_status convert(pap_arena *arena, const pap_table *table, const char *name,
                          const pap_series *series, const pap_finished_column *asked,
                          pap_column *out, pap_error *err)
{
    if (pap_column_of_series(arena, table, name, series, asked->want, out, err) != PAP_OK ||
        (asked->grouped && series->levels && check_spelling(arena, table, out, err) != PAP_OK))
        return PAP_EINPUT;
    return asked->finite ? pap_column_check_finite(table, out, NULL, err) : PAP_OK;
}

/* Once a column is refused, finds the fault again in the source that holds it, to name its cell. */
static void blame_source(pap_arena *scratch, const pap_rows *rows, const pap_rows_column *column,
                         const pap_finished_column *asked, pap_error *err)
{
    for (size_t i = 0; column->raw && i < rows->ancestry_count; i++) {
        const pap_ancestry *ancestry = &rows->ancestries[i];
        const pap_column *raw = pap_table_column(ancestry->source, column->raw);
        if (!raw || (ancestry->joined && raw != column->origin))
            continue;
        pap_table *table = pap_table_new(scratch, ancestry->source->source, rows->count);
        fill_lines(ancestry, table);
        pap_series own = column->series;
        double *values = PAP_NEW(scratch, double, rows->count);
        for (size_t row = 0; row < rows->count; row++)
            values[row] = table->lines[row] ? own.values[row] : (double)NAN;
        own.values = values;
        if (convert(scratch, table, column->raw, &own, asked, &(pap_column){0}, err) != PAP_OK)
            return;
    }
}

static pap_status add_column(pap_arena *scratch, pap_arena *arena, const pap_rows *rows,
                             const pap_finished_column *asked, pap_table *table, pap_error *err)
{
    const pap_rows_column *column = pap_rows_find(rows, asked->name);
    if (!column)
        return asked->optional ? PAP_OK : pap_rows_require(rows, asked->name, &column, err);
    pap_column made;
    if (convert(arena, table, column->name, &column->series, asked, &made, err) != PAP_OK) {
        blame_source(scratch, rows, column, asked, err);
        return pap_fail_in(err, PAP_EINPUT, "table \"%s\": ", rows->name);
    }
    pap_table_put(scratch, table, &made);
    return PAP_OK;
}

pap_status pap_rows_finish(pap_arena *arena, const pap_rows *rows,
                           const pap_finished_column *columns, size_t count, const char *id,
                           pap_table **out, pap_error *err)
{
    pap_arena scratch = {0};
    pap_table *table = outline(&scratch, arena, rows);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < count; i++)
        status = add_column(&scratch, arena, rows, &columns[i], table, err);
    if (status == PAP_OK && id)
        status = pap_units_check_named(table, pap_table_column(table, id), err);
    if (status == PAP_OK) {
        const pap_names keys = pap_table_keys(&scratch, table, &(pap_names){&id, id != NULL, 1});
        *out = pap_table_gather(arena, table, pap_table_sort(&scratch, table, &keys), table->rows);
    }
    pap_arena_free(&scratch);
    return status;
}

void pap_rows_write(const pap_rows *rows, const char *id, pap_csv_writer *writer)
{
    pap_arena arena = {0};
    const pap_rows_column **columns = PAP_NEW(&arena, const pap_rows_column *, rows->column_count);
    const double **keys = PAP_NEW(&arena, const double *, rows->column_count);
    const pap_rows_column *first = pap_rows_find(rows, id);
    size_t count = 0;
    if (first)
        columns[count++] = first;
    for (size_t i = 0; i < rows->column_count; i++)
        if (rows->columns[i].name && &rows->columns[i] != first)
            columns[count++] = &rows->columns[i];
    for (size_t i = 0; i < count; i++) {
        keys[i] = columns[i]->series.values;
        pap_csv_text(writer, columns[i]->name);
    }
    pap_csv_end_row(writer);
    const uint32_t *order = pap_rows_sort(&arena, keys, count, rows->count);
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t i = 0; i < count; i++) {
            const double value = keys[i][order[row]];
            if (columns[i]->series.levels && !isnan(value))
                pap_csv_text(writer, columns[i]->series.levels[(size_t)value]);
            else if (isinf(value))
                pap_csv_text(writer, value > 0 ? "Inf" : "-Inf");
            else
                pap_csv_number(writer, value + 0.0);
        }
        pap_csv_end_row(writer);
    }
    pap_arena_free(&arena);
}
