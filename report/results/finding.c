#include "report/results/finding.h"

#include <math.h>

#include "report/digits.h"

static const char *kept(pap_arena *arena, pap_numeral numeral)
{
    return pap_arena_printf(arena, "%s", numeral.text);
}

bool pap_finding_is_ratio(const pap_result *result, size_t index)
{
    return result->plan->hypotheses[index].term.exponentiate;
}

double pap_finding_scale(const pap_result *result, size_t index)
{
    const pap_finding *finding = &result->findings[index];
    if (!(finding->se > 0))
        return (finding->ci[1] - finding->ci[0]) / (2 * 1.96);
    return pap_finding_is_ratio(result, index) ? finding->se * finding->estimate : finding->se;
}

static const char *statistic_words(pap_arena *arena, const pap_finding *finding)
{
    const double statistic = pap_json_double(finding->details, "statistic");
    const double df1 = pap_json_double(finding->details, "df1");
    if (!isnan(finding->estimate) || isnan(statistic))
        return "";
    if (isnan(df1))
        return kept(arena, pap_digits(statistic, NAN));
    if (isfinite(finding->df))
        return pap_arena_printf(arena, "F(%g, %.*f) = %.2f", df1, finding->df != round(finding->df),
                                finding->df, statistic);
    return pap_arena_printf(arena, "χ²(%g) = %.2f", df1, statistic);
}

pap_finding_text pap_finding_texts(pap_arena *arena, const pap_result *result, size_t index)
{
    const pap_finding *f = &result->findings[index];
    const double scale = pap_finding_scale(result, index);
    const bool bounded = isfinite(f->ci[0]) || isfinite(f->ci[1]);
    pap_finding_text text = {.estimate = kept(arena, pap_digits(f->estimate, scale)),
                             .se = kept(arena, pap_digits(f->se, f->se)),
                             .low = !bounded             ? ""
                                    : isfinite(f->ci[0]) ? kept(arena, pap_digits(f->ci[0], scale))
                                                         : "-∞",
                             .high = !bounded             ? ""
                                     : isfinite(f->ci[1]) ? kept(arena, pap_digits(f->ci[1], scale))
                                                          : "∞",
                             .statistic = statistic_words(arena, f),
                             .p = kept(arena, pap_digits_p(f->p)),
                             .n = f->status == PAP_REPORTED ? pap_arena_printf(arena, "%zu", f->n)
                                                            : ""};
    text.interval = bounded ? pap_arena_printf(arena, "[%s, %s]", text.low, text.high) : "";
    return text;
}

const char *pap_interval_words(pap_arena *arena, const pap_plan *plan, const size_t *hypotheses,
                               size_t count)
{
    const double level = count ? plan->hypotheses[*hypotheses].level : 0.95;
    for (size_t i = 1; i < count; i++)
        if (plan->hypotheses[hypotheses[i]].level != level)
            return "interval";
    return pap_arena_printf(arena, "%.6g%% interval", 100 * level);
}

const size_t *pap_first_indices(pap_arena *arena, size_t count)
{
    size_t *positions = PAP_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        positions[i] = i;
    return positions;
}
