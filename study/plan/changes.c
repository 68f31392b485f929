/* Whether each hypothesis differs between two versions of a plan. */
#include "study/plan/changes_shared.h"

#include <string.h>

#include "base/digest.h"
#include "estimators/design/descent.h"
#include "estimators/design/table_uses.h"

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

/* A copy of the object without these members. Those of a member are given as "design.units". */
static json_t *without(json_t *object, const char *const *paths)
{
    json_t *copy = json_copy(object);
    for (; *paths; paths++) {
        const char *dot = strchr(*paths, '.');
        json_t *inner = dot ? json_object_getn(copy, *paths, (size_t)(dot - *paths)) : NULL;
        if (inner)
            json_object_setn_new(copy, *paths, (size_t)(dot - *paths),
                                 without(inner, (const char *const[]){dot + 1, NULL}));
        else
            json_object_del(copy, *paths);
    }
    return copy;
}

/* Releases the value. */
static pap_digest digest_of(json_t *value)
{
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_SORTED, &text);
    const pap_digest digest = pap_sha256(text.data, text.size);
    pap_buffer_free(&text);
    json_decref(value);
    return digest;
}

/* Every key of a plan counts for every hypothesis unless it is listed here, so that a new key is
 * safe by default. */
static const char *const not_in_setting[] = {
    /* These move no number. The planned size and the order of datasets are read as they stood. */
    "$schema", "title", "about", "documents", "pinned", "people", "related", "datasets", "describe",
    "design.units",
    /* These bear only on later draws. */
    "design.remainders", "design.p_by_block",
    /* These count for the hypotheses that use them. */
    "hypotheses", "models", "tests", "derive", "data.covariates", "data.categorical", NULL};
static const char *const only_words[] = {"description", "label", NULL};

/* With tables, the sources and steps count only for the hypotheses that need them. */
static pap_digest setting_of(const pap_plan *plan)
{
    json_t *setting = without(plan->json, not_in_setting);
    if (pap_plan_has_tables(plan)) {
        json_object_del(setting, "sources");
        json_object_set_new(setting, "tables", json_true());
    }
    return digest_of(setting);
}

bool pap_same_setting(const pap_plan *before, const pap_plan *after)
{
    const pap_digest a = setting_of(before), b = setting_of(after);
    return pap_digest_equal(&a, &b) &&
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

/* NULL for a step that sets only columns which are not needed. */
static json_t *step_meaning(const pap_pipeline *pipeline, const pap_table_step *step,
                            const pap_step_demand *demand)
{
    json_t *expressions = json_array();
    for (size_t i = 0; i < step->count; i++) {
        const pap_node *node = step->expressions[i].node;
        if (!demand->idle[i])
            json_array_append_new(expressions,
                                  json_pack("[s? s]", step->expressions[i].name, node->source));
    }
    if (step->kind == PAP_STEP_SET && !json_array_size(expressions)) {
        json_decref(expressions);
        return NULL;
    }
    const bool takes =
        step->kind == PAP_STEP_FROM || step->kind == PAP_STEP_JOIN || step->kind == PAP_STEP_APPEND;
    return json_pack("[s s? o o o o s? s? s?]", pap_step_kinds[step->kind],
                     takes ? pipeline->tables[step->other].name : NULL, expressions,
                     pap_texts_json(&step->by), pap_texts_json(&step->order),
                     pap_texts_json(&step->columns), step->prefix, step->names, step->values_to);
}

/* The sources and steps that the hypothesis needs, and how many of its keeps and controls are not
 * baseline. */
static json_t *tables_meaning(const pap_plan *plan, const pap_hypothesis *h)
{
    if (!pap_plan_has_tables(plan))
        return json_null();
    const pap_pipeline *pipeline = &plan->pipeline;
    pap_demand demand = pap_hypothesis_demand(plan, h);
    json_t *tables = json_object();
    for (size_t t = 0; t < pipeline->count; t++) {
        const pap_table_spec *table = &pipeline->tables[t];
        if (!demand.tables[t].columns)
            continue;
        json_t *own = json_array();
        if (t < plan->source_count && plan->sources[t].json)
            json_array_append(own, plan->sources[t].json);
        for (size_t s = 0; s < table->step_count; s++) {
            json_t *step = step_meaning(pipeline, &table->steps[s], &demand.tables[t].steps[s]);
            if (step)
                json_array_append_new(own, step);
        }
        json_object_set_new(tables, table->name, own);
    }
    pap_demand_free(&demand);
    return json_pack("[o I]", tables,
                     (json_int_t)plan->descents[h - plan->hypotheses].not_baseline.count);
}

/* The hypothesis with its models and all that it reads, in order, and how each such column is
 * built. */
static pap_digest meaning(const pap_plan *plan, const pap_hypothesis *h)
{
    json_t *columns = json_array(), *models = json_array();
    json_t *uses = pap_hypothesis_uses(plan, h), *bits;
    const char *name;
    for (size_t i = 0; i < h->term.model_count; i++)
        json_array_append_new(models, without(h->term.models[i]->options, only_words));
    json_object_foreach (uses, name, bits) {
        const pap_derivation *derivation = pap_plan_derivation(plan, name);
        json_array_append_new(columns, json_pack("[sObO]", name, bits,
                                                 pap_names_has(&plan->categorical, name),
                                                 derivation ? derivation->json : json_null()));
    }
    json_decref(uses);
    return digest_of(json_pack("[oooo]", without(h->json, only_words), models, columns,
                               tables_meaning(plan, h)));
}

static bool same_in_itself(const pap_plan *before, const pap_hypothesis *old, const pap_plan *after,
                           const pap_hypothesis *now)
{
    const pap_digest a = meaning(before, old), b = meaning(after, now);
    return pap_digest_equal(&a, &b) && same_scripts(before, after, now->model->options);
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

/* Two versions under comparison. */
typedef struct {
    const pap_plan *after;
    const bool *apart; /* NULL, or hypotheses of `after` that count for nothing in its tests */
    pap_change *changes;
} comparing;

static bool is_apart(const comparing *job, const char *id)
{
    const pap_hypothesis *h = job->apart ? pap_plan_hypothesis(job->after, id) : NULL;
    return h && job->apart[h - job->after->hypotheses];
}

static pap_digest test_meaning(const comparing *job, const pap_plan *plan, const pap_test *test)
{
    json_t *own = without(test->json, only_words), *of = json_array();
    for (size_t i = 0; i < test->count; i++)
        if (!is_apart(job, plan->hypotheses[test->of[i]].id))
            json_array_append_new(of, json_string(plan->hypotheses[test->of[i]].id));
    json_object_set_new(own, "of", of);
    return digest_of(own);
}

static bool same_test(const comparing *job, const pap_plan *plan, const pap_test *test,
                      const pap_plan *other)
{
    const pap_test *twin = pap_plan_test(other, test->id);
    if (!twin)
        return false;
    const pap_digest a = test_meaning(job, plan, test), b = test_meaning(job, other, twin);
    bool same = pap_digest_equal(&a, &b);
    for (size_t i = 0; same && plan == job->after && i < test->count; i++)
        same = job->changes[test->of[i]] < PAP_CHANGED_IN_ITSELF ||
               (job->apart && job->apart[test->of[i]]);
    return same;
}

/* Marks the hypotheses of each test of `plan` that `other` lacks, or has in another form. */
static void mark_tests(const comparing *job, const pap_plan *plan, const pap_plan *other)
{
    const pap_plan *after = job->after;
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const bool same = same_test(job, plan, test, other);
        for (size_t i = 0; !same && i < test->count; i++) {
            const pap_hypothesis *h = pap_plan_hypothesis(after, plan->hypotheses[test->of[i]].id);
            if (h && job->changes[h - after->hypotheses] == PAP_UNCHANGED)
                job->changes[h - after->hypotheses] = PAP_CHANGED_IN_TESTS;
        }
    }
}

const pap_change *pap_hypothesis_changes(pap_arena *arena, const pap_plan *before,
                                         const pap_plan *after)
{
    return pap_hypothesis_changes_apart(arena, before, after, NULL);
}

const pap_change *pap_hypothesis_changes_apart(pap_arena *arena, const pap_plan *before,
                                               const pap_plan *after, const bool *apart)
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
    const comparing job = {after, apart, changes};
    mark_tests(&job, after, before);
    mark_tests(&job, before, after);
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
