#include "estimators/outputs.h"

#include <math.h>

#include "estimators/models/model.h"
#include "estimators/models/outputs.h"

/* Four digits, and no exponent for a large number. */
static const char *brief(pap_arena *arena, double value)
{
    if (isinf(value))
        return value < 0 ? "-infinity" : "infinity";
    return pap_arena_printf(arena, fabs(value) >= 1000 && fabs(value) < 1e12 ? "%.0f" : "%.4g",
                            value);
}

static const char *range_words(pap_arena *arena, double low, double high)
{
    return pap_arena_printf(arena, "from %s to %s", brief(arena, isnan(low) ? -INFINITY : low),
                            brief(arena, isnan(high) ? INFINITY : high));
}

/* Null stands for an infinite end. */
static const char *pair_words(pap_arena *arena, const json_t *pair)
{
    const json_t *low = json_array_get(pair, 0), *high = json_array_get(pair, 1);
    return range_words(arena, json_is_number(low) ? json_number_value(low) : NAN,
                       json_is_number(high) ? json_number_value(high) : NAN);
}

static const char *list_words(pap_arena *arena, const json_t *list)
{
    enum { LISTED = 8 };
    const size_t count = json_array_size(list);
    pap_names names = {0};
    for (size_t i = 0; i < count && i < LISTED; i++)
        pap_names_add(arena, &names, json_string_value(json_array_get(list, i)));
    if (count > LISTED)
        return pap_arena_printf(arena, "%s and %zu more", pap_names_join(arena, &names),
                                count - LISTED);
    return count ? pap_names_join(arena, &names) : "none";
}

static const char *bounds(pap_arena *arena, const pap_finding *finding)
{
    const json_t *observed = json_object_get(finding->details, "observed");
    return pap_arena_printf(
        arena,
        "Lee's bounds run %s, trimming %.1f%% of the fuller arm (%.1f%% of the treated and %.1f%% "
        "of controls have an outcome). The interval allows for them; the estimate does not",
        pair_words(arena, json_object_get(finding->details, "bounds")),
        100 * pap_json_double(finding->details, "trimmed"),
        100 * pap_json_double(observed, "treated"), 100 * pap_json_double(observed, "control"));
}

static const char *selected(pap_arena *arena, const pap_finding *finding)
{
    const json_t *instruments = json_object_get(finding->details, "selected_instruments");
    return pap_arena_printf(arena, "controls selected: %s%s%s",
                            list_words(arena, json_object_get(finding->details, "selected")),
                            instruments ? "; instruments: " : "",
                            instruments ? list_words(arena, instruments) : "");
}

static const char *first_stage(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena, "the first-stage F is %.1f",
                            pap_json_double(finding->details, "first_stage_f"));
}

static const char *sup_score(pap_arena *arena, const pap_finding *finding)
{
    const json_t *set = json_object_get(finding->details, "sup_score_set");
    const char *words = "is empty";
    for (size_t i = 0; i < json_array_size(set); i++)
        words = pap_arena_printf(arena, "%s%s %s", i ? words : "runs", i ? " and" : "",
                                 pair_words(arena, json_array_get(set, i)));
    return pap_arena_printf(arena, "the 95%% sup-score set, which allows for weak instruments, %s",
                            words);
}

static const char *draws(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena,
                            "p is from %zu fresh draws of the treatment; the interval is not",
                            pap_json_count(finding->details, "draws"));
}

static const char *overlap(pap_arena *arena, const pap_finding *finding)
{
    const json_t *ranges = json_object_get(finding->details, "overlap");
    const size_t clipped = pap_json_count(finding->details, "clipped");
    return pap_arena_printf(arena, "propensities run %s among the treated, and %s among controls%s",
                            pair_words(arena, json_object_get(ranges, "treated")),
                            pair_words(arena, json_object_get(ranges, "control")),
                            clipped ? pap_arena_printf(arena, "; %zu are clipped", clipped) : "");
}

static const char *widest(pap_arena *arena, const json_t *balance, const char *when)
{
    const json_t *worst = json_array_get(balance, 0);
    for (size_t i = 1; i < json_array_size(balance); i++)
        if (fabs(pap_json_double(json_array_get(balance, i), when)) >
            fabs(pap_json_double(worst, when)))
            worst = json_array_get(balance, i);
    return pap_arena_printf(arena, "%.2f (%s)", fabs(pap_json_double(worst, when)),
                            pap_json_text(worst, "covariate"));
}

static const char *balance(pap_arena *arena, const pap_finding *finding)
{
    const json_t *terms = json_object_get(finding->details, "balance"),
                 *sizes = json_object_get(finding->details, "effective_n");
    const char *worth =
        pap_arena_printf(arena, "the weighted arms are worth %.0f treated and %.0f control rows",
                         pap_json_double(sizes, "treated"), pap_json_double(sizes, "control"));
    if (!json_array_size(terms))
        return worth;
    return pap_arena_printf(
        arena,
        "the arms' widest gap, in standard deviations, is %s before weighting and %s after; %s",
        widest(arena, terms, "before"), widest(arena, terms, "after"), worth);
}

static const char *treatment_fit(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena, "the covariates predict %.0f%% of the treatment's variance",
                            fmax(100 * pap_json_double(finding->details, "treatment_r2"), 0));
}

const pap_method_output pap_output_fit = {{"r2", "gain", "scheme"}, NULL};
const pap_method_output pap_output_draws = {{"draws"}, draws};
const pap_method_output pap_output_bounds = {{"trimmed", "bounds", "bounds_se", "observed"},
                                             bounds};
const pap_method_output pap_output_selected = {{"selected", "selected_instruments"}, selected};
const pap_method_output pap_output_first_stage = {{"first_stage_f"}, first_stage};
const pap_method_output pap_output_sup_score = {{"sup_score_set"}, sup_score};
const pap_method_output pap_output_treatment_fit = {{"treatment_r2"}, treatment_fit};
const pap_method_output pap_output_overlap = {{"overlap", "clipped"}, overlap};
const pap_method_output pap_output_balance = {{"balance", "effective_n"}, balance};

const char *pap_guard_words(pap_arena *arena, const pap_finding *finding)
{
    static const char *const causes[PAP_CAUSE_COUNT] = {
        [PAP_CAUSE_DRAWS] = "drawing the treatment again gives a result like this more often",
        [PAP_CAUSE_LEVERAGE] = "few rows or clusters carry the estimate",
        [PAP_CAUSE_EXACT_FIT] = "rows that are fitted exactly move the estimate, yet add nothing "
                                "to its standard error",
        [PAP_CAUSE_WEAK_INSTRUMENT] = "Anderson and Rubin's test, which allows for weak "
                                      "instruments, gives a larger one"};
    const pap_usual *usual = &finding->usual;
    if (!usual->replaced)
        return NULL;
    const bool widened = finding->ci[0] < usual->ci[0] || finding->ci[1] > usual->ci[1];
    return pap_arena_printf(
        arena, "the usual p, %.2g, is too small here: %s. The guard raised it to %.2g%s", usual->p,
        causes[usual->cause], finding->p,
        widened ? pap_arena_printf(arena, ", and widened the usual interval, which runs %s",
                                   range_words(arena, usual->ci[0], usual->ci[1]))
                : "");
}

/* Its words, or NULL. */
static const char *take_output(pap_arena *arena, const pap_method_output *output,
                               const pap_finding *finding, json_t *rest)
{
    for (size_t k = 0; k < PAP_COUNT(output->keys) && output->keys[k]; k++)
        json_object_del(rest, output->keys[k]);
    return output->words && json_object_get(finding->details, output->keys[0])
               ? output->words(arena, finding)
               : NULL;
}

pap_names pap_finding_notes(pap_arena *arena, const char *type, const pap_finding *finding,
                            json_t *rest)
{
    const pap_method *method = pap_method_find(type);
    const pap_model_type *model = pap_model_type_find(type);
    const pap_method_output *const *outputs = method  ? method->outputs
                                              : model ? model->outputs
                                                      : NULL;
    pap_names notes = {0};
    pap_names_add(arena, &notes, pap_guard_words(arena, finding));
    for (const pap_method_output *const *at = outputs; at && *at; at++)
        pap_names_add(arena, &notes, take_output(arena, *at, finding, rest));
    pap_names_add(arena, &notes, take_output(arena, &pap_output_imputations, finding, rest));
    return notes;
}
