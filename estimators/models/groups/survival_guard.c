#include "estimators/models/groups/survival_guard.h"

#include <string.h>

#include "estimators/inference.h"
#include "estimators/models/groups/arms.h"
#include "estimators/survival/curves.h"

/* With so many events in each arm by the horizon, the usual p is right. */
enum { AMPLE_EVENTS = 30 };

static bool is_late(double time, const pap_survival_contrast *contrast)
{
    return pap_time_is_after(time, contrast->horizon);
}

/* How one event more at each moment moves the measure of a curve. */
static double *moment_weights(pap_arena *arena, const pap_survival_curve *curve,
                              const pap_survival_contrast *contrast)
{
    double *weights = PAP_NEW(arena, double, curve->count);
    double area = 0, until = contrast->horizon, last = NAN;
    for (size_t m = curve->count; m-- > 0;) {
        if (is_late(curve->time[m], contrast))
            continue;
        if (contrast->measure == PAP_COMPARE_HAZARDS) {
            weights[m] = 1;
            continue;
        }
        last = isnan(last) ? curve->survival[m] : last;
        area += curve->survival[m] * (until - curve->time[m]);
        until = curve->time[m];
        const double left = curve->at_risk[m] - curve->events[m];
        weights[m] = left > 0 ? -(contrast->measure == PAP_COMPARE_SURVIVAL ? last : area) *
                                    curve->at_risk[0] / left
                              : 0;
    }
    return weights;
}

/* Each row's events less those expected of it in its stratum, each moment with its weight. */
static double *residuals_of(pap_arena *arena, const pap_follow_up *follow_up,
                            const pap_survival_contrast *contrast)
{
    const pap_risk_sets sets = pap_risk_sets_of(arena, follow_up);
    const pap_survival_curve *curves = pap_kaplan_meier(arena, follow_up);
    double *residuals = PAP_NEW(arena, double, follow_up->rows);
    for (size_t s = 0; s < sets.strata; s++) {
        const size_t *starts = sets.moment_starts + sets.stratum_starts[s];
        const double *weights = moment_weights(arena, &curves[s], contrast);
        double expected = 0;
        for (size_t m = 0; m < curves[s].count; m++) {
            expected += weights[m] * curves[s].events[m] / curves[s].at_risk[m];
            for (size_t i = starts[m]; i < starts[m + 1]; i++)
                residuals[sets.rows[i]] = weights[m] * follow_up->event[sets.rows[i]] - expected;
        }
    }
    return residuals;
}

static bool has_few_events(const pap_model_sample *sample, const uint32_t *arms,
                           const pap_survival_contrast *contrast)
{
    double events[2] = {0};
    for (size_t i = 0; i < sample->n; i++)
        if (!is_late(sample->y[i], contrast))
            events[arms[i] == contrast->treated] += sample->event[i];
    return fmin(events[0], events[1]) < AMPLE_EVENTS;
}

/* Returns NULL if draws cannot matter. */
static pap_guard *guard_of(pap_arena *arena, const pap_model_sample *whole,
                           const pap_survival_contrast *contrast, const pap_guard_test *test)
{
    const uint32_t *levels = pap_sample_regressor(whole)->levels.codes;
    bool *compared = PAP_NEW(arena, bool, whole->n);
    uint32_t *arms = PAP_NEW(arena, uint32_t, whole->n);
    for (size_t i = 0, kept = 0; i < whole->n; i++) {
        compared[i] = levels[i] == contrast->treated || levels[i] == contrast->control;
        if (compared[i])
            arms[kept++] = levels[i];
    }
    const pap_model_sample sample = pap_model_sample_subset(arena, whole, compared);
    if (!has_few_events(&sample, arms, contrast))
        return NULL;
    const pap_layout *layout = &sample.frame->layout;
    const pap_follow_up follow_up = pap_sample_follow_up(arena, &sample);
    double *residuals = residuals_of(arena, &follow_up, contrast),
           *d = PAP_NEW(arena, double, layout->rows);
    for (size_t row = 0; row < layout->rows; row++)
        d[row] = NAN;
    for (size_t i = 0; i < sample.n; i++) {
        d[sample.rows[i]] = arms[i] == contrast->treated;
        residuals[i] -= contrast->null * d[sample.rows[i]];
    }
    return pap_guard_new(&(pap_guard_data){layout, d, .rows = sample.rows, .count = sample.n,
                                           .residuals = residuals, .fragile = true},
                         test);
}

/* The draws must resolve any level at which a test may judge a hypothesis. */
static double strictest_level(const pap_plan *plan)
{
    double level = 0.05;
    for (size_t t = 0; t < plan->test_count; t++)
        level = fmin(level, plan->tests[t].alpha / (double)plan->tests[t].count);
    return level;
}

void pap_guard_survival(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_survival_contrast *contrast, pap_finding *finding)
{
    const pap_model_job *job = fit->job;
    const pap_plan *plan = fit->sample->frame->plan;
    if (!pap_inference_is_guarded(job->model->options, job->services) || isnan(finding->p) ||
        plan->design.type == PAP_OBSERVATIONAL ||
        strcmp(pap_sample_regressor(fit->sample)->name, hypothesis->treatment) != 0)
        return;
    pap_arena arena = {0};
    const pap_guard_test test = pap_guard_test_of(hypothesis, strictest_level(plan));
    pap_guard *guard = guard_of(&arena, fit->sample, contrast, &test);
    pap_guard_draw(&guard, 1,
                   &(pap_guard_draws){job->seed, job->services->pool, job->services->rough});
    const double z = finding->z;
    pap_guard_apply(guard, finding);
    if (hypothesis->alternative == PAP_TWO_SIDED)
        finding->z = copysign(finding->z, z); /* a test has no estimate to give the sign */
    pap_guard_free(guard);
    pap_arena_free(&arena);
}
