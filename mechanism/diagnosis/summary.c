#include "mechanism/diagnosis/summary.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#include "estimators/numeric/student.h"

static const double LEVEL = 0.05;

pap_trace pap_trace_none(void)
{
    return (pap_trace){.miss = NAN, .se = NAN, .near = INFINITY, .far = -INFINITY};
}

bool pap_looks_down(const pap_hypothesis *hypothesis, double effect)
{
    return hypothesis->alternative == PAP_TWO_SIDED ? effect < 0
                                                    : hypothesis->alternative == PAP_LESS;
}

/* A finding with an interval and no p, such as bounds, rejects what its interval leaves out. */
static bool rejects(const pap_finding *finding, pap_alternative alternative)
{
    if (!isnan(finding->p))
        return finding->p <= LEVEL;
    return (alternative != PAP_LESS && finding->ci[0] > 0) ||
           (alternative != PAP_GREATER && finding->ci[1] < 0);
}

static pap_finding in_logs(const pap_finding *finding)
{
    pap_finding logs = *finding;
    logs.estimate = log(finding->estimate);
    logs.ci[0] = log(finding->ci[0]);
    logs.ci[1] = log(finding->ci[1]);
    return logs;
}

/* A constant effect moves the interval and leaves its width, so a draw with none tells at once
 * which effects it would have found. */
pap_trace pap_trace_of(const pap_hypothesis *hypothesis, const pap_characteristics *truth,
                       double scale, const pap_finding *without, const pap_finding *with)
{
    const pap_alternative alternative = hypothesis->alternative;
    pap_trace trace = pap_trace_none();
    trace.has_test = !isnan(with->p) || (!isnan(with->ci[0]) && !isnan(with->ci[1]));
    trace.false_alarm = rejects(without, alternative);
    trace.detects = rejects(with, alternative);
    if (!truth->is_estimated)
        return trace;

    const pap_finding logs[] = {in_logs(without), in_logs(with)};
    without = truth->is_ratio ? &logs[0] : without;
    with = truth->is_ratio ? &logs[1] : with;
    const double effect = truth->effect, slack = 1e-12 * fabs(effect);
    trace.miss = with->estimate - effect;
    trace.se = with->se;
    trace.has_interval = !isnan(with->ci[0]) && !isnan(with->ci[1]);
    trace.covers = with->ci[0] <= effect + slack && effect - slack <= with->ci[1];

    const double centre =
        (without->ci[0] + without->ci[1] - 2 * hypothesis->null) / (truth->looks_down ? -2 : 2);
    double reach = (without->ci[1] - without->ci[0]) / 2;
    if (alternative != PAP_TWO_SIDED && !isnan(without->p))
        reach = pap_student_critical(LEVEL, without->df) * without->se;
    if (isfinite(reach - centre) && !hypothesis->equivalence) {
        trace.near = (reach - centre) / scale;
        trace.far = alternative == PAP_TWO_SIDED ? (-reach - centre) / scale : -INFINITY;
    }
    return trace;
}

pap_figure pap_figure_share(size_t hits, size_t draws)
{
    const double share = draws ? (double)hits / (double)draws : NAN;
    return (pap_figure){share, sqrt(share * (1 - share) / (double)draws)};
}

/* The mean of the finite values. */
static pap_figure mean_of(const double *values, size_t count)
{
    double sum = 0, squares = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        sum += isfinite(values[i]) ? values[i] : 0;
        used += isfinite(values[i]) ? 1 : 0;
    }
    const double mean = used > 0 ? sum / used : NAN;
    for (size_t i = 0; i < count; i++)
        squares += isfinite(values[i]) ? (values[i] - mean) * (values[i] - mean) : 0;
    return (pap_figure){mean, used > 1 ? sqrt(squares / (used - 1) / used) : NAN};
}

/* The root mean square of the misses about `centre`; its error is by the delta method. */
static pap_figure spread_of(const pap_trace *traces, size_t draws, double centre, double *room)
{
    for (size_t i = 0; i < draws; i++)
        room[i] = (traces[i].miss - centre) * (traces[i].miss - centre);
    const pap_figure square = mean_of(room, draws);
    const double root = sqrt(square.value);
    return (pap_figure){root, root > 0 ? square.error / (2 * root) : square.error};
}

static double quantile(const double *sorted, size_t count, double share)
{
    const double place = ceil(share * (double)count - 1e-9);
    return sorted[place < 1 ? 0 : place > (double)count ? count - 1 : (size_t)place - 1];
}

/* The error of a quantile is half the gap between those one binomial error to either side. */
static pap_figure smallest_effect(const pap_trace *traces, size_t draws, double *room)
{
    for (size_t i = 0; i < draws; i++)
        room[i] = traces[i].near;
    gsl_sort(room, 1, draws);
    const double step = sqrt(PAP_WANTED_POWER * (1 - PAP_WANTED_POWER) / (double)draws);
    const double value = quantile(room, draws, PAP_WANTED_POWER);
    const double gap = quantile(room, draws, PAP_WANTED_POWER + step) -
                       quantile(room, draws, PAP_WANTED_POWER - step);
    return (pap_figure){isfinite(value) ? value : NAN, isfinite(gap) ? gap / 2 : NAN};
}

static void trace_curve(const pap_trace *traces, size_t draws, pap_characteristics *out)
{
    const double end =
        fmax(1.5 * out->mde.value, fmin(1.2 * fabs(out->effect - out->null), 3 * out->mde.value));
    for (size_t k = 0; k < PAP_CURVE_POINTS; k++) {
        const double effect = end * (double)k / (PAP_CURVE_POINTS - 1);
        size_t hits = 0;
        for (size_t i = 0; i < draws; i++)
            hits += (effect > traces[i].near) | (effect < traces[i].far);
        out->effects[k] = effect;
        out->powers[k] = (double)hits / (double)draws;
    }
}

static void show_as_ratios(pap_characteristics *out)
{
    const double sign = out->looks_down ? -1 : 1;
    out->effect = exp(out->effect);
    out->mde.value = exp(out->null + sign * out->mde.value);
    out->mde.error *= out->mde.value;
    for (size_t k = 0; k < PAP_CURVE_POINTS; k++)
        out->effects[k] = exp(out->null + sign * out->effects[k]);
}

void pap_summarise(const pap_trace *traces, size_t draws, pap_characteristics *out)
{
    double *room = pap_alloc(draws, sizeof *room);
    size_t tests = 0, intervals = 0, covers = 0, false_alarms = 0, detections = 0;
    for (size_t i = 0; i < draws; i++) {
        tests += traces[i].has_test;
        intervals += traces[i].has_interval;
        covers += traces[i].covers;
        false_alarms += traces[i].false_alarm;
        detections += traces[i].detects;
        room[i] = traces[i].se;
    }
    out->se = mean_of(room, draws);
    for (size_t i = 0; i < draws; i++)
        room[i] = traces[i].miss;
    out->bias = mean_of(room, draws);
    out->deviation = spread_of(traces, draws, out->bias.value, room);
    out->rmse = spread_of(traces, draws, 0, room);
    out->coverage = pap_figure_share(covers, intervals);
    out->size = pap_figure_share(false_alarms, tests ? draws : 0);
    out->power = pap_figure_share(detections, tests ? draws : 0);
    out->mde = smallest_effect(traces, draws, room);
    trace_curve(traces, draws, out);
    if (out->is_ratio)
        show_as_ratios(out);
    free(room);
}
