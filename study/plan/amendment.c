#include "study/plan/amendment.h"

#include "mechanism/plan/resolver.h"
#include "study/history/standing.h"
#include "study/plan/changes.h"

/* Gives each learner that is of the same type `now` as `before` the version that it had then. */
static void keep_learners(json_t *hypothesis, const json_t *now, json_t *before)
{
    const char *key;
    json_t *old;
    json_object_foreach (before, key, old) {
        json_t *version = json_object_get(old, "version"), *type = json_object_get(old, "type");
        const json_t *resolved = json_object_get(now, key);
        if (!version || !json_equal(type, json_object_get(resolved, "type")) ||
            json_equal(version, json_object_get(resolved, "version")))
            continue;
        if (!json_object_get(hypothesis, "estimator"))
            json_object_set_new(hypothesis, "estimator", json_object());
        json_t *estimator = json_object_get(hypothesis, "estimator");
        if (!json_is_object(json_object_get(estimator, key)))
            json_object_set_new(estimator, key, json_pack("{sO}", "type", type));
        json_t *own = json_object_get(estimator, key);
        if (!json_object_get(own, "version"))
            json_object_set(own, "version", version);
    }
}

/* Writes in the defaults that resolving a logged plan does not: each learner's version, and the
 * usual p of an estimator that is older than the guard. */
static void keep_versions(json_t *hypothesis, const pap_hypothesis *now, const pap_hypothesis *old)
{
    json_t *before = json_object_get(old->json, "estimator");
    json_t *estimator = json_object_get(hypothesis, "estimator");
    if (pap_json_is(before, "inference", "t") && !json_object_get(before, "version") &&
        json_is_object(estimator) && !json_object_get(estimator, "inference"))
        json_object_set_new(estimator, "inference", json_string("t"));
    keep_learners(hypothesis, json_object_get(now->json, "estimator"), before);
}

/* Before estimators had versions, an index was scaled by the control arm unless it said otherwise.
 */
static void keep_references(json_t *derive, const pap_plan *in_force)
{
    const json_t *estimator = json_object_get(in_force->hypotheses->json, "estimator");
    if (!estimator || json_object_get(estimator, "version"))
        return;
    for (size_t i = 0; i < json_array_size(derive); i++) {
        json_t *item = json_array_get(derive, i);
        const char *name = pap_json_text(item, "name");
        const pap_derivation *old = name ? pap_plan_derivation(in_force, name) : NULL;
        if (old && pap_json_is(old->json, "reference", "control") &&
            !json_object_get(item, "reference"))
            json_object_set_new(item, "reference", json_string("control"));
    }
}

/* The plan as the release that logged `in_force` would have read it. */
static pap_plan *read_as_then(const pap_plan *in_force, const pap_plan *plan)
{
    json_t *written = json_deep_copy(plan->written), *all = json_object_get(written, "hypotheses");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *id = pap_json_text(json_array_get(all, i), "id");
        const pap_hypothesis *old = id ? pap_plan_hypothesis(in_force, id) : NULL;
        const pap_hypothesis *now = id ? pap_plan_hypothesis(plan, id) : NULL;
        if (old && now)
            keep_versions(json_array_get(all, i), now, old);
    }
    keep_references(json_object_get(written, "derive"), in_force);
    pap_plan *as_then;
    pap_error not_then;
    const pap_status status = pap_plan_resolve_like(written, plan, &as_then, &not_then);
    json_decref(written);
    return status == PAP_OK ? as_then : NULL;
}

static void keep_old_defaults(pap_arena *arena, const pap_plan *in_force, const pap_plan *plan,
                              json_t *json)
{
    pap_plan *as_then = read_as_then(in_force, plan);
    if (!as_then)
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
