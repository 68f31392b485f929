#include "data/steps/run.h"

#include <stdlib.h>

#include "data/steps/verbs.h"

static bool has_all(const pap_rows *rows, const pap_names *names)
{
    for (size_t i = 0; rows->partial && i < names->count; i++)
        if (!pap_rows_find(rows, names->items[i]))
            return false;
    return true;
}

/* Whether the step lacks a table, or a key, that a source which is yet to come could bring. */
static bool must_wait(const pap_stepping *job)
{
    const pap_table_step *step = job->step;
    if (step->kind == PAP_STEP_JOIN || step->kind == PAP_STEP_APPEND)
        return !job->other || !has_all(job->rows, &step->by) || !has_all(job->other, &step->by);
    return !has_all(job->rows, &step->by) || !has_all(job->rows, &step->order) ||
           !has_all(job->rows, &step->columns) ||
           (step->kind == PAP_STEP_WIDER && job->rows->partial &&
            !pap_rows_find(job->rows, step->names));
}

static void leave_out(pap_stepping *job)
{
    job->rows->partial = true;
    for (size_t i = 0; i < job->step->count; i++)
        pap_rows_drop(job->rows, job->step->expressions[i].name);
    if (job->step->kind >= PAP_STEP_COLLAPSE)
        pap_step_replace(job, NULL);
}

/* A unit that the draw does not list keeps its arm. */
static pap_status redraw(const pap_redrawn *redrawn, pap_stepping *job, pap_error *err)
{
    const char *id = job->pipeline->id, *name = job->pipeline->treatment;
    const pap_rows_column *treatment = pap_rows_find(job->rows, name);
    if (!treatment || treatment->origin != redrawn->origin || !pap_rows_find(job->rows, id))
        return PAP_OK;
    const pap_stack_part parts[] = {{redrawn->arms, name}, {job->rows, name}};
    pap_rows_column column = {.name = name};
    const uint32_t *matches;
    double *both;
    if (pap_rows_match(&job->scratch, job->rows, redrawn->arms, &(pap_names){&id, 1, 1}, &matches,
                       err) != PAP_OK ||
        pap_stack_columns(job->texts, parts, 2, &column.series, &both, err) != PAP_OK)
        return PAP_EINPUT;
    double *values = pap_values_new(job->rows->count);
    for (size_t row = 0; row < job->rows->count; row++)
        values[row] = both[matches[row] == PAP_NO_ROW ? redrawn->arms->count + row : matches[row]];
    free(both);
    column.origin = redrawn->origin;
    pap_rows_put(job->rows, column, values);
    return PAP_OK;
}

static void record(pap_steps *run, size_t table, size_t index, const pap_stepping *job)
{
    const char *name = job->pipeline->tables[table].name;
    if (job->dropped)
        run->dropped[run->dropped_count++] = (pap_dropped){table, index, job->dropped};
    if (!job->flow)
        return;
    json_t *entry = json_pack("{sI ss ss*}", "step", (json_int_t)index + 1, "kind",
                              pap_step_kinds[job->step->kind], "because", job->step->because);
    json_object_update_new(entry, job->flow);
    if (!json_object_get(run->flow, name))
        json_object_set_new(run->flow, name, json_array());
    json_array_append_new(json_object_get(run->flow, name), entry);
}

static pap_status apply(const char *name, pap_stepping *job, pap_error *err)
{
    static pap_verb *const verbs[] = {
        [PAP_STEP_SET] = pap_step_set,           [PAP_STEP_KEEP] = pap_step_keep,
        [PAP_STEP_JOIN] = pap_step_join,         [PAP_STEP_APPEND] = pap_step_append,
        [PAP_STEP_COLLAPSE] = pap_step_collapse, [PAP_STEP_LONGER] = pap_step_longer,
        [PAP_STEP_WIDER] = pap_step_wider};
    if (job->step->kind == PAP_STEP_FROM)
        job->rows = job->other ? pap_rows_copy(name, job->other) : NULL;
    else if (job->rows && must_wait(job))
        leave_out(job);
    else if (job->rows)
        return verbs[job->step->kind](job, err);
    return PAP_OK;
}

static void release_if_spent(pap_steps *run, size_t table, const size_t *takers)
{
    if (takers[table] || run->keeps_all || run->demand->tables[table].is_goal)
        return;
    pap_rows_free(run->tables[table]);
    run->tables[table] = NULL;
}

static pap_status take_step(pap_steps *run, size_t table, size_t index, size_t *takers,
                            pap_error *err)
{
    const pap_pipeline *pipeline = run->demand->pipeline;
    const pap_table_spec *spec = &pipeline->tables[table];
    const pap_table_step *step = &spec->steps[index];
    const bool takes =
        step->kind == PAP_STEP_FROM || step->kind == PAP_STEP_JOIN || step->kind == PAP_STEP_APPEND;
    pap_stepping job = {.pipeline = pipeline,
                        .step = step,
                        .demand = &run->demand->tables[table].steps[index],
                        .keeps_all = run->keeps_all,
                        .rows = run->tables[table],
                        .other = takes ? run->tables[step->other] : NULL,
                        .pool = run->pool,
                        .texts = &run->texts};
    pap_status status = apply(spec->name, &job, err);
    if (status == PAP_OK && job.rows && run->redrawn)
        status = redraw(run->redrawn, &job, err);
    if (job.rows && job.demand->after && !run->keeps_all)
        pap_rows_narrow(job.rows, job.demand->after);
    run->tables[table] = job.rows;
    record(run, table, index, &job);
    if (takes) {
        takers[step->other]--;
        release_if_spent(run, step->other, takers);
    }
    if (status != PAP_OK) {
        pap_error_locate(err, PAP_AT(.path = pap_arena_printf(&job.scratch, "tables.%s[%zu]",
                                                              spec->name, index)));
        pap_error_prefix(err, "%s: ", pap_step_words(&job.scratch, spec, index));
    }
    pap_arena_free(&job.scratch);
    return status;
}

pap_status pap_steps_run(pap_steps *run, pap_error *err)
{
    const pap_pipeline *pipeline = run->demand->pipeline;
    size_t *takers = PAP_NEW(&run->texts, size_t, pipeline->count), steps = 0;
    for (size_t t = 0; t < pipeline->count; t++) {
        takers[t] = run->demand->tables[t].takers;
        steps += pipeline->tables[t].step_count;
    }
    run->tables = PAP_NEW(&run->texts, pap_rows *, pipeline->count);
    run->dropped = PAP_NEW(&run->texts, pap_dropped, steps);
    run->flow = json_object();
    for (size_t t = 0; t < pipeline->count; t++) {
        if (!run->demand->tables[t].columns)
            continue;
        if (t < pipeline->source_count && run->sources[t])
            run->tables[t] = pap_rows_of_source(pipeline->tables[t].name, run->sources[t]);
        for (size_t s = 0; s < pipeline->tables[t].step_count; s++)
            if (take_step(run, t, s, takers, err) != PAP_OK)
                return PAP_EINPUT;
        release_if_spent(run, t, takers);
    }
    return PAP_OK;
}

void pap_steps_release_tables(pap_steps *run)
{
    for (size_t t = 0; run->tables && t < run->demand->pipeline->count; t++) {
        pap_rows_free(run->tables[t]);
        run->tables[t] = NULL;
    }
}

void pap_steps_free(pap_steps *run)
{
    pap_steps_release_tables(run);
    for (size_t i = 0; i < run->dropped_count; i++)
        pap_rows_free(run->dropped[i].rows);
    json_decref(run->flow);
    pap_arena_free(&run->texts);
    *run = (pap_steps){0};
}
