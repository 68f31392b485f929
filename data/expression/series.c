#include "data/expression/series.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "data/read/decimal.h"
#include "data/sort.h"

bool pap_series_is_empty(const pap_series *series, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(series->values[i]))
            return false;
    return true;
}

pap_series pap_series_of_column(pap_arena *arena, const pap_column *column, size_t rows)
{
    if (column->numbers)
        return (pap_series){.type = PAP_TYPE_NUMBER,
                            .values = column->numbers,
                            .value_labels = column->value_labels,
                            .value_label_count = column->value_label_count};
    double *values = PAP_NEW(arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        values[row] = column->codes[row] == PAP_NO_CODE ? (double)NAN : (double)column->codes[row];
    return (pap_series){.type = PAP_TYPE_TEXT,
                        .values = values,
                        .levels = column->levels,
                        .level_count = column->level_count};
}

const char *pap_decimal_text(pap_arena *arena, double value)
{
    enum { DIGITS = 15 };
    if (isinf(value))
        return value > 0 ? "Inf" : "-Inf";
    if (value == floor(value) && fabs(value) < 1e15)
        return pap_arena_printf(arena, "%s", pap_number_text(value).text);
    char digits[32]; /* d.dddddddddddddde+x, and then its digits alone */
    snprintf(digits, sizeof digits, "%.*e", DIGITS - 1, fabs(value));
    const int exponent = (int)strtol(digits + DIGITS + 2, NULL, 10);
    memmove(digits + 1, digits + 2, DIGITS - 1);
    int count = DIGITS;
    while (digits[count - 1] == '0')
        count--;
    pap_buffer text = {0};
    pap_buffer_puts(&text, value < 0 ? "-" : "");
    for (int at = exponent < 0 ? exponent : 0; at < count || at <= exponent; at++) {
        pap_buffer_puts(&text, at == exponent + 1 ? "." : "");
        pap_buffer_add(&text, at >= 0 && at < count ? &digits[at] : "0", 1);
    }
    const char *out = pap_arena_printf(arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return out;
}

const char *pap_series_text(pap_arena *arena, const pap_series *series, double value)
{
    if (isnan(value))
        return pap_is_undefined(value) ? "NaN" : NULL;
    if (series->type == PAP_TYPE_LOGICAL)
        return value != 0 ? "TRUE" : "FALSE";
    return series->type == PAP_TYPE_TEXT ? series->levels[(size_t)value]
                                         : pap_decimal_text(arena, value);
}

bool pap_text_number(const char *text, double *out)
{
    const char *start = text + strspn(text, " \t\r\n"), *end = start + strlen(start);
    while (end > start && strchr(" \t\r\n", end[-1]))
        end--;
    *out = NAN;
    if (end == start || (end - start == 2 && strncmp(start, "NA", 2) == 0))
        return true;
    start += *start == '+' && end - start > 1 && start[1] != '-';
    pap_decimal number;
    if (pap_decimal_scan(start, end, '.', &number) != end)
        return false;
    *out = number.value;
    return true;
}

double *pap_series_set_levels(pap_arena *arena, const char *const *texts, size_t count,
                              pap_series *series)
{
    const char **levels = PAP_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = texts[i] ? texts[i] : "";
    bool repeats;
    uint32_t *order = pap_sort_strings(levels, count, NULL, &repeats);
    double *places = PAP_NEW(arena, double, count);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        const char *text = texts[order[i]];
        if (text && (!distinct || (repeats ? strcmp(levels[distinct - 1], text) != 0 : true)))
            levels[distinct++] = text;
        places[order[i]] = text ? (double)(distinct - 1) : (double)NAN;
    }
    free(order);
    series->type = PAP_TYPE_TEXT;
    series->levels = levels;
    series->level_count = distinct;
    return places;
}

const double **pap_series_join_levels(pap_arena *arena, const pap_series *parts, size_t count,
                                      pap_series *joint)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += parts[i].level_count;
    const char **texts = pap_alloc(total, sizeof *texts), **next = texts;
    for (size_t i = 0; i < count; i++)
        for (size_t level = 0; level < parts[i].level_count; level++)
            *next++ = parts[i].levels[level];
    const double *places = pap_series_set_levels(arena, texts, total, joint);
    free(texts);
    const double **tables = PAP_NEW(arena, const double *, count);
    for (size_t i = 0; i < count; places += parts[i++].level_count)
        tables[i] = places;
    return tables;
}

void pap_values_look_up(const double *values, size_t count, const double *table, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = isnan(values[i]) ? (double)NAN : table[(uint32_t)values[i]];
}
