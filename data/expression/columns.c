#include "data/expression/columns.h"

#include <assert.h>

#include "base/buffer.h"

pap_status pap_refuse_unknown_column(const pap_node *name, const char *table,
                                     const pap_names *known, pap_error *err)
{
    static const char *const hints[][2] = {
        {"T", "Write TRUE"},    {"F", "Write FALSE"},
        {"true", "Write TRUE"}, {"false", "Write FALSE"},
        {"_N", "Write n()"},    {"NaN", "Write NA"},
        {"NULL", "Write NA"},   {"pi", "Write 3.141592653589793"}};
    pap_arena arena = {0};
    const char *advice = known->count ? pap_names_advice(&arena, known, name->text) : "Add it";
    for (size_t i = 0; i < PAP_COUNT(hints); i++)
        if (strcmp(hints[i][0], name->text) == 0)
            advice = hints[i][1];
    pap_node_error(name, err, "%s has no column \"%.100s\". %s", table, name->text, advice);
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status find_in_table(const void *context, const pap_node *name, pap_arena *scratch,
                                pap_series *out, pap_error *err)
{
    const pap_table *table = context;
    const pap_column *column = pap_table_column(table, name->text);
    if (column) {
        *out = pap_series_of_column(scratch, column, table->rows);
        return PAP_OK;
    }
    pap_names known = table->others;
    known.capacity = known.count;
    for (size_t i = 0; i < table->column_count; i++)
        pap_names_add(scratch, &known, table->columns[i].name);
    return pap_refuse_unknown_column(name, table->source, &known, err);
}

static const char *cell_of_table(const void *table, const char *column, size_t row,
                                 pap_arena *scratch)
{
    return pap_table_cell(scratch, table, pap_table_column(table, column), row);
}

pap_scope pap_scope_of_table(const pap_table *table, pap_pool *pool)
{
    return (pap_scope){.rows = table->rows,
                       .find = find_in_table,
                       .cell = cell_of_table,
                       .table = table,
                       .pool = pool};
}

static void give_labels(pap_arena *arena, const pap_series *series, size_t rows, pap_column *out)
{
    pap_arena scratch = {0};
    const pap_groups groups = pap_groups_find(&scratch, &series->values, 1, rows);
    const char **texts = PAP_NEW(&scratch, const char *, groups.count);
    pap_numeral *numerals = PAP_NEW(arena, pap_numeral, series->levels ? 0 : groups.count);
    for (size_t group = 0; group < groups.count; group++) {
        const double value = series->values[groups.first[group]];
        if (isnan(value))
            continue;
        if (!series->levels)
            numerals[group] = pap_number_text(value);
        texts[group] = series->levels ? series->levels[(size_t)value] : numerals[group].text;
    }
    pap_series labels = {0};
    const double *places = pap_series_set_levels(arena, texts, groups.count, &labels);
    out->levels = labels.levels;
    out->level_count = labels.level_count;
    out->codes = PAP_NEW(arena, uint32_t, rows);
    for (size_t row = 0; row < rows; row++) {
        const double place = places[groups.of_row[row]];
        out->codes[row] = isnan(place) ? PAP_NO_CODE : (uint32_t)place;
    }
    pap_arena_free(&scratch);
}

/* Text in which every value is a number, such as 007, gives those numbers. */
static pap_status read_numbers(pap_arena *arena, const pap_table *table, unsigned want,
                               pap_column *column, pap_error *err)
{
    double *numbers = PAP_NEW(arena, double, column->level_count);
    size_t words = 0;
    for (size_t level = 0; level < column->level_count; level++)
        words += !pap_text_number(column->levels[level], &numbers[level]) || isnan(numbers[level]);
    if (words && !(want & PAP_WANT_NUMBERS) &&
        (words == column->level_count || want & PAP_WANT_LABELS))
        return PAP_OK;
    column->numbers = PAP_NEW(arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        const uint32_t code = column->codes[row];
        column->numbers[row] = code == PAP_NO_CODE ? NAN : numbers[code];
        if (code != PAP_NO_CODE && isnan(numbers[code]))
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s: \"%.80s\" is text, not a number. Mend the cell, or list it as "
                               "missing%s",
                               pap_table_cell(arena, table, column, row), column->levels[code],
                               want & PAP_WANT_NUMBERS
                                   ? ""
                                   : ". If the column is a category, list it in data.categorical");
    }
    if (!(want & PAP_WANT_LABELS))
        *column = (pap_column){column->name, column->numbers, .missing = column->missing};
    return PAP_OK;
}

pap_status pap_column_of_series(pap_arena *arena, const pap_table *table, const char *name,
                                const pap_series *series, unsigned want, pap_column *out,
                                pap_error *err)
{
    *out = (pap_column){.name = name,
                        .value_labels = series->value_labels,
                        .value_label_count = series->value_label_count};
    for (size_t row = 0; row < table->rows; row++)
        out->missing += isnan(series->values[row]) && !pap_is_undefined(series->values[row]);
    if (series->type == PAP_TYPE_TEXT) {
        give_labels(arena, series, table->rows, out);
        return want & (PAP_WANT_NUMBERS | PAP_WANT_EITHER)
                   ? read_numbers(arena, table, want, out, err)
                   : PAP_OK;
    }
    out->numbers = (double *)series->values;
    if (!(want & PAP_WANT_LABELS))
        return PAP_OK;
    if (pap_column_check_finite(table, out, NULL, err) != PAP_OK)
        return PAP_EINPUT;
    give_labels(arena, series, table->rows, out);
    if (want == PAP_WANT_LABELS)
        out->numbers = NULL;
    return PAP_OK;
}

pap_status pap_table_evaluate(const pap_table *table, const pap_node *node, unsigned want,
                              pap_arena *arena, pap_column *out, pap_error *err)
{
    const pap_column *named =
        node->kind == PAP_NODE_NAME ? pap_table_column(table, node->text) : NULL;
    if (named && (named->numbers || !(want & PAP_WANT_NUMBERS)) &&
        (named->codes || !(want & PAP_WANT_LABELS))) {
        *out = *named;
        return PAP_OK;
    }
    const pap_scope scope = pap_scope_of_table(table, NULL);
    pap_series series;
    if (pap_evaluate(&scope, node, PAP_FOR_ROW, arena, PAP_NEW(arena, double, table->rows), &series,
                     err) != PAP_OK)
        return PAP_EINPUT;
    return pap_column_of_series(arena, table, named ? named->name : pap_node_text(arena, node),
                                &series, want, out, err);
}

pap_status pap_column_check_finite(const pap_table *table, const pap_column *column,
                                   const bool *used, pap_error *err)
{
    for (size_t row = 0; column->numbers && row < table->rows; row++) {
        const double value = column->numbers[row];
        if (isfinite(value) || (isnan(value) && !pap_is_undefined(value)) || (used && !used[row]))
            continue;
        pap_arena arena = {0};
        pap_error_set(err,
                      "%s is %s. Say in the plan what such a row is to get, as in "
                      "ifelse(x > 0, log(x), NA)",
                      pap_table_cell(&arena, table, column, row),
                      isinf(value) ? "infinite, as log(0), 1 / 0 and the max of no values are"
                                   : "undefined, as 0 / 0 and sqrt(-1) are");
        pap_arena_free(&arena);
        return PAP_EINPUT;
    }
    return PAP_OK;
}

static pap_status find_x_or_y(const void *arrays, const pap_node *name, pap_arena *scratch,
                              pap_series *out, pap_error *err)
{
    (void)scratch, (void)err;
    *out = (pap_series){PAP_TYPE_NUMBER,
                        .values = ((const double *const *)arrays)[*name->text == 'y']};
    return PAP_OK;
}

void pap_calculate(const double *x, const double *y, size_t rows, double *out, const char *format,
                   ...)
{
    pap_buffer text = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&text, format, args);
    va_end(args);
    const double *const arrays[] = {x, y};
    const pap_scope scope = {.rows = rows, .find = find_x_or_y, .table = arrays};
    pap_arena arena = {0};
    const pap_node *node;
    pap_series series;
    pap_error err = {0};
    pap_status status = pap_expression_parse(&arena, text.data, PAP_SYNTAX_R, &node, &err);
    if (status == PAP_OK)
        status = pap_evaluate(&scope, node, PAP_FOR_ROW, &arena, out, &series, &err);
    assert(status == PAP_OK);
    (void)status;
    pap_arena_free(&arena);
    pap_buffer_free(&text);
}
