#include "mechanism/diagnosis/effects/hazards.h"

#include <string.h>

typedef struct {
    const pap_follow_up *pilot;
    pap_risk_sets sets;
    const double *risk; /* each row's relative hazard */

    /* Cumulative hazards through each moment, within its stratum: of the event, and of censoring.
     */
    double *events, *losses;
} baseline;

static const double *relative_hazards(pap_arena *arena, const pap_cox *controls)
{
    const size_t rows = controls->follow_up.rows;
    double *risk = PAP_NEW(arena, double, rows);
    const pap_maximum fit = controls->count ? pap_cox_maximise(arena, controls).maximum
                                            : (pap_maximum){.state = PAP_NOT_CONVERGED};
    for (size_t i = 0; i < rows; i++) {
        double predictor = controls->offset ? controls->offset[i] - controls->offset[0] : 0;
        for (size_t j = 0; fit.state == PAP_CONVERGED && j < controls->count; j++)
            predictor += fit.parameters[j] * (controls->x[j][i] - controls->x[j][0]);
        risk[i] = exp(predictor);
    }
    return risk;
}

/* The hazard of a moment at which `gone` of `present` leave. All who are last are taken to be half
 * a patient short of certain. */
static double step_of(double gone, double present)
{
    return -log1p(-gone / fmax(present, gone + 0.5));
}

static void accumulate(baseline *base, size_t stratum)
{
    const pap_risk_sets *sets = &base->sets;
    const size_t first = sets->stratum_starts[stratum], end = sets->stratum_starts[stratum + 1];
    double present = 0, mass = 0;
    for (size_t m = end; m-- > first;) {
        double events = 0, leaving = 0;
        for (size_t at = sets->moment_starts[m]; at < sets->moment_starts[m + 1]; at++) {
            events += base->pilot->event[sets->rows[at]];
            mass += base->risk[sets->rows[at]];
            leaving++;
        }
        present += leaving;
        base->events[m] = step_of(events, present) * present / mass;
        base->losses[m] = step_of(leaving - events, present - events);
    }
    for (size_t m = first + 1; m < end; m++) {
        base->events[m] += base->events[m - 1];
        base->losses[m] += base->losses[m - 1];
    }
}

/* The first moment before `end` at which the cumulative hazard reaches `level`, or `end`. */
static size_t moment_reaching(const double *hazard, size_t first, size_t end, double level)
{
    while (first < end) {
        const size_t middle = (first + end) / 2;
        if (hazard[middle] < level)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The moment at which a row of moment `own` leaves under the shift, and whether by its event. */
static size_t treat(const baseline *base, size_t stratum, size_t own, size_t row, double shift,
                    pap_random *random, double *event)
{
    const size_t first = base->sets.stratum_starts[stratum],
                 end = base->sets.stratum_starts[stratum + 1];
    const double uniform = pap_random_uniform(random), wait = -log(pap_random_uniform(random));
    const double before = own > first ? base->events[own - 1] : 0, risk = base->risk[row];
    if (shift == 0)
        return own;
    const double level =
        *event != 0 ? before - log1p(uniform * expm1(risk * (before - base->events[own]))) / risk
                    : base->events[own] + wait / risk;
    const size_t onset = moment_reaching(base->events, first, end, level * exp(-shift));
    const size_t loss = *event != 0
                            ? moment_reaching(base->losses, own, end - 1,
                                              (own > first ? base->losses[own - 1] : 0) + wait)
                            : own;
    *event = onset <= loss;
    return onset <= loss ? onset : loss;
}

pap_follow_up pap_treat_hazards(pap_arena *arena, const pap_cox *controls, const double *shifts,
                                pap_random *random)
{
    pap_follow_up treated = controls->follow_up;
    baseline base = {&controls->follow_up, pap_risk_sets_of(arena, &treated),
                     .risk = relative_hazards(arena, controls)};
    const pap_risk_sets *sets = &base.sets;
    base.events = PAP_NEW(arena, double, sets->moments);
    base.losses = PAP_NEW(arena, double, sets->moments);
    double *time = PAP_NEW(arena, double, treated.rows);
    double *event =
        memcpy(PAP_NEW(arena, double, treated.rows), treated.event, treated.rows * sizeof *event);
    for (size_t s = 0; s < sets->strata; s++) {
        accumulate(&base, s);
        for (size_t m = sets->stratum_starts[s]; m < sets->stratum_starts[s + 1]; m++)
            for (size_t at = sets->moment_starts[m]; at < sets->moment_starts[m + 1]; at++) {
                const uint32_t row = sets->rows[at];
                const size_t exit = treat(&base, s, m, row, shifts[row], random, &event[row]);
                time[row] = treated.time[sets->rows[sets->moment_starts[exit]]];
            }
    }
    treated.time = time;
    treated.event = event;
    return treated;
}
