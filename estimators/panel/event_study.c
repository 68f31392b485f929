#include "estimators/panel/event_study.h"

#include <stdlib.h>

#include "estimators/numeric/gram.h"
#include "estimators/numeric/ranking.h"
#include "estimators/numeric/student.h"
#include "estimators/panel/cell.h"

typedef struct {
    double start, size;
    size_t base;
    size_t *event; /* for each period, its place among the effects; 0 for the base */
    double *effects;
} cohort;

typedef struct {
    pap_arena *arena;
    const pap_panel *panel;
    bool not_yet;
    cohort *cohorts;
    size_t cohort_count; /* the never treated are not one */
    const uint32_t *cohort_of;
    pap_event_study *study;
    double *sizes; /* for each effect, those of its cells' cohorts together */

    cohort *current; /* whose cells are being estimated, into these two */
    double *influences;
    const char **causes;
} averaging;

static void list_cohorts(averaging *job)
{
    const pap_panel *panel = job->panel;
    job->cohort_of = pap_value_codes(job->arena, panel->start, panel->units, &job->cohort_count);
    job->cohorts = PAP_NEW(job->arena, cohort, job->cohort_count--);
    for (size_t u = 0; u < panel->units; u++) {
        job->cohorts[job->cohort_of[u]].start = panel->start[u];
        job->cohorts[job->cohort_of[u]].size++;
    }
}

/* Times in tenths differ by 0.3 in several ways, which must be one event time. */
static double since(double time, double start)
{
    return round((time - start) * 1e9) / 1e9;
}

static void list_effects(averaging *job)
{
    const pap_panel *panel = job->panel;
    double *times = PAP_NEW(job->arena, double, (job->cohort_count * panel->periods));
    size_t cells = 0, distinct;
    for (cohort *c = job->cohorts; c < job->cohorts + job->cohort_count; c++) {
        while (c->base + 1 < panel->periods && panel->times[c->base + 1] < c->start)
            c->base++;
        for (size_t t = 0; t < panel->periods; t++)
            if (t != c->base)
                times[cells++] = since(panel->times[t], c->start);
    }
    const uint32_t *codes = pap_value_codes(job->arena, times, cells, &distinct);
    job->study->count = 1 + distinct;
    job->study->effects = PAP_NEW(job->arena, pap_event_effect, 1 + distinct);
    job->study->effects->time = NAN;
    cells = 0;
    for (cohort *c = job->cohorts; c < job->cohorts + job->cohort_count; c++) {
        c->event = PAP_NEW(job->arena, size_t, panel->periods);
        c->effects = PAP_NEW(job->arena, double, panel->periods);
        for (size_t t = 0; t < panel->periods; t++)
            if (t != c->base) {
                c->event[t] = 1 + codes[cells];
                job->study->effects[c->event[t]].time = times[cells++];
            }
    }
}

static void estimate_cell(void *context, size_t period)
{
    averaging *job = context;
    const pap_cohort_cell cell = {job->panel, job->current->start, job->current->base, period,
                                  job->not_yet};
    if (period != cell.base)
        job->causes[period] = pap_cell_estimate(&cell, &job->current->effects[period],
                                                job->influences + period * job->panel->units);
}

static void add_cell(averaging *job, size_t period, size_t to)
{
    const cohort *c = job->current;
    const double *influence = job->influences + period * job->panel->units;
    pap_event_effect *effect = &job->study->effects[to];
    if (job->causes[period] && !effect->cause)
        effect->cause =
            pap_arena_printf(job->arena, "for the cohort that starts at %.15g, in period %.15g, %s",
                             c->start, job->panel->times[period], job->causes[period]);
    job->sizes[to] += c->size;
    effect->estimate += c->size * c->effects[period];
    for (size_t u = 0; u < job->panel->units; u++)
        effect->influence[u] += c->size * influence[u];
}

/* Turns the sums into means. A unit also moves them by adding to its cohort's weight. */
static void finish_effects(averaging *job)
{
    const pap_panel *panel = job->panel;
    pap_event_effect *effects = job->study->effects;
    for (size_t e = 0; e < job->study->count; e++) {
        effects[e].estimate /= job->sizes[e];
        if (!(job->sizes[e] > 0))
            effects[e].cause = "no unit is treated in the periods that have controls";
    }
    for (size_t u = 0; u < panel->units; u++) {
        const cohort *c = &job->cohorts[job->cohort_of[u]];
        for (size_t t = 0; c->event && t < panel->periods; t++) {
            if (t != c->base)
                effects[c->event[t]].influence[u] += c->effects[t] - effects[c->event[t]].estimate;
            if (t > c->base)
                effects->influence[u] += c->effects[t] - effects->estimate;
        }
    }
    for (size_t e = 0; e < job->study->count; e++)
        for (size_t u = 0; u < panel->units; u++)
            effects[e].influence[u] =
                effects[e].cause ? 0 : effects[e].influence[u] / job->sizes[e];
}

static void find_covariance(pap_arena *arena, const pap_panel *panel, pap_pool *pool,
                            pap_event_study *study)
{
    pap_arena scratch = {0};
    const double **totals = PAP_NEW(&scratch, const double *, study->count);
    for (size_t e = 0; e < study->count; e++) {
        double *own = PAP_NEW(&scratch, double, panel->clusters);
        for (size_t u = 0; u < panel->units; u++)
            own[panel->cluster[u]] += study->effects[e].influence[u];
        totals[e] = own;
    }
    study->covariance = PAP_NEW(arena, double, (study->count * study->count));
    pap_gram(totals, study->count, panel->clusters, pool, study->covariance);
    pap_arena_free(&scratch);
}

pap_status pap_event_study_of(pap_arena *arena, const pap_panel *panel, bool not_yet,
                              pap_pool *pool, pap_event_study *out, pap_error *err)
{
    averaging job = {arena, panel, not_yet, .study = out};
    *out = (pap_event_study){0};
    list_cohorts(&job);
    if (job.cohort_count <= PAP_MAX_PERIODS)
        list_effects(&job);
    if (!out->count || out->count > PAP_MAX_EVENT_TIMES)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.code = "limit"),
            "the panel passes the limit of %d starts or %d times since a start. Give "
            "\"first_treated\" and \"time\" in the same whole periods",
            PAP_MAX_PERIODS, PAP_MAX_EVENT_TIMES);
    job.sizes = PAP_NEW(arena, double, out->count);
    job.causes = PAP_NEW(arena, const char *, panel->periods);
    job.influences = pap_alloc(panel->periods * panel->units, sizeof *job.influences);
    for (size_t e = 0; e < out->count; e++)
        out->effects[e].influence = PAP_NEW(arena, double, panel->units);
    for (job.current = job.cohorts; job.current < job.cohorts + job.cohort_count; job.current++) {
        pap_pool_run(pool, panel->periods, estimate_cell, &job);
        for (size_t t = 0; t < panel->periods; t++) {
            if (t != job.current->base)
                add_cell(&job, t, job.current->event[t]);
            if (t > job.current->base)
                add_cell(&job, t, 0);
        }
    }
    free(job.influences);
    finish_effects(&job);
    find_covariance(arena, panel, pool, out);
    return PAP_OK;
}

json_t *pap_event_study_plot(const pap_event_study *study, const char *time, const char *outcome)
{
    const double critical = pap_student_critical(0.025, INFINITY);
    json_t *x = json_array(), *y = json_array(), *low = json_array(), *high = json_array();
    for (size_t e = 1; e < study->count; e++) {
        const pap_event_effect *effect = &study->effects[e];
        const double margin = critical * sqrt(study->covariance[e * study->count + e]);
        if (effect->cause)
            continue;
        json_array_append_new(x, pap_json_number(effect->time));
        json_array_append_new(y, pap_json_number(effect->estimate));
        json_array_append_new(low, pap_json_number(effect->estimate - margin));
        json_array_append_new(high, pap_json_number(effect->estimate + margin));
    }
    return json_pack("{ss s{ss++} s{ss+} s[{ss s[f] sb} {ss so so so so}]}", "title",
                     "Event study, with pointwise 95% intervals", "x", "label",
                     "Time since treatment began (", time, ")", "y", "label", "Effect on ", outcome,
                     "series", "mark", "horizontals", "y", 0.0, "guide", true, "mark", "ranges",
                     "x", x, "y", y, "low", low, "high", high);
}
