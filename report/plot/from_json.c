/* A logged result is anyone's text, so each list is read to the length that its series has. */
#include <math.h>

#include "report/plot/plot.h"

static const double *numbers(pap_arena *arena, const json_t *object, const char *key, size_t count)
{
    double *values = PAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(json_object_get(object, key), i);
        values[i] = json_is_number(value) ? json_number_value(value) : NAN;
    }
    return values;
}

static size_t length_of(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key));
}

static pap_axis axis_of(const json_t *json)
{
    const double min = pap_json_double(json, "min"), max = pap_json_double(json, "max");
    return (pap_axis){.label = pap_json_text(json, "label"),
                      .min = min < max ? min : 0,
                      .max = min < max ? max : 0,
                      .zero = min == 0,
                      .whole = pap_json_flag(json, "whole"),
                      .log = pap_json_flag(json, "log")};
}

static pap_plot_series series_of(pap_arena *arena, const json_t *json)
{
    static const char *const names[] = {
        [PAP_MARK_LINE] = "line",           [PAP_MARK_STEPS] = "steps",
        [PAP_MARK_POINTS] = "points",       [PAP_MARK_RANGES] = "ranges",
        [PAP_MARK_VERTICALS] = "verticals", [PAP_MARK_HORIZONTALS] = "horizontals"};
    pap_plot_series series = {.mark = PAP_MARK_POINTS,
                              .name = pap_json_text(json, "name"),
                              .guide = pap_json_flag(json, "guide"),
                              .same_colour = pap_json_flag(json, "same_colour")};
    for (pap_mark mark = 0; mark < PAP_COUNT(names); mark++)
        if (names[mark] && pap_json_is(json, "mark", names[mark]))
            series.mark = mark;
    series.count = length_of(json, series.mark == PAP_MARK_HORIZONTALS ? "y" : "x");
    series.x = numbers(arena, json, "x", series.count);
    series.y = numbers(arena, json, "y", series.count);
    if (series.mark == PAP_MARK_RANGES) {
        series.value = series.y;
        series.y = numbers(arena, json, "low", series.count);
        series.y_end = numbers(arena, json, "high", series.count);
    }
    return series;
}

static pap_axis_table table_of(pap_arena *arena, const json_t *json)
{
    const size_t rows = length_of(json, "rows"), given = length_of(json, "x");
    const size_t columns = given < PAP_MAX_TICKS ? given : PAP_MAX_TICKS;
    const char **names = PAP_NEW(arena, const char *, rows);
    const double **values = PAP_NEW(arena, const double *, rows);
    for (size_t i = 0; i < rows; i++) {
        const json_t *row = json_array_get(json_object_get(json, "rows"), i);
        names[i] = pap_json_text(row, "name");
        values[i] = numbers(arena, row, "values", columns);
    }
    return (pap_axis_table){.title = pap_json_text(json, "title"),
                            .x = numbers(arena, json, "x", columns),
                            .columns = columns,
                            .names = names,
                            .values = values,
                            .rows = rows};
}

const pap_plot *pap_plot_from_json(pap_arena *arena, const json_t *json)
{
    const size_t count = length_of(json, "series");
    if (!count)
        return NULL;
    pap_plot_series *series = PAP_NEW(arena, pap_plot_series, count);
    for (size_t i = 0; i < count; i++)
        series[i] = series_of(arena, json_array_get(json_object_get(json, "series"), i));
    pap_plot *plot = PAP_NEW(arena, pap_plot, 1);
    *plot = (pap_plot){.title = pap_json_text(json, "title"),
                       .x = axis_of(json_object_get(json, "x")),
                       .y = axis_of(json_object_get(json, "y")),
                       .series = series,
                       .count = count,
                       .table = table_of(arena, json_object_get(json, "table"))};
    return plot;
}
