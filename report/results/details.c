#include "report/results/details.h"

#include "estimators/outputs.h"
#include "report/plan/words.h"

enum { LISTED = 8 };

static void add_each(pap_arena *arena, const char *id, const char *lead, const json_t *sentences,
                     pap_names *notes)
{
    for (size_t i = 0; i < json_array_size(sentences); i++)
        pap_names_add(arena, notes,
                      pap_arena_printf(arena, "%s: %s%s", id, lead,
                                       pap_value_words(arena, json_array_get(sentences, i), 1)));
}

/* Takes `rest`, a copy of the details. Keys that nothing has words for are listed as they are. */
static void add_rest(pap_arena *arena, const char *id, json_t *rest, pap_names *notes)
{
    static const char *const elsewhere[] = {"reason", "notes",     "warnings", "missing",
                                            "plot",   "statistic", "df1",      "arms",
                                            "d",      "eta2",      "beta"};
    json_t *unsaid = json_object(), *value;
    const char *key;
    json_object_foreach (rest, key, value)
        if (!json_is_null(value) && !(json_is_integer(value) && json_integer_value(value) == 0))
            json_object_set(unsaid, key, value);
    for (size_t i = 0; i < PAP_COUNT(elsewhere); i++)
        json_object_del(unsaid, elsewhere[i]);
    if (pap_json_text(rest, "reason"))
        pap_names_add(arena, notes,
                      pap_arena_printf(arena, "%s: %s.", id, pap_json_text(rest, "reason")));
    if (json_object_size(unsaid))
        pap_names_add(
            arena, notes,
            pap_arena_printf(arena, "%s: %s.", id, pap_value_words(arena, unsaid, LISTED)));
    add_each(arena, id, "", json_object_get(rest, "notes"), notes);
    add_each(arena, id, "Warning. ", json_object_get(rest, "warnings"), notes);
    json_decref(unsaid);
    json_decref(rest);
}

/* Says a list of texts in one sentence, and takes it out of `rest`. */
static void add_list(pap_arena *arena, const char *id, const char *lead, const char *key,
                     json_t *rest, pap_names *notes)
{
    enum { MOST = 8 };
    const json_t *list = json_object_get(rest, key);
    pap_names items = {0};
    for (size_t i = 0; i < json_array_size(list) && i <= MOST; i++)
        pap_names_add(arena, &items,
                      i < MOST
                          ? json_string_value(json_array_get(list, i))
                          : pap_arena_printf(arena, "and %zu more", json_array_size(list) - MOST));
    if (items.count)
        pap_names_add(
            arena, notes,
            pap_arena_printf(arena, "%s: %s %s.", id, lead, pap_names_join(arena, &items)));
    json_object_del(rest, key);
}

void pap_finding_details(pap_arena *arena, const pap_hypothesis *hypothesis,
                         const pap_finding *finding, pap_names *notes)
{
    json_t *rest = finding->details ? json_copy(finding->details) : json_object();
    const pap_names clauses = pap_finding_notes(arena, hypothesis->model->type, finding, rest);
    for (size_t i = 0; i < clauses.count; i++)
        pap_names_add(arena, notes,
                      pap_arena_printf(arena, "%s: %s.", hypothesis->id, clauses.items[i]));
    add_list(arena, hypothesis->id, "the plan builds its outcome from", "built_from", rest, notes);
    add_list(arena, hypothesis->id, "not known to be baseline:", "not_baseline", rest, notes);
    add_rest(arena, hypothesis->id, rest, notes);
}

void pap_decision_details(pap_arena *arena, const pap_test *test, const pap_decision *decision,
                          pap_names *notes)
{
    add_rest(arena, test->id, json_copy(decision->details), notes);
}
