#include "estimators/panel/panel.h"

#include <string.h>

#include "estimators/numeric/ranking.h"

/* A model's rows, in which those of a unit are together. */
typedef struct {
    pap_model_fit *fit;
    const pap_model_sample *sample;
    const double *time;
    double *start;
    const uint32_t *period;
    size_t periods;
} long_rows;

static size_t unit_end(const pap_model_sample *sample, size_t first)
{
    const uint32_t *unit = sample->frame->layout.unit;
    size_t end = first + 1;
    while (end < sample->n && unit[sample->rows[end]] == unit[sample->rows[first]])
        end++;
    return end;
}

static pap_status refuse(const long_rows *all, size_t row, const char *column, const char *problem,
                         pap_error *err)
{
    const pap_frame *frame = all->sample->frame;
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = all->sample->model->path, .column = column),
                       "%s: the unit \"%s\" %s",
                       pap_table_cell(&all->fit->arena, frame->table,
                                      pap_frame_column(frame, column), all->sample->rows[row]),
                       frame->layout.ids[frame->layout.unit[all->sample->rows[row]]], problem);
}

static pap_status check_units(const long_rows *all, pap_error *err)
{
    const pap_model_sample *sample = all->sample;
    const json_t *options = sample->model->options;
    size_t *last_unit = PAP_NEW(&all->fit->arena, size_t, all->periods);
    for (size_t first = 0, end; first < sample->n; first = end) {
        end = unit_end(sample, first);
        for (size_t i = first; i < end; i++) {
            if (last_unit[all->period[i]] == end)
                return refuse(all, i, pap_json_text(options, "time"),
                              "has this time twice. Keep one row for each unit and period", err);
            last_unit[all->period[i]] = end;
            if (all->start[i] != all->start[first])
                return refuse(all, i, pap_json_text(options, "first_treated"),
                              "has another start in an earlier row. Give each of its rows the time "
                              "at which it is first treated",
                              err);
            if (sample->model->clusters.count &&
                sample->clusters->codes[i] != sample->clusters->codes[first])
                return refuse(all, i, sample->model->clusters.items[0],
                              "is in another cluster in an earlier row. Cluster by something that "
                              "a unit keeps",
                              err);
        }
    }
    return PAP_OK;
}

/* If all are treated in the end, the last to start are controls, and the panel ends before they
 * do. Returns the times that are left. */
static const double *settle_starts(long_rows *all)
{
    double *times = PAP_NEW(&all->fit->arena, double, all->periods), latest = -INFINITY;
    for (size_t i = 0; i < all->sample->n; i++)
        times[all->period[i]] = all->time[i];
    for (size_t i = 0; i < all->sample->n; i++) {
        all->start[i] = all->start[i] > times[all->periods - 1] ? INFINITY : all->start[i];
        latest = all->start[i] > latest ? all->start[i] : latest;
    }
    while (all->periods && times[all->periods - 1] >= latest)
        all->periods--;
    for (size_t i = 0; i < all->sample->n; i++)
        all->start[i] = all->start[i] == latest ? INFINITY : all->start[i];
    return times;
}

/* Fills `order` with the rows of whole units, each one's by time. Returns how many units lack a
 * period. */
static size_t take_units(const long_rows *all, uint32_t *order, pap_panel *panel)
{
    size_t unbalanced = 0;
    for (size_t first = 0, end; first < all->sample->n; first = end) {
        size_t present = 0;
        end = unit_end(all->sample, first);
        for (size_t i = first; i < end; i++)
            present += all->period[i] < all->periods;
        unbalanced += present < all->periods;
        if (present < all->periods || all->start[first] <= *panel->times) {
            panel->dropped_units++;
            continue;
        }
        for (size_t i = first; i < end; i++)
            if (all->period[i] < all->periods)
                order[panel->units * all->periods + all->period[i]] = (uint32_t)i;
        panel->units++;
    }
    return unbalanced;
}

static const char *why_no_comparison(pap_arena *arena, const pap_panel *panel, size_t unbalanced)
{
    size_t never = 0;
    for (size_t u = 0; u < panel->units; u++)
        never += isinf(panel->start[u]) != 0;
    if (never && never < panel->units)
        return NULL;
    const char *lack = never || !panel->units ? "no unit starts treatment within the panel"
                                              : "no untreated unit is left";
    return unbalanced ? pap_arena_printf(arena,
                                         "the panel is unbalanced: %zu units lack one of its %zu "
                                         "periods, and without them %s",
                                         unbalanced, panel->periods, lack)
                      : lack;
}

/* Each column in the panel's order, given that of the rows which the sample now has. */
static const double *by_time(pap_arena *arena, const double *values, const uint32_t *order,
                             size_t rows)
{
    double *out = PAP_NEW(arena, double, rows);
    for (size_t i = 0; i < rows; i++)
        out[i] = values[order[i]];
    return out;
}

static pap_status take_columns(pap_model_fit *fit, uint32_t *order, pap_panel *panel,
                               pap_error *err)
{
    pap_arena *arena = &fit->arena;
    const pap_model_sample *whole = fit->sample;
    const size_t rows = panel->units * panel->periods;
    if (rows < whole->n) {
        bool *keep = PAP_NEW(arena, bool, whole->n);
        uint32_t *place = PAP_NEW(arena, uint32_t, whole->n);
        for (size_t i = 0; i < rows; i++)
            keep[order[i]] = true;
        for (size_t i = 1; i < whole->n; i++)
            place[i] = place[i - 1] + keep[i - 1];
        for (size_t i = 0; i < rows; i++)
            order[i] = place[order[i]];
        pap_model_sample *part = PAP_NEW(arena, pap_model_sample, 1);
        *part = pap_model_sample_subset(arena, whole, keep);
        fit->sample = part;
    }
    const pap_model_sample *sample = fit->sample;
    uint32_t *cluster = PAP_NEW(arena, uint32_t, panel->units);
    for (uint32_t u = 0; u < panel->units; u++)
        cluster[u] = sample->cluster_count ? sample->clusters->codes[u * panel->periods] : u;
    panel->cluster = cluster;
    panel->clusters = sample->cluster_count ? sample->clusters->count : panel->units;
    panel->y = by_time(arena, sample->y, order, rows);
    if (pap_fit_covariates(fit, &panel->covariates, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t k = 0; k < panel->covariates.count; k++)
        panel->covariates.columns[k] = by_time(arena, panel->covariates.columns[k], order, rows);
    return PAP_OK;
}

pap_status pap_panel_of(pap_model_fit *fit, pap_panel *out, pap_error *err)
{
    pap_arena *arena = &fit->arena;
    *out = (pap_panel){0};
    const pap_status status = pap_fit_drop_incomplete(fit, PAP_CHOICES("time", "covariates"), err);
    if (status != PAP_OK || fit->cause)
        return status;
    const pap_model_sample *sample = fit->sample;
    const double *given = pap_fit_option_column(fit, "first_treated");
    long_rows all = {fit, sample, pap_fit_option_column(fit, "time"),
                     .start = PAP_NEW(arena, double, sample->n)};
    all.period = pap_value_codes(arena, all.time, sample->n, &all.periods);
    if (all.periods > PAP_MAX_PERIODS)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = sample->model->path, .code = "limit"),
            "\"%s\" has %zu values, over the limit of %d periods. Use coarser ones, such as months",
            pap_json_text(sample->model->options, "time"), all.periods, PAP_MAX_PERIODS);
    for (size_t i = 0; i < sample->n; i++)
        all.start[i] = given[i] == 0 || isnan(given[i]) ? INFINITY : given[i];
    if (check_units(&all, err) != PAP_OK)
        return PAP_EINPUT;
    out->times = settle_starts(&all);
    out->periods = all.periods;
    if (all.periods < 2) {
        fit->cause = "it has fewer than two periods in which some unit is untreated";
        return PAP_OK;
    }
    uint32_t *order = PAP_NEW(arena, uint32_t, sample->n);
    const size_t unbalanced = take_units(&all, order, out);
    double *start = PAP_NEW(arena, double, out->units);
    for (size_t u = 0; u < out->units; u++)
        start[u] = all.start[order[u * all.periods]];
    out->start = start;
    if (unbalanced)
        pap_promise_assume(&fit->promise, PAP_ASSUME_OUTCOMES_MISSING);
    fit->cause = why_no_comparison(arena, out, unbalanced);
    return fit->cause ? PAP_OK : take_columns(fit, order, out, err);
}
