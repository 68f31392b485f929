/* Whether each hypothesis differs between two versions of a plan. */
#include "study/plan/changes_shared.h"

#include <string.h>

#include "estimators/design/uses.h"

bool pap_same_member(const json_t *a, const json_t *b, const char *key)
{
    const json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

/* A private file's pin depends on who salted it, so its bytes count where they are known. */
bool pap_same_plan_file(const pap_plan *before, const pap_plan *after, const char *name)
{
    const pap_plan_file *a = pap_plan_file_named(before, name);
    const pap_plan_file *b = pap_plan_file_named(after, name);
    if (!a || !b)
        return a == b;
    if (!a->bytes.data || !b->bytes.data)
        return pap_same_member(json_object_get(before->json, "pinned"),
                               json_object_get(after->json, "pinned"), name);
    return a->bytes.size == b->bytes.size &&
           memcmp(a->bytes.data, b->bytes.data, a->bytes.size) == 0;
}

bool pap_same_setting(const pap_plan *before, const pap_plan *after)
{
    const json_t *a = json_object_get(before->json, "data");
    const json_t *b = json_object_get(after->json, "data");
    return pap_same_member(a, b, "id") && pap_same_member(a, b, "treatment") &&
           pap_same_member(a, b, "missing") &&
           pap_same_member(before->json, after->json, "design") &&
           pap_same_member(before->json, after->json, "folds") &&
           (!after->folds.file || pap_same_plan_file(before, after, after->folds.file));
}

/* Whether every file that a string within `options` names is the same. */
static bool same_scripts(const pap_plan *before, const pap_plan *after, json_t *options)
{
    if (json_is_string(options))
        return pap_same_plan_file(before, after, json_string_value(options));
    for (size_t i = 0; i < json_array_size(options); i++)
        if (!same_scripts(before, after, json_array_get(options, i)))
            return false;
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
        if (!same_scripts(before, after, json_object_iter_value(at)))
            return false;
    return true;
}

/* The hypothesis with all that it reads, in order, and how each such column is built. */
static json_t *meaning(const pap_plan *plan, const pap_hypothesis *h)
{
    json_t *own = json_copy(h->json), *columns = json_array();
    json_t *uses = pap_hypothesis_uses(plan, h), *bits;
    const char *name;
    json_object_del(own, "description");
    json_object_foreach (uses, name, bits) {
        const pap_derivation *derivation = pap_plan_derivation(plan, name);
        json_array_append_new(columns, json_pack("[sObO]", name, bits,
                                                 pap_names_has(&plan->categorical, name),
                                                 derivation ? derivation->json : json_null()));
    }
    json_decref(uses);
    return json_pack("[oo]", own, columns);
}

static bool same_in_itself(const pap_plan *before, const pap_hypothesis *old, const pap_plan *after,
                           const pap_hypothesis *now)
{
    json_t *a = meaning(before, old), *b = meaning(after, now);
    const bool same = json_equal(a, b) && same_scripts(before, after, now->model->options);
    json_decref(a);
    json_decref(b);
    return same;
}

/* A part may itself have parts, but those have none. */
static void inherit_from_parts(const pap_plan *plan, pap_change *changes)
{
    for (int depth = 0; depth < 2; depth++)
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            for (size_t k = 0; changes[i] == PAP_UNCHANGED && k < plan->hypotheses[i].part_count;
                 k++)
                if (changes[plan->hypotheses[i].parts[k].hypothesis] != PAP_UNCHANGED)
                    changes[i] = PAP_CHANGED_IN_ITSELF;
}

/* Marks the hypotheses of each test of `plan` that `other` lacks, or has in another form. */
static void mark_tests(const pap_plan *plan, const pap_plan *other, const pap_plan *after,
                       pap_change *changes)
{
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const pap_test *twin = pap_plan_test(other, test->id);
        bool same = twin && json_equal(twin->json, test->json);
        for (size_t i = 0; same && plan == after && i < test->count; i++)
            same = changes[test->of[i]] < PAP_CHANGED_IN_ITSELF;
        for (size_t i = 0; !same && i < test->count; i++) {
            const pap_hypothesis *h = pap_plan_hypothesis(after, plan->hypotheses[test->of[i]].id);
            if (h && changes[h - after->hypotheses] == PAP_UNCHANGED)
                changes[h - after->hypotheses] = PAP_CHANGED_IN_TESTS;
        }
    }
}

const pap_change *pap_hypothesis_changes(pap_arena *arena, const pap_plan *before,
                                         const pap_plan *after)
{
    pap_change *changes = PAP_NEW(arena, pap_change, after->hypothesis_count);
    if (before == after)
        return changes;
    const bool setting = pap_same_setting(before, after);
    for (size_t i = 0; i < after->hypothesis_count; i++) {
        const pap_hypothesis *now = &after->hypotheses[i];
        const pap_hypothesis *old = pap_plan_hypothesis(before, now->id);
        if (!old)
            changes[i] = PAP_ADDED;
        else if (!setting || !same_in_itself(before, old, after, now))
            changes[i] = PAP_CHANGED_IN_ITSELF;
    }
    inherit_from_parts(after, changes);
    mark_tests(after, before, after, changes);
    mark_tests(before, after, after, changes);
    return changes;
}

pap_names pap_hypotheses_removed(pap_arena *arena, const pap_plan *before, const pap_plan *after)
{
    pap_names removed = {0};
    for (size_t i = 0; i < before->hypothesis_count; i++)
        if (!pap_plan_hypothesis(after, before->hypotheses[i].id))
            pap_names_add(arena, &removed, before->hypotheses[i].id);
    return removed;
}
