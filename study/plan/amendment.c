#include "study/plan/amendment.h"

#include "mechanism/plan/resolver.h"
#include "study/history/standing.h"
#include "study/plan/changes.h"

static void keep_old_defaults(pap_arena *arena, const pap_plan *in_force, const pap_plan *plan,
                              json_t *json)
{
    pap_plan *as_then;
    pap_error not_then;
    if (pap_plan_resolve_like(plan->written, plan, &as_then, &not_then) != PAP_OK)
        return;
    const pap_change *changes = pap_hypothesis_changes(arena, in_force, as_then);
    for (size_t i = 0; i < as_then->hypothesis_count; i++)
        if (changes[i] < PAP_CHANGED_IN_ITSELF)
            json_array_set(json_object_get(json, "hypotheses"), i, as_then->hypotheses[i].json);
    const char *key;
    json_t *value;
    json_object_foreach (as_then->json, key, value)
        if (json_equal(value, json_object_get(in_force->json, key)))
            json_object_set_new(json, key, json_deep_copy(value));
    pap_plan_free(as_then);
}

static json_t *tests_without_exploration(pap_arena *arena, const pap_history *history,
                                         const pap_plan *plan)
{
    const pap_position *positions =
        pap_positions_of(arena, history, plan, history->version_count + 1, NULL);
    json_t *tests = json_array();
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        json_t *own = json_copy(test->json), *of = json_array();
        for (size_t i = 0; i < test->count; i++)
            if (positions[test->of[i]].standing != PAP_EXPLORATORY)
                json_array_append_new(of, json_string(plan->hypotheses[test->of[i]].id));
        json_object_set_new(own, "of", of);
        if (json_array_size(of))
            json_array_append(tests, own);
        json_decref(own);
    }
    return tests;
}

pap_status pap_amendment_settle(const pap_history *history, pap_plan **plan, pap_error *err)
{
    const pap_plan *in_force = pap_history_latest(history)->plan;
    pap_arena arena = {0};
    json_t *json = json_deep_copy((*plan)->json);
    if (in_force)
        keep_old_defaults(&arena, in_force, *plan, json);
    if (!json_object_get((*plan)->written, "tests"))
        json_object_set_new(json, "tests", tests_without_exploration(&arena, history, *plan));
    pap_plan *settled = NULL;
    const pap_status status = json_equal(json, (*plan)->json)
                                  ? PAP_OK
                                  : pap_plan_resolve_like(json, *plan, &settled, err);
    if (settled) {
        pap_plan_free(*plan);
        *plan = settled;
    }
    json_decref(json);
    pap_arena_free(&arena);
    return status;
}
