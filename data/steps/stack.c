#include "data/steps/stack.h"

/* NULL if the part has no value, and so goes with any kind. */
static const pap_series *series_of(const pap_stack_part *part)
{
    const pap_rows_column *column = pap_rows_find(part->rows, part->column);
    return column && !pap_series_is_empty(&column->series, part->rows->count) ? &column->series
                                                                              : NULL;
}

static pap_status refuse_mixture(pap_arena *arena, const pap_stack_part *text,
                                 const pap_stack_part *numbers, pap_error *err)
{
    const pap_series *series = series_of(text);
    size_t shown = text->rows->count;
    double number;
    for (size_t row = text->rows->count, words = 0; row-- > 0;)
        if (!isnan(series->values[row])) {
            const bool word =
                !pap_text_number(series->levels[(size_t)series->values[row]], &number);
            words += word;
            shown = word || !words ? row : shown;
        }
    return pap_fail(err, PAP_EINPUT,
                    "\"%s\" of \"%s\" is text, but \"%s\" of \"%s\" holds numbers: %s has "
                    "\"%.60s\". Mend the cell or list it as missing, or list the column in each "
                    "source's \"text\"",
                    text->column, text->rows->name, numbers->column, numbers->rows->name,
                    pap_rows_cell(arena, text->rows, text->column, shown),
                    series->levels[(size_t)series->values[shown]]);
}

static bool same_labels(const pap_series *a, const pap_series *b)
{
    bool same = a->value_label_count == b->value_label_count;
    for (size_t i = 0; same && i < a->value_label_count; i++)
        same = a->value_labels[i].value == b->value_labels[i].value &&
               strcmp(a->value_labels[i].text, b->value_labels[i].text) == 0;
    return same;
}

/* Value labels survive only if no part contradicts them. */
static pap_status settle_kind(pap_arena *arena, const pap_stack_part *parts, size_t count,
                              pap_series *filled, pap_series *like, pap_error *err)
{
    const pap_stack_part *text = NULL, *numbers = NULL;
    bool contradicted = false;
    *like = (pap_series){.type = PAP_TYPE_LOGICAL};
    for (size_t i = 0; i < count; i++) {
        const pap_series *series = series_of(&parts[i]);
        if (!series)
            continue;
        filled[i] = *series;
        *(series->type == PAP_TYPE_TEXT ? &text : &numbers) = &parts[i];
        like->type = series->type > like->type ? series->type : like->type;
        if (series->value_label_count) {
            contradicted = contradicted || (like->value_label_count && !same_labels(like, series));
            like->value_labels = series->value_labels;
            like->value_label_count = series->value_label_count;
        }
    }
    if (contradicted)
        like->value_label_count = 0;
    return text && numbers ? refuse_mixture(arena, text, numbers, err) : PAP_OK;
}

pap_status pap_stack_columns(pap_arena *arena, const pap_stack_part *parts, size_t count,
                             pap_series *like, double **out, pap_error *err)
{
    pap_series *filled = PAP_NEW(arena, pap_series, count);
    if (settle_kind(arena, parts, count, filled, like, err) != PAP_OK)
        return PAP_EINPUT;
    const double **places =
        like->type == PAP_TYPE_TEXT ? pap_series_join_levels(arena, filled, count, like) : NULL;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += parts[i].rows->count;
    double *next = *out = pap_values_new(total);
    for (size_t i = 0; i < count; next += parts[i++].rows->count) {
        const size_t rows = parts[i].rows->count;
        if (!filled[i].values)
            for (size_t row = 0; row < rows; row++)
                next[row] = NAN;
        else if (places)
            pap_values_look_up(filled[i].values, rows, places[i], next);
        else
            memcpy(next, filled[i].values, rows * sizeof *next);
    }
    return PAP_OK;
}

pap_status pap_rows_match(pap_arena *arena, const pap_rows *left, const pap_rows *right,
                          const pap_names *by, const uint32_t **out, pap_error *err)
{
    const double **keys = PAP_NEW(arena, const double *, by->count);
    for (size_t k = 0; k < by->count; k++) {
        const pap_stack_part parts[] = {{right, by->items[k]}, {left, by->items[k]}};
        pap_series like;
        double *values;
        if (pap_stack_columns(arena, parts, 2, &like, &values, err) != PAP_OK)
            return PAP_EINPUT;
        keys[k] = pap_arena_adopt(arena, values);
    }
    /* Groups are numbered as they appear, so each row of `right` has its own number. */
    const pap_groups groups = pap_groups_find(arena, keys, by->count, right->count + left->count);
    for (size_t row = 0; row < right->count; row++)
        if (groups.of_row[row] != row)
            return pap_fail(err, PAP_EINPUT,
                            "\"%s\" has two rows with %s: %s and %s. A join takes one row for each "
                            "key. Add a column to \"by\", or first collapse or keep, or start from "
                            "the longer table",
                            right->name, pap_rows_values(arena, right, by, row),
                            pap_rows_line(arena, right, groups.of_row[row]),
                            pap_rows_line(arena, right, row));
    uint32_t *matches = (uint32_t *)groups.of_row + right->count;
    for (size_t row = 0; row < left->count; row++)
        matches[row] = matches[row] < right->count ? matches[row] : PAP_NO_ROW;
    *out = matches;
    return PAP_OK;
}

pap_status pap_rows_keys(pap_arena *arena, const pap_rows *rows, const pap_names *columns,
                         const double ***out, pap_error *err)
{
    *out = PAP_NEW(arena, const double *, columns->count);
    for (size_t k = 0; k < columns->count; k++) {
        const pap_rows_column *column;
        if (pap_rows_require(rows, columns->items[k], &column, err) != PAP_OK)
            return PAP_EINPUT;
        (*out)[k] = column->series.values;
    }
    return PAP_OK;
}
