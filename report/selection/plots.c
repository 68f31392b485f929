#include "report/selection/plots.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "report/terminal/plot.h"

const char *const pap_rival_names[PAP_RIVALS] = {"Adaptive",   "Unrestricted",   "GMM",
                                                 "Restricted", "Soft threshold", "Hard threshold",
                                                 "Pre-test",   "B-minimax"};
const char *const pap_rival_keys[PAP_RIVALS] = {"adaptive",   "unrestricted",   "gmm",
                                                "restricted", "soft_threshold", "hard_threshold",
                                                "pretest",    "minimax"};

pap_status pap_risk_plot(const char *path, const pap_adapt_comparison *comparison, pap_error *err)
{
    enum { POINTS = 91, ON_TERMINAL = 3 };
    static const pap_rival shown[] = {PAP_RIVAL_ADAPTIVE, PAP_RIVAL_PRETEST, PAP_RIVAL_UNRESTRICTED,
                                      PAP_RIVAL_GMM,      PAP_RIVAL_SOFT,    PAP_RIVAL_HARD};
    const pap_standard_form *form = &comparison->adaptive.form;
    double bias[POINTS], oracle[POINTS], risks[PAP_COUNT(shown)][POINTS], highest = 1.1;
    pap_plot_series series[PAP_COUNT(shown) + 1];
    size_t count = 0;
    for (size_t k = 0; k < (path ? PAP_COUNT(shown) : ON_TERMINAL); k++) {
        if (shown[k] >= comparison->count)
            continue;
        for (size_t i = 0; i < POINTS; i++)
            risks[k][i] = pap_rival_risk(comparison, shown[k], (double)i / 10);
        if (shown[k] != PAP_RIVAL_GMM)
            highest = fmax(highest, comparison->rivals[shown[k]].max_risk);
        series[count++] = (pap_plot_series){PAP_MARK_LINE, pap_rival_names[shown[k]], POINTS,
                                            .x = bias, .y = risks[k]};
    }
    for (size_t i = 0; i < POINTS; i++) {
        bias[i] = (double)i / 10 * form->se * form->spread[form->axes - 1];
        oracle[i] = pap_comparison_oracle(comparison, (double)i / 10);
    }
    series[count++] =
        (pap_plot_series){PAP_MARK_LINE, "Oracle", POINTS, .x = bias, .y = oracle, .guide = true};
    const pap_plot plot = {"Risk against bias",
                           .x = {form->axes > 1 ? "Bias of the last restricted estimate"
                                                : "Bias of the restricted estimate",
                                 .max = bias[POINTS - 1]},
                           .y = {"Mean squared error (unrestricted = 1)", .max = 1.05 * highest},
                           .series = series, .count = count};
    if (path)
        return pap_plot_write(path, &plot, 1, err);
    pap_plot_print(&plot);
    return PAP_OK;
}

/* The size that 95 in 100 of the values stay within. */
static double usual_size(pap_arena *arena, const double *values, size_t count)
{
    double *sizes = PAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(values[i]);
    return gsl_stats_select(sizes, 1, count, count * 95 / 100);
}

static const char *titled(pap_arena *arena, const char *title, size_t beyond, const char *fate)
{
    return beyond ? pap_arena_printf(arena, "%s (%zu beyond the axes, %s)", title, beyond, fate)
                  : title;
}

/* As far as the largest value, unless that would crowd the usual ones into a corner. */
static double reach_of(pap_arena *arena, const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    const double usual = usual_size(arena, values, count);
    return largest <= 4 * usual || usual == 0 ? 1.05 * largest : 2 * usual;
}

/* A large literature is thinned, but never of its outliers. */
static pap_plot funnel(pap_arena *arena, const pap_estimates *set, const pap_publication *fit)
{
    enum { MOST_POINTS = 5000 };
    const pap_screen_line line = pap_screen_unfold(&fit->screen);
    const double width = reach_of(arena, set->estimates, set->count);
    const double height = reach_of(arena, set->se, set->count);
    const double usual_width = usual_size(arena, set->estimates, set->count);
    const size_t step = (set->count - 1) / MOST_POINTS + 1;
    double *x = PAP_NEW(arena, double, 2 * set->count), *y = x + set->count;
    size_t points = 0, beyond = 0;
    for (size_t i = 0; i < set->count; i++) {
        const bool outside = fabs(set->estimates[i]) > width || set->se[i] > height;
        beyond += outside;
        if (i % step == 0 || outside || fabs(set->estimates[i]) > 2 * usual_width) {
            x[points] = set->estimates[i];
            y[points++] = set->se[i];
        }
    }
    const size_t corners = 3 * (line.count - 1);
    double *edge_x = PAP_NEW(arena, double, 2 * corners), *edge_y = edge_x + corners;
    for (size_t j = 0; j + 1 < line.count; j++) {
        edge_x[3 * j + 1] = line.edges[j + 1] * height;
        edge_y[3 * j + 1] = height;
        edge_x[3 * j + 2] = NAN;
    }
    pap_plot_series *series = PAP_NEW(arena, pap_plot_series, 3);
    series[0] = (pap_plot_series){
        PAP_MARK_POINTS,
        step == 1 ? "Published estimates"
                  : pap_arena_printf(arena, "One estimate in %zu, and outliers", step),
        points, .x = x, .y = y};
    series[1] =
        (pap_plot_series){PAP_MARK_VERTICALS, "Mean before selection", 1, .x = &fit->mean.value};
    series[2] = (pap_plot_series){PAP_MARK_LINE, "Cutoffs",   corners,
                                  .x = edge_x,   .y = edge_y, .guide = true};
    return (pap_plot){titled(arena, "Funnel plot", beyond, "as rings at the edge"),
                      .x = {"Estimate", .min = -width, .max = width},
                      .y = {"Standard error", .max = height, .reversed = true}, .series = series,
                      .count = 3};
}

/* The last cutoff that is not 0 is the edge of a bin, so that a jump there shows. */
static pap_plot histogram(pap_arena *arena, const pap_estimates *set, const pap_screen *screen)
{
    double *z = PAP_NEW(arena, double, set->count), cutoff = 1.96;
    for (size_t i = 0; i < screen->count; i++)
        cutoff = fabs(screen->cutoffs[i]) > 0.5 ? fabs(screen->cutoffs[i]) : cutoff;
    for (size_t i = 0; i < set->count; i++)
        z[i] = pap_screen_z(screen, set->estimates[i], set->se[i]);
    const double parts = ceil(cutoff * (set->count < 200 ? 2 : 4));
    const double reach = fmin(10, fmax(4, usual_size(arena, z, set->count))) + cutoff / 2;
    const size_t side = (size_t)ceil(reach * parts / cutoff), bins = 2 * side;
    double *edges = PAP_NEW(arena, double, 2 * bins + 1), *counts = edges + bins + 1;
    for (size_t bin = 0; bin <= bins; bin++)
        edges[bin] = ((double)bin - (double)side) / parts * cutoff;
    size_t hidden = 0;
    for (size_t i = 0; i < set->count; i++) {
        const double steps = z[i] / cutoff * parts;
        const double bin =
            (double)side + (screen->symmetric && steps < 0 ? ceil(steps) - 1 : floor(steps));
        if (bin >= 0 && bin < (double)bins)
            counts[(size_t)bin]++;
        else
            hidden++;
    }
    pap_screen_line *line = PAP_NEW(arena, pap_screen_line, 1);
    *line = pap_screen_unfold(screen);
    pap_plot_series *series = PAP_NEW(arena, pap_plot_series, 2);
    series[0] = (pap_plot_series){PAP_MARK_BARS, .count = bins, .x = edges, .x_end = edges + 1,
                                  .y = counts};
    series[1] = (pap_plot_series){PAP_MARK_VERTICALS, "Cutoffs", line->count - 1,
                                  .x = line->edges + 1, .guide = true};
    return (pap_plot){titled(arena, "Histogram of z", hidden, "not shown"),
                      .x = {"Estimate over standard error", .min = edges[0], .max = edges[bins]},
                      .y = {"Estimates", .zero = true, .whole = true}, .series = series,
                      .count = 2};
}

pap_status pap_literature_plot(const char *path, const pap_estimates *set,
                               const pap_publication *fit, pap_error *err)
{
    pap_arena arena = {0};
    const pap_plot plots[] = {funnel(&arena, set, fit), histogram(&arena, set, &fit->screen)};
    const pap_status status = pap_plot_write(path, plots, PAP_COUNT(plots), err);
    pap_arena_free(&arena);
    return status;
}
