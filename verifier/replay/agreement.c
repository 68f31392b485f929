/* Whether a logged result is the replayed one. Estimators outside the cross-fit may use the
 * platform's exp and log, so numbers agree to a tolerance. A later release may word its sentences
 * otherwise and add keys, and still agree. */
#include "verifier/verification.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

#define TOLERANCE 1e-8
#define DETAIL_TOLERANCE 1e-6 /* for a method's further keys, some of which a solver gives */
#define SCRIPT_TOLERANCE 1e-6 /* another machine has other builds of a script's libraries */

/* Numbers agree within `relative` times the larger of their size and `floor`. */
typedef struct {
    double relative, floor;
    bool texts; /* whether strings count */
} tolerance;

static bool agree(const json_t *logged, const json_t *replayed, tolerance within)
{
    if (json_is_number(logged) && json_is_number(replayed)) {
        const double a = json_number_value(logged), b = json_number_value(replayed);
        return fabs(a - b) <= within.relative * fmax(fabs(b), within.floor);
    }
    if (!logged || !replayed || json_typeof(logged) != json_typeof(replayed))
        return logged == replayed;
    if (json_is_string(logged))
        return !within.texts || json_equal(logged, replayed);
    bool same = json_array_size(logged) == json_array_size(replayed);
    for (size_t i = 0; same && i < json_array_size(logged); i++)
        same = agree(json_array_get(logged, i), json_array_get(replayed, i), within);
    json_t *members = (json_t *)logged;
    for (void *at = json_object_iter(members); same && at; at = json_object_iter_next(members, at))
        same = agree(json_object_iter_value(at),
                     json_object_get(replayed, json_object_iter_key(at)), within);
    return same;
}

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && strcmp(key, *keys) != 0)
        keys++;
    return *keys;
}

static const char *const required[] = {
    "study", "seed", "fold_seed", "rows", "correlation", "id",     "status",   "estimate",   "se",
    "df",    "p",    "ci",        "n",    "guarantee",   "reject", "rejected", "adjusted_p", NULL};

static tolerance tolerance_for(const char *key, const json_t *replayed, bool scripted)
{
    const double se = pap_json_double(replayed, "se");
    const double relative = scripted ? SCRIPT_TOLERANCE : TOLERANCE;
    if (scripted && is_among(key, PAP_CHOICES("p", "adjusted_p")))
        return (tolerance){relative, 1, true};
    if (is_among(key, PAP_CHOICES("estimate", "ci")))
        return (tolerance){relative, se, true};
    if (is_among(key, PAP_CHOICES("z", "correlation")))
        return (tolerance){relative, 1, true};
    if (is_among(key, required))
        return (tolerance){relative, 0, true};
    return (tolerance){DETAIL_TOLERANCE, fmax(se, 1), strcmp(key, "selected") == 0};
}

static const char *shown(pap_arena *arena, const json_t *value)
{
    enum { LONGEST = 100 };
    if (!value)
        return "absent";
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &text);
    const char *words = text.size > LONGEST ? NULL : pap_arena_printf(arena, "%s", text.data);
    pap_buffer_free(&text);
    return words;
}

static void compare_member(pap_arena *arena, const char *owner, const char *key,
                           const json_t *logged, const json_t *replayed, bool scripted,
                           pap_names *out)
{
    const json_t *a = json_object_get(logged, key), *b = json_object_get(replayed, key);
    const bool whole = !is_among(key, required) || json_object_size(a) == json_object_size(b);
    if (whole && agree(a, b, tolerance_for(key, replayed, scripted)))
        return;
    const char *first = shown(arena, a), *second = shown(arena, b);
    pap_names_add(arena, out,
                  first && second
                      ? pap_arena_printf(arena, "%s%s is logged as %s and replays as %s", owner,
                                         key, first, second)
                      : pap_arena_printf(arena, "%s%s differs", owner, key));
}

static void compare_members(pap_arena *arena, const char *owner, const json_t *logged,
                            const json_t *replayed, bool scripted, pap_names *out)
{
    for (const char *const *key = required; *key; key++)
        compare_member(arena, owner, *key, logged, replayed, scripted, out);
    json_t *members = (json_t *)logged;
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
        const char *key = json_object_iter_key(at);
        if (!is_among(key, required) && !is_among(key, PAP_CHOICES("hypotheses", "tests")))
            compare_member(arena, owner, key, logged, replayed, scripted, out);
    }
}

pap_names pap_results_differ(pap_arena *arena, const json_t *logged, const json_t *replayed,
                             bool scripted)
{
    pap_names differences = {0};
    for (const char *const *list = PAP_CHOICES("hypotheses", "tests"); *list; list++) {
        const json_t *a = json_object_get(logged, *list), *b = json_object_get(replayed, *list);
        if (json_array_size(a) != json_array_size(b))
            pap_names_add(arena, &differences, pap_arena_printf(arena, "its %s differ", *list));
        for (size_t i = 0; i < json_array_size(b); i++)
            compare_members(
                arena, pap_arena_printf(arena, "%s: ", pap_json_text(json_array_get(b, i), "id")),
                json_array_get(a, i), json_array_get(b, i), scripted, &differences);
    }
    compare_members(arena, "", logged, replayed, scripted, &differences);
    return differences;
}
