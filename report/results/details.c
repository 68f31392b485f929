#include "report/results/details.h"

#include <math.h>

#include "report/digits.h"
#include "report/plan/words.h"

enum { LISTED = 8 };

/* Null stands for an infinite end. */
static const char *pair_words(pap_arena *arena, const json_t *pair)
{
    const json_t *low = json_array_get(pair, 0), *high = json_array_get(pair, 1);
    return pap_arena_printf(arena, "from %s to %s",
                            json_is_null(low) ? "-infinity" : pap_value_words(arena, low, 1),
                            json_is_null(high) ? "infinity" : pap_value_words(arena, high, 1));
}

static const char *bounds(pap_arena *arena, const json_t *details)
{
    const json_t *observed = json_object_get(details, "observed");
    return pap_arena_printf(
        arena,
        "Lee's bounds run %s, trimming %.1f%% of the fuller arm (%.1f%% of the treated and %.1f%% "
        "of controls have an outcome). The interval allows for them; the estimate does not",
        pair_words(arena, json_object_get(details, "bounds")),
        100 * pap_json_double(details, "trimmed"), 100 * pap_json_double(observed, "treated"),
        100 * pap_json_double(observed, "control"));
}

static const char *selected(pap_arena *arena, const json_t *details)
{
    const json_t *instruments = json_object_get(details, "selected_instruments");
    return pap_arena_printf(arena, "controls selected: %s%s%s",
                            pap_value_words(arena, json_object_get(details, "selected"), LISTED),
                            instruments ? "; instruments: " : "",
                            instruments ? pap_value_words(arena, instruments, LISTED) : "");
}

static const char *strength(pap_arena *arena, const json_t *details)
{
    return pap_arena_printf(arena, "the first-stage F is %.1f",
                            pap_json_double(details, "first_stage_f"));
}

static const char *sup_score(pap_arena *arena, const json_t *details)
{
    const json_t *set = json_object_get(details, "sup_score_set");
    const char *words = "is empty";
    for (size_t i = 0; i < json_array_size(set); i++)
        words = pap_arena_printf(arena, "%s%s %s", i ? words : "runs", i ? " and" : "",
                                 pair_words(arena, json_array_get(set, i)));
    return pap_arena_printf(arena, "the 95%% sup-score set, which allows for weak instruments, %s",
                            words);
}

static const char *draws(pap_arena *arena, const json_t *details)
{
    return pap_arena_printf(arena,
                            "p is from %zu fresh draws of the treatment; the interval is not",
                            pap_json_count(details, "draws"));
}

static const char *reason(pap_arena *arena, const json_t *details)
{
    return pap_value_words(arena, json_object_get(details, "reason"), 1);
}

static const char *overlap(pap_arena *arena, const json_t *details)
{
    const json_t *ranges = json_object_get(details, "overlap");
    const size_t clipped = pap_json_count(details, "clipped");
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

static const char *balance(pap_arena *arena, const json_t *details)
{
    const json_t *terms = json_object_get(details, "balance"),
                 *sizes = json_object_get(details, "effective_n");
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

static const char *predictability(pap_arena *arena, const json_t *details)
{
    return pap_arena_printf(arena, "the covariates predict %.0f%% of the treatment's variance",
                            fmax(100 * pap_json_double(details, "treatment_r2"), 0));
}

/* Each speaks if its first key is present, and for all its keys. */
static const struct {
    const char *keys[6];
    const char *(*words)(pap_arena *arena, const json_t *details); /* NULL: shown elsewhere */
} phrases[] = {{{"reason"}, reason},
               {{"bounds", "bounds_se", "observed", "trimmed"}, bounds},
               {{"selected", "selected_instruments"}, selected},
               {{"first_stage_f"}, strength},
               {{"sup_score_set"}, sup_score},
               {{"draws"}, draws},
               {{"treatment_r2"}, predictability},
               {{"overlap", "clipped"}, overlap},
               {{"balance", "effective_n"}, balance},
               {{"r2", "gain", "missing", "scheme", "warnings"}, NULL},
               {{"plot", "statistic", "df1", "arms"}, NULL}};

void pap_details_notes(pap_arena *arena, const char *id, json_t *details, pap_names *notes)
{
    json_t *rest = json_object(), *value;
    const char *key;
    json_object_foreach (details, key, value)
        if (!json_is_null(value) && !(json_is_integer(value) && json_integer_value(value) == 0))
            json_object_set(rest, key, value);
    for (size_t i = 0; i < PAP_COUNT(phrases); i++) {
        if (phrases[i].words && json_object_get(details, phrases[i].keys[0]))
            pap_names_add(arena, notes,
                          pap_arena_printf(arena, "%s: %s.", id, phrases[i].words(arena, details)));
        for (const char *const *said = phrases[i].keys; *said; said++)
            json_object_del(rest, *said);
    }
    if (json_object_size(rest))
        pap_names_add(arena, notes,
                      pap_arena_printf(arena, "%s: %s.", id, pap_value_words(arena, rest, LISTED)));
    json_decref(rest);
    const json_t *warnings = json_object_get(details, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        pap_names_add(arena, notes,
                      pap_arena_printf(arena, "%s: Warning. %s", id,
                                       pap_value_words(arena, json_array_get(warnings, i), 1)));
}
