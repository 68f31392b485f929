#include "report/selection/intervals.h"

#include <math.h>

#include "report/digits.h"
#include "report/html/plot.h"

static const char *interval_text(pap_arena *arena, pap_corrected interval, double se)
{
    return isnan(interval.low)
               ? ""
               : pap_arena_printf(arena, "[%s, %s]", pap_digits(interval.low, se).text,
                                  pap_digits(interval.high, se).text);
}

void pap_interval_cells(pap_grid *grid, pap_corrected interval, double se)
{
    pap_grid_cells(grid, pap_digits(interval.median, se).text,
                   interval_text(&grid->arena, interval, se), NULL);
}

static pap_plot_series series_of(pap_arena *arena, const pap_interval_row *rows, size_t count,
                                 bool corrected)
{
    double *low = PAP_NEW(arena, double, 3 * count), *high = low + count, *median = high + count;
    for (size_t i = 0; i < count; i++) {
        const pap_corrected shown =
            rows[i].corrected == corrected ? rows[i].interval : (pap_corrected){NAN, NAN, NAN};
        low[i] = shown.low;
        high[i] = shown.high;
        median[i] = shown.median;
    }
    return (pap_plot_series){PAP_MARK_INTERVALS,
                             corrected ? "Corrected" : "Uncorrected",
                             count,
                             .x = low,
                             .x_end = high,
                             .value = median,
                             .guide = !corrected};
}

pap_status pap_intervals_plot(const char *path, const char *title, double level,
                              const pap_interval_row *rows, size_t count, pap_error *err)
{
    pap_arena arena = {0};
    const char **names = PAP_NEW(&arena, const char *, 2 * count), **notes = names + count;
    double min = INFINITY, max = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const pap_interval_row *row = &rows[i];
        names[i] = row->name;
        notes[i] = pap_arena_printf(&arena, "%s %s", pap_digits(row->interval.median, row->se).text,
                                    interval_text(&arena, row->interval, row->se));
        if (!isnan(row->interval.low)) {
            min = fmin(min, fmax(row->interval.low, row->estimate - 8 * row->se));
            max = fmax(max, fmin(row->interval.high, row->estimate + 8 * row->se));
        }
    }
    const double margin = (max - min) / 25;
    const pap_plot_series series[] = {
        {PAP_MARK_VERTICALS, .count = 1, .x = &(double){0}, .guide = true},
        series_of(&arena, rows, count, false),
        series_of(&arena, rows, count, true)};
    const pap_plot plot = {
        title,
        .x = {.label = pap_arena_printf(&arena, "Estimate, with its %g%% interval", 100 * level),
              .min = min - margin,
              .max = max + margin},
        .series = series,
        .count = PAP_COUNT(series),
        .rows = names,
        .notes = notes,
        .row_count = count};
    const pap_status status = pap_plot_write(path, &plot, 1, err);
    pap_arena_free(&arena);
    return status;
}
