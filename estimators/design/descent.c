#include "estimators/design/descent.h"

#include <string.h>

#include "estimators/design/table_uses.h"

/* One hypothesis, on one table. */
typedef struct {
    pap_arena *arena;
    const pap_plan_lineages *lineages;
    const pap_hypothesis *hypothesis;
    size_t table;
    json_t *uses;
    pap_lineage outcome;
    pap_descent *out;
} tracing;

static void blame(const tracing *job, const pap_lineage *lineage, pap_assumption assumption,
                  const char *words)
{
    pap_promise_assume(&job->out->promise,
                       lineage->surely_later ? assumption : PAP_ASSUME_SOURCE_UNSETTLED);
    pap_names_add(job->arena, &job->out->not_baseline, words);
}

static bool reads_treatment(const pap_plan_lineages *lineages, const pap_lineage *lineage)
{
    for (size_t i = 0; i < lineages->all.raw_count; i++)
        if (lineages->of_treatment[i] && pap_lineage_has(lineage->inputs, i))
            return true;
    return false;
}

/* As an input, or as what groups its rows. Once a keep has left an arm out, every summary depends
 * on the treatment, so then only inputs tell. */
static bool draws_on_treatment(const tracing *job, const pap_lineage *lineage)
{
    for (const pap_exclusion *keep = job->lineages->all.tables[job->table].exclusions; keep;
         keep = keep->earlier)
        if (reads_treatment(job->lineages, &keep->condition))
            return reads_treatment(job->lineages, lineage);
    return pap_lineage_follows_treatment(job->lineages, lineage);
}

/* Whether it draws on the treatment and on all that the outcome has measured since. */
static bool is_steered(const tracing *job, const pap_lineage *lineage)
{
    const pap_plan_lineages *lineages = job->lineages;
    bool some = false, every = true;
    for (size_t i = 0; i < lineages->all.raw_count; i++)
        if (!lineages->all.raw[i].baseline && !lineages->of_treatment[i] &&
            pap_lineage_has(job->outcome.inputs, i)) {
            some = true;
            every = every && pap_lineage_has(lineage->inputs, i);
        }
    return some && every && draws_on_treatment(job, lineage);
}

/* Conditions that are joined by & act one at a time. */
static bool steers_rows(const tracing *job, size_t table, const pap_node *condition)
{
    if (pap_node_calls(condition, "&") && condition->count == 2)
        return steers_rows(job, table, condition->arguments[0]) ||
               steers_rows(job, table, condition->arguments[1]);
    pap_arena scratch = {0};
    const pap_lineage own =
        pap_lineage_of_expression(&scratch, &job->lineages->all, table, condition);
    const bool steered = is_steered(job, &own);
    pap_arena_free(&scratch);
    return steered;
}

static const char *keep_words(const tracing *job, const pap_exclusion *keep)
{
    const pap_table_spec *table = &job->lineages->all.pipeline->tables[keep->table];
    return pap_arena_printf(job->arena, "step %zu of %s (keep %.200s)", keep->step + 1, table->name,
                            pap_node_text(job->arena, table->steps[keep->step].expressions->node));
}

static void trace_steering(const tracing *job, const pap_exclusion *keep)
{
    const pap_node *condition =
        job->lineages->all.pipeline->tables[keep->table].steps[keep->step].expressions->node;
    if (is_steered(job, &keep->condition) &&
        (!pap_node_calls(condition, "&") || steers_rows(job, keep->table, condition)))
        pap_names_add(job->arena, &job->out->steered, keep_words(job, keep));
}

/* A keep in a table that the outcome is joined from leaves it missing. */
static void trace_joined_keeps(const tracing *job)
{
    const pap_lineages *all = &job->lineages->all;
    if (!pap_lineage_follows_treatment(job->lineages, &job->outcome))
        return;
    for (size_t t = 0; t < all->pipeline->count; t++)
        for (const pap_exclusion *keep = all->tables[t].exclusions; keep; keep = keep->earlier) {
            bool bears = keep->table == t && keep->condition.later;
            for (size_t i = 0; bears && i < all->raw_count; i++)
                bears = !pap_lineage_has(keep->condition.depends, i) ||
                        pap_lineage_has(job->outcome.depends, i);
            if (bears && reads_treatment(job->lineages, &keep->condition))
                trace_steering(job, keep);
        }
}

static void trace_keeps(const tracing *job, const pap_exclusion *latest)
{
    pap_names *listed = &job->out->not_baseline;
    const size_t start = listed->count;
    for (const pap_exclusion *keep = latest; keep; keep = keep->earlier)
        if (keep->condition.later) {
            blame(job, &keep->condition, PAP_ASSUME_LATER_KEEP, keep_words(job, keep));
            trace_steering(job, keep);
        }
    for (size_t low = start, high = listed->count; low + 1 < high; low++, high--) {
        const char *first = listed->items[low];
        listed->items[low] = listed->items[high - 1];
        listed->items[high - 1] = first;
    }
}

static void trace_outcome(tracing *job, pap_arena *scratch)
{
    const pap_plan *plan = job->lineages->plan;
    const pap_lineages *all = &job->lineages->all;
    const char *name;
    json_t *bits;
    json_object_foreach (job->uses, name, bits) {
        if (!(json_integer_value(bits) & PAP_USE_OUTCOME))
            continue;
        pap_lineage own = pap_lineage_of_column(scratch, all, job->table, name);
        own.across = own.across || (own.later && json_integer_value(bits) & PAP_USE_ACROSS);
        pap_lineage_add(all, &job->outcome, &own);
        pap_names_add(job->arena, own.built ? &job->out->built : &job->out->ready_made,
                      pap_arena_printf(job->arena, "%s", name));
    }
    for (size_t i = 0; i < all->raw_count; i++)
        if (pap_lineage_has(job->outcome.inputs, i))
            pap_names_add(
                job->arena, &job->out->raw,
                pap_source_column(job->arena, plan, all->raw[i].source, all->raw[i].name));
    if (pap_lineage_follows_treatment(job->lineages, &job->outcome))
        pap_promise_assume(&job->out->promise, PAP_ASSUME_OUTCOME_FOLLOWS_TREATMENT);
    else if (job->outcome.across)
        pap_promise_assume(&job->out->promise, PAP_ASSUME_OUTCOME_SPANS_UNITS);
}

/* Whether a unit's own arm bears on the value. Scaling by the control arm's mean does not. */
static bool follows_own_arm(const tracing *job, pap_arena *scratch, const pap_lineage *lineage)
{
    const pap_lineages *all = &job->lineages->all;
    const char *treatment = job->hypothesis->treatment;
    if (!treatment || job->lineages->plan->design.type == PAP_OBSERVATIONAL)
        return false;
    const pap_lineage arm = pap_lineage_of_column(scratch, all, job->table, treatment);
    for (size_t i = 0; i < all->raw_count; i++)
        if (job->lineages->of_treatment[i] && pap_lineage_has(arm.inputs, i) &&
            pap_lineage_has(arm.own, i) && pap_lineage_has(lineage->own, i))
            return true;
    return false;
}

static void trace_own_arm(const tracing *job, pap_arena *scratch, const pap_model *model)
{
    const pap_lineages *all = &job->lineages->all;
    const pap_names *built = &job->out->built;
    for (size_t i = 0; i < built->count; i++) {
        const pap_lineage own = pap_lineage_of_column(scratch, all, job->table, built->items[i]);
        if (!pap_plan_is_treatment(job->lineages->plan, built->items[i]) &&
            follows_own_arm(job, scratch, &own))
            pap_names_add(job->arena, &job->out->by_arm, built->items[i]);
    }
    for (size_t i = 0; i < model->read_count; i++) {
        const pap_node *node = model->reads[i].node;
        if (!(model->reads[i].use & PAP_USE_OUTCOME) || node->kind == PAP_NODE_NAME)
            continue;
        const pap_lineage own = pap_lineage_of_expression(scratch, all, job->table, node);
        if (follows_own_arm(job, scratch, &own))
            pap_names_add(job->arena, &job->out->by_arm, pap_node_text(job->arena, node));
    }
}

/* In a plan that calls nothing baseline a control is taken to be, unless it is plainly made of the
 * outcome. One that is only a part of it, as the baseline of a change is, passes. */
static bool is_made_of_outcome(const tracing *job, const pap_lineage *control)
{
    const pap_lineages *all = &job->lineages->all;
    bool some = false, every = true;
    for (size_t i = 0; i < all->raw_count; i++)
        if (!all->raw[i].baseline && pap_lineage_has(job->outcome.inputs, i)) {
            some = some || pap_lineage_has(control->depends, i);
            every = every && pap_lineage_has(control->depends, i);
        }
    return some && (every || control->built);
}

static void trace_control(const tracing *job, const char *name)
{
    const pap_plan_lineages *lineages = job->lineages;
    const char *own = job->hypothesis->treatment;
    if (pap_plan_is_treatment(lineages->plan, name) && strcmp(name, own ? own : "") != 0)
        return;
    pap_arena scratch = {0};
    const pap_lineage control = pap_lineage_of_column(&scratch, &lineages->all, job->table, name);
    if (control.later && (lineages->declared || is_made_of_outcome(job, &control) ||
                          pap_lineage_follows_treatment(lineages, &control)))
        blame(job, &control, PAP_ASSUME_LATER_CONTROL,
              pap_arena_printf(job->arena, "the column %s", name));
    if (is_steered(job, &control))
        pap_names_add(job->arena, &job->out->steered,
                      pap_arena_printf(job->arena, "the column %s", name));
    pap_arena_free(&scratch);
}

/* Of an estimator's options, these name columns that may follow the treatment. */
static bool is_response(const pap_hypothesis *hypothesis, const char *name)
{
    const json_t *options = hypothesis->model->options;
    const char *const keys[] = {"endogenous", "instruments", "cluster"};
    for (size_t i = 0; i < PAP_COUNT(keys); i++)
        if (pap_json_is(options, keys[i], name) ||
            pap_json_holds(json_object_get(options, keys[i]), name))
            return true;
    return false;
}

static void trace_table(pap_arena *arena, const pap_plan_lineages *lineages,
                        const pap_hypothesis *hypothesis, const pap_model *model, pap_descent *out)
{
    const pap_plan *plan = lineages->plan;
    pap_arena scratch = {0};
    tracing job = {arena,
                   lineages,
                   hypothesis,
                   pap_plan_table(plan, model->table),
                   json_object(),
                   pap_lineage_new(&scratch, &lineages->all),
                   out};
    pap_uses_add_on_table(job.uses, plan, job.hypothesis, job.table);
    if (job.table == plan->table)
        pap_uses_expand(job.uses, plan);
    for (size_t i = 0; job.table == plan->table && i < plan->derive_count; i++)
        json_object_del(job.uses, plan->derive[i].name);
    trace_outcome(&job, &scratch);
    trace_own_arm(&job, &scratch, model);
    trace_keeps(&job, job.lineages->all.tables[job.table].exclusions);
    trace_joined_keeps(&job);
    if (model->filter && steers_rows(&job, job.table, model->filter))
        pap_names_add(
            job.arena, &job.out->steered,
            pap_arena_printf(job.arena, "where %.200s", pap_node_text(job.arena, model->filter)));
    const char *name;
    json_t *bits;
    json_object_foreach (job.uses, name, bits) {
        const bool option = json_integer_value(bits) & PAP_USE_OTHER &&
                            job.hypothesis->kind == PAP_HYPOTHESIS_EFFECT &&
                            !is_response(job.hypothesis, name) &&
                            !pap_plan_is_treatment(plan, name);
        if (json_integer_value(bits) & PAP_USE_COVARIATE || option)
            trace_control(&job, name);
    }
    json_decref(job.uses);
    pap_arena_free(&scratch);
}

pap_descent *pap_descents_trace(pap_arena *arena, const pap_plan_lineages *lineages)
{
    const pap_plan *plan = lineages->plan;
    pap_descent *all = PAP_NEW(arena, pap_descent, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_model *model;
        for (size_t m = 0; (model = pap_hypothesis_model(&plan->hypotheses[i], m)); m++)
            trace_table(arena, lineages, &plan->hypotheses[i], model, &all[i]);
    }
    /* A part may itself have parts, but those have none. */
    for (int depth = 0; depth < 2; depth++)
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            for (size_t k = 0; k < plan->hypotheses[i].part_count; k++)
                if (plan->hypotheses[i].parts[k].weight != 0)
                    pap_promise_join(&all[i].promise,
                                     &all[plan->hypotheses[i].parts[k].hypothesis].promise);
    return all;
}

const pap_descent *pap_descents_planned(pap_arena *arena, const pap_plan *plan)
{
    bool traced = pap_plan_has_tables(plan) || json_object_get(plan->sources->json, "baseline");
    for (size_t i = 0; i < plan->model_count; i++)
        traced = traced || plan->models[i].kind == PAP_MODEL_TYPED || plan->models[i].filter;
    if (!traced)
        return NULL;
    pap_plan_lineages lineages;
    pap_plan_lineages_trace(plan, NULL, &lineages);
    const pap_descent *all = pap_descents_trace(arena, &lineages);
    pap_plan_lineages_free(&lineages);
    return all;
}
