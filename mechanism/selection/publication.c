#include "mechanism/selection/publication.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "mechanism/selection/ascent.h"

/* The t likelihood can have two peaks: one with spread, and one with heavy tails in its place. In a
 * small literature it can have one at any knot of estimates, so more climbs start among them.
 * These are in the units of `standardize`; an sd below 0 stands for the estimates' own. */
static const struct {
    double quantile, sd, df;
} starts[] = {{0.5, 0.7, 5},   {0.5, 0.1, 2},    {0.5, -1, 20},   {0, 0.003, 2},
              {0.05, 0.1, 2},  {0.15, 0.003, 2}, {0.3, 0.003, 2}, {0.5, 0.003, 2},
              {0.7, 0.003, 2}, {0.85, 0.003, 2}, {0.95, 0.1, 2},  {1, 0.003, 2}};
enum { FIRST_STARTS = 3, SMALL_LITERATURE = 500 };

typedef struct {
    pap_selection_likelihood model;
    double unit, deviation;
    const double *sorted; /* the estimates */
    pap_peak peaks[PAP_COUNT(starts)];
} fitting;

/* The unit is the larger of the estimates' robust spread and their median standard error. */
static pap_status standardize(pap_arena *arena, const pap_literature *literature, fitting *fit,
                              pap_error *err)
{
    const size_t n = literature->count;
    double *x = PAP_NEW(arena, double, n), *se = PAP_NEW(arena, double, n);
    const double spread = gsl_stats_mad(literature->estimates, 1, n, x);
    fit->unit = fmax(spread, gsl_stats_median(memcpy(se, literature->se, n * sizeof *se), 1, n));
    for (size_t i = 0; i < n; i++) {
        x[i] = literature->estimates[i] / fit->unit;
        se[i] = literature->se[i] / fit->unit;
        if (!(fmax(fabs(x[i]), fmax(se[i], 1 / se[i])) < 1e30))
            return pap_fail(err, PAP_EINPUT,
                            "the estimate %g, with standard error %g, is on no scale with the "
                            "others. Put all in the same units",
                            literature->estimates[i], literature->se[i]);
    }
    double *sorted = memcpy(PAP_NEW(arena, double, n), x, n * sizeof *x);
    gsl_sort(sorted, 1, n);
    fit->sorted = sorted;
    fit->deviation = fmax(gsl_stats_sd(x, 1, n), 0.3);
    fit->model.estimates = x;
    fit->model.se = se;
    return PAP_OK;
}

static void lay_out(pap_arena *arena, const pap_literature *literature,
                    pap_selection_likelihood *model, size_t *counts)
{
    const pap_screen *screen = &literature->screen;
    size_t *cells = PAP_NEW(arena, size_t, literature->count), reference = 0;
    for (size_t i = 0; i < literature->count; i++) {
        cells[i] = pap_screen_cell(
            screen, pap_screen_z(screen, literature->estimates[i], literature->se[i]));
        counts[cells[i]]++;
        reference = cells[i] > reference ? cells[i] : reference;
    }
    *model = (pap_selection_likelihood){
        literature->count, .cells = cells, .line = pap_screen_unfold(screen),
        .free = {PAP_AT_MEAN, PAP_AT_SD, PAP_AT_TAILS}, .free_count = literature->student ? 3 : 2};
    for (size_t cell = 0; cell <= screen->count; cell++)
        if (!counts[cell])
            model->fixed[PAP_AT_CELLS + cell] = -INFINITY;
        else if (cell != reference)
            model->free[model->free_count++] = PAP_AT_CELLS + cell;
}

static void climb(void *context, size_t index)
{
    fitting *fit = context;
    const double all[PAP_MAX_PARAMETERS] = {
        gsl_stats_quantile_from_sorted_data(fit->sorted, 1, fit->model.count,
                                            starts[index].quantile),
        starts[index].sd < 0 ? fit->deviation : starts[index].sd, 1 / sqrt(starts[index].df)};
    for (size_t k = 0; k < fit->model.free_count; k++)
        fit->peaks[index].at[k] = all[fit->model.free[k]];
    pap_ascend(&fit->model, &fit->peaks[index]);
}

/* Fixes a parameter at 0 if the likelihood is as high there. */
static void settle_at_zero(pap_selection_likelihood *model, pap_peak *peak, size_t parameter)
{
    double gradient[PAP_MAX_PARAMETERS];
    pap_peak edge = *peak;
    if (parameter >= model->free_count || model->free[parameter] != parameter)
        return;
    edge.at[parameter] = 0;
    edge.log_likelihood = pap_likelihood_at(model, edge.at, gradient, NULL);
    if (!isfinite(edge.log_likelihood) || edge.log_likelihood < peak->log_likelihood - 1e-7)
        return;
    model->free_count--;
    for (size_t k = parameter; k < model->free_count; k++) {
        model->free[k] = model->free[k + 1];
        edge.at[k] = edge.at[k + 1];
    }
    *peak = edge;
}

static void report(const fitting *fit, const pap_peak *peak, const double *errors,
                   pap_publication *out)
{
    double all[PAP_MAX_PARAMETERS], se[PAP_MAX_PARAMETERS];
    pap_likelihood_expand(&fit->model, peak->at, all);
    for (size_t at = 0; at < PAP_MAX_PARAMETERS; at++)
        se[at] = NAN;
    for (size_t k = 0; k < fit->model.free_count; k++)
        se[fit->model.free[k]] = errors[k];
    const double tails = fabs(all[PAP_AT_TAILS]), df = tails > 0 ? 1 / (tails * tails) : INFINITY;
    out->mean = (pap_fitted){all[PAP_AT_MEAN] * fit->unit, se[PAP_AT_MEAN] * fit->unit};
    out->sd = (pap_fitted){fabs(all[PAP_AT_SD]) * fit->unit, se[PAP_AT_SD] * fit->unit};
    out->df = (pap_fitted){df, 2 * df * sqrt(df) * se[PAP_AT_TAILS]};
    for (size_t cell = 0; cell <= out->screen.count; cell++) {
        out->screen.probabilities[cell] = exp(all[PAP_AT_CELLS + cell]);
        out->probability_se[cell] = out->screen.probabilities[cell] * se[PAP_AT_CELLS + cell];
    }
    out->log_likelihood = peak->log_likelihood - (double)fit->model.count * log(fit->unit);
}

static pap_status find_peak(const pap_literature *literature, size_t studies, fitting *fit,
                            pap_publication *out, pap_error *err)
{
    const size_t count = literature->student && literature->count <= SMALL_LITERATURE
                             ? PAP_COUNT(starts)
                             : FIRST_STARTS;
    pap_pool_run(literature->pool, count, climb, fit);
    pap_peak best = {.log_likelihood = -INFINITY};
    for (const pap_peak *peak = fit->peaks; peak < fit->peaks + count; peak++)
        if (isfinite(peak->log_likelihood) &&
            peak->log_likelihood + 1e-6 * peak->reached > best.log_likelihood + 1e-6 * best.reached)
            best = *peak;
    settle_at_zero(&fit->model, &best, PAP_AT_TAILS);
    settle_at_zero(&fit->model, &best, PAP_AT_SD);
    double errors[PAP_MAX_PARAMETERS];
    if (!best.reached ||
        !pap_peak_errors(&fit->model, &best, literature->clusters, studies, errors))
        return pap_fail(err, PAP_EINPUT,
                        "the likelihood has no peak: these estimates cannot tell selection from "
                        "the spread of true effects. Try fewer cutoffs, or the %s model",
                        literature->student ? "normal" : "t");
    report(fit, &best, errors, out);
    return PAP_OK;
}

pap_status pap_publication_fit(const pap_literature *literature, pap_publication *out,
                               pap_error *err)
{
    pap_arena arena = {0};
    fitting fit = {0};
    *out = (pap_publication){.screen = literature->screen};
    lay_out(&arena, literature, &fit.model, out->counts);
    const size_t studies = literature->clusters ? literature->cluster_count : literature->count;
    pap_status status = PAP_OK;
    if (studies <= fit.model.free_count)
        status = pap_fail(err, PAP_EINPUT,
                          "this model has %zu parameters, so it needs more studies than %zu",
                          fit.model.free_count, studies);
    if (status == PAP_OK)
        status = standardize(&arena, literature, &fit, err);
    if (status == PAP_OK)
        status = find_peak(literature, studies, &fit, out, err);
    pap_arena_free(&arena);
    return status;
}
