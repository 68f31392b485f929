#include "estimators/survival/curves.h"

pap_survival_curve *pap_kaplan_meier(pap_arena *arena, const pap_follow_up *follow_up)
{
    const pap_risk_sets sets = pap_risk_sets_of(arena, follow_up);
    pap_survival_curve *curves = PAP_NEW(arena, pap_survival_curve, sets.strata);
    for (size_t s = 0; s < sets.strata; s++) {
        const size_t *starts = sets.moment_starts + sets.stratum_starts[s];
        const size_t count = sets.stratum_starts[s + 1] - sets.stratum_starts[s];
        pap_survival_curve *curve = &curves[s];
        *curve = (pap_survival_curve){count, PAP_NEW(arena, double, count),
                                      PAP_NEW(arena, double, count), PAP_NEW(arena, double, count),
                                      PAP_NEW(arena, double, count)};
        double survival = 1;
        for (size_t m = 0; m < count; m++) {
            for (size_t i = starts[m]; i < starts[m + 1]; i++)
                curve->events[m] += follow_up->event[sets.rows[i]];
            curve->time[m] = follow_up->time[sets.rows[starts[m]]];
            curve->at_risk[m] = (double)(starts[count] - starts[m]);
            survival *= (curve->at_risk[m] - curve->events[m]) / curve->at_risk[m];
            curve->survival[m] = survival;
        }
    }
    return curves;
}

/* Each time adds d / (n (n − d)) to the variance of the log of survival after it, which moves the
 * restricted mean by the area under the curve from that time to the horizon. */
pap_survival_summary pap_survival_at(const pap_survival_curve *curve, double horizon)
{
    size_t count = 0;
    while (count < curve->count && !pap_time_is_after(curve->time[count], horizon))
        count++;
    pap_survival_summary out = {.survival = count ? curve->survival[count - 1] : 1};
    if (!curve->count ||
        (out.survival > 0 && pap_time_is_after(horizon, curve->time[curve->count - 1])))
        return (pap_survival_summary){NAN, NAN, NAN, NAN, NAN};
    double area = 0, until = horizon;
    for (size_t m = count; m-- > 0; until = curve->time[m]) {
        const double at_risk = curve->at_risk[m], events = curve->events[m];
        const double noise = events < at_risk ? events / (at_risk * (at_risk - events)) : 0;
        area += curve->survival[m] * (until - curve->time[m]);
        out.survival_variance += out.survival * out.survival * noise;
        out.mean_variance += area * area * noise;
        out.covariance += out.survival * area * noise;
    }
    out.restricted_mean = area + until;
    return out;
}

double pap_survival_median(const pap_survival_curve *curve)
{
    const double rounding = 1e-10;
    size_t first = 0;
    while (first < curve->count && curve->survival[first] > 0.5 + rounding)
        first++;
    if (first == curve->count)
        return NAN;
    size_t last = first;
    while (last + 1 < curve->count && curve->survival[last] > 0.5 - rounding)
        last++;
    return (curve->time[first] + curve->time[last]) / 2;
}

double pap_survival_at_risk(const pap_survival_curve *curve, double time)
{
    for (size_t m = 0; m < curve->count; m++)
        if (!pap_time_is_after(time, curve->time[m]))
            return curve->at_risk[m];
    return 0;
}

/* At each time the events are a hypergeometric draw from those at risk. Arm 0 is left out, since
 * the differences add to 0. */
pap_test_outcome pap_logrank(const pap_follow_up *follow_up, const uint32_t *arm, size_t arms)
{
    pap_arena arena = {0};
    const pap_risk_sets sets = pap_risk_sets_of(&arena, follow_up);
    const pap_dense covariance = pap_dense_new(&arena, arms - 1, arms - 1);
    double *excess = PAP_NEW(&arena, double, arms), *at_risk = PAP_NEW(&arena, double, arms);
    for (size_t s = 0; s < sets.strata; s++) {
        double total = 0;
        for (size_t a = 0; a < arms; a++)
            at_risk[a] = 0;
        for (size_t m = sets.stratum_starts[s + 1]; m-- > sets.stratum_starts[s];) {
            double events = 0;
            for (size_t i = sets.moment_starts[m]; i < sets.moment_starts[m + 1]; i++) {
                const uint32_t row = sets.rows[i];
                total++;
                at_risk[arm[row]]++;
                events += follow_up->event[row];
                excess[arm[row]] += follow_up->event[row];
            }
            const double spread = total > 1 ? events * (total - events) / (total - 1) : 0;
            for (size_t a = 1; events > 0 && a < arms; a++) {
                const double share = at_risk[a] / total;
                excess[a] -= events * share;
                for (size_t b = 1; b <= a; b++)
                    pap_dense_row(covariance, a - 1)[b - 1] +=
                        spread * share * ((a == b) - at_risk[b] / total);
            }
        }
    }
    const pap_test_outcome out = pap_score_test(excess + 1, covariance);
    pap_arena_free(&arena);
    return out;
}
