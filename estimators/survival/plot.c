#include "estimators/survival/plot.h"

/* The least of 1, 2 or 5 times a power of ten that covers `span` in at most `steps`. */
static double round_step(double span, double steps)
{
    double power = 1;
    while (power * steps > span && power > 1e-300)
        power /= 10;
    while (5 * power * steps < span)
        power *= 10;
    return power * (power * steps >= span ? 1 : 2 * power * steps >= span ? 2 : 5);
}

/* A step wherever the curve has fallen since the last round time, and its end. */
static json_t *steps_of(const pap_survival_curve *curve, const char *name, double step)
{
    json_t *x = json_pack("[f]", 0.0), *y = json_pack("[f]", 1.0);
    double shown = 1;
    for (size_t m = 0; m < curve->count; m++) {
        const double time = step * ceil(curve->time[m] / step * (1 - 1e-12));
        const bool last = m + 1 == curve->count;
        if (!last && (curve->survival[m] == shown || !pap_time_is_after(curve->time[m + 1], time)))
            continue;
        shown = curve->survival[m];
        json_array_append_new(x, pap_json_number(time));
        json_array_append_new(y, pap_json_number(shown));
    }
    return json_pack("{sssososo}", "mark", "steps", "name", pap_json_string(name), "x", x, "y", y);
}

json_t *pap_survival_plot(const pap_survival_curve *curves, const char *const *names, size_t count,
                          const char *time_label, double horizon)
{
    enum { CURVE_STEPS = 200, TABLE_STEPS = 7 };
    double end = 0;
    for (size_t a = 0; a < count; a++)
        end = fmax(end, curves[a].time[curves[a].count - 1]);
    end = end > 0 ? end : 1;
    const double tick = round_step(end, TABLE_STEPS);
    json_t *series = json_array(), *times = json_array(), *rows = json_array();
    for (size_t a = 0; a < count; a++) {
        json_t *at_risk = json_array();
        for (int k = 0; !pap_time_is_after(k * tick, end); k++) {
            json_array_append_new(
                at_risk, json_integer((json_int_t)pap_survival_at_risk(&curves[a], k * tick)));
            if (a == 0)
                json_array_append_new(times, pap_json_number(k * tick));
        }
        json_array_append_new(
            rows, json_pack("{soso}", "name", pap_json_string(names[a]), "values", at_risk));
        json_array_append_new(series, steps_of(&curves[a], names[a], round_step(end, CURVE_STEPS)));
    }
    if (horizon <= end)
        json_array_append_new(series, json_pack("{sssss[f]sb}", "mark", "verticals", "name",
                                                "Horizon", "x", horizon, "guide", true));
    return json_pack("{sss{so}s{sssfsf}sos{sssoso}}", "title", "Kaplan-Meier curves", "x", "label",
                     pap_json_string(time_label), "y", "label", "Share without the event", "min",
                     0.0, "max", 1.0, "series", series, "table", "title", "Number at risk", "x",
                     times, "rows", rows);
}
