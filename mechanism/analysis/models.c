#include "mechanism/analysis/models.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/uses.h"
#include "mechanism/analysis/guarding.h"
#include "mechanism/analysis/imputed.h"
#include "mechanism/analysis/model_job.h"
#include "mechanism/analysis/steps.h"

/* Models that differ in their outcome alone, and so may share their rows and preparation. */
typedef struct {
    const pap_model **models;
    size_t count;
} family;

/* A model's columns for --units, kept beyond its fit. */
typedef struct {
    pap_unit_values *columns;
    size_t count;
    pap_arena arena;
} kept_units;

typedef struct {
    const pap_analysis *analysis;
    pap_term_report *reports;
    kept_units *units; /* for each of the plan's models */
    family *families;
    size_t family_count;
    pap_term_report **across; /* terms in several models, and those that need fits of their own */
    size_t across_count;
} term_work;

/* A family's models, fitted like its first. */
typedef struct {
    const term_work *work;
    family members;
    pap_model_job first;
    bool *done;
} shared_fits;

static bool is_within(const pap_term_report *report, const pap_model *model)
{
    return report->hypothesis && report->hypothesis->model == model &&
           report->hypothesis->term.model_count == 1;
}

static void keep_units(const pap_model_fit *fit, kept_units *kept)
{
    const size_t size = fit->sample->frame->layout.rows * sizeof(double);
    kept->count = fit->unit_count;
    kept->columns = PAP_NEW(&kept->arena, pap_unit_values, kept->count);
    for (size_t k = 0; k < kept->count; k++)
        kept->columns[k] =
            (pap_unit_values){fit->units[k].suffix, memcpy(pap_arena_alloc(&kept->arena, size, 1),
                                                           fit->units[k].values, size)};
}

static void hand_over_units(kept_units *all, pap_result *result)
{
    const pap_plan *plan = result->plan;
    const size_t size = result->rows * sizeof(double);
    size_t count = 0;
    for (size_t m = 0; m < plan->model_count; m++)
        count += all[m].count;
    result->unit_values = PAP_NEW(&result->arena, const double *, count);
    for (size_t m = 0; m < plan->model_count; m++) {
        for (const pap_unit_values *own = all[m].columns;
             own && own < all[m].columns + all[m].count; own++) {
            result->unit_values[result->unit_names.count] =
                memcpy(pap_arena_alloc(&result->arena, size, 1), own->values, size);
            pap_names_add(
                &result->arena, &result->unit_names,
                pap_arena_printf(&result->arena, "%s_%s", plan->models[m].seed_key, own->suffix));
        }
        pap_arena_free(&all[m].arena);
    }
}

static pap_status fit_and_report(const term_work *work, const pap_model_job *job, pap_error *err)
{
    pap_model_fit fit;
    pap_status status = pap_blame_model(job->model, pap_model_fit_run(job, &fit, err), err);
    for (size_t i = 0; status == PAP_OK && i < work->analysis->frame->plan->hypothesis_count; i++)
        if (is_within(&work->reports[i], job->model))
            status = pap_term_report_of(&fit, &work->reports[i], err);
    if (job->wants_units && job->sample->frame == work->analysis->frame)
        keep_units(&fit, &work->units[job->model - work->analysis->frame->plan->models]);
    pap_model_fit_free(&fit);
    return status;
}

static pap_status fit_like_first(void *context, size_t index, pap_error *err)
{
    const shared_fits *shared = context;
    pap_arena arena = {0};
    pap_model_sample sample = *shared->first.sample;
    pap_model_job job = shared->first;
    job.model = shared->members.models[index];
    job.sample = &sample;
    pap_status status = index ? pap_blame_model(job.model,
                                                pap_model_sample_share(&arena, shared->first.sample,
                                                                       job.model, &sample, err),
                                                err)
                              : PAP_OK;
    shared->done[index] = status == PAP_OK && (!index || sample.n);
    if (shared->done[index])
        status = fit_and_report(shared->work, &job, err);
    pap_arena_free(&arena);
    return status;
}

/* Fits the first model and those that have its rows, and leaves the others in the family. */
static pap_status fit_shared(const term_work *work, family *members, pap_error *err)
{
    pap_arena arena = {0};
    shared_fits shared = {work, *members, .done = PAP_NEW(&arena, bool, members->count)};
    pap_status status =
        pap_model_job_start(work->analysis, &(pap_model_request){.model = members->models[0]},
                            &arena, &shared.first, err);
    if (status == PAP_OK)
        status = pap_pool_try(work->analysis->services.pool, members->count, fit_like_first,
                              &shared, err);
    members->count = 0;
    for (size_t m = 0; m < shared.members.count; m++)
        if (!shared.done[m])
            members->models[members->count++] = members->models[m];
    pap_arena_free(&arena);
    return status;
}

static pap_status fit_alone(void *context, size_t index, pap_error *err)
{
    const shared_fits *rest = context;
    return fit_shared(rest->work, &(family){&rest->members.models[index], 1}, err);
}

/* Once a model shares its rows with none, the others are likely to have their own gaps too. */
static pap_status fit_family(const term_work *work, family members, pap_error *err)
{
    pap_status status = PAP_OK;
    for (size_t before = SIZE_MAX;
         status == PAP_OK && members.count && members.count + 1 < before;) {
        before = members.count;
        status = fit_shared(work, &members, err);
    }
    return status != PAP_OK ? status
                            : pap_pool_try(work->analysis->services.pool, members.count, fit_alone,
                                           &(shared_fits){.work = work, .members = members}, err);
}

static pap_status fit_across(const term_work *work, pap_term_report *report, pap_error *err)
{
    const pap_model_term *term = &report->hypothesis->term;
    pap_arena arena = {0};
    pap_model_job *jobs = PAP_NEW(&arena, pap_model_job, term->model_count);
    pap_model_fit *fits = PAP_NEW(&arena, pap_model_fit, term->model_count);
    pap_status status = PAP_OK;
    for (size_t m = 0; status == PAP_OK && m < term->model_count; m++) {
        status = pap_model_job_start(
            work->analysis, &(pap_model_request){term->models[m], .hypothesis = report->hypothesis},
            &arena, &jobs[m], err);
        if (status == PAP_OK)
            status =
                pap_blame_model(term->models[m], pap_model_fit_run(&jobs[m], &fits[m], err), err);
    }
    if (status == PAP_OK)
        status = pap_term_report_of(fits, report, err);
    for (size_t m = 0; m < term->model_count; m++)
        pap_model_fit_free(&fits[m]);
    pap_arena_free(&arena);
    return status;
}

static pap_status impute_for_all(const term_work *work, const pap_model *model, pap_error *err)
{
    const size_t hypotheses = work->analysis->frame->plan->hypothesis_count;
    pap_term_report **reports = pap_alloc(hypotheses, sizeof *reports);
    size_t count = 0;
    for (size_t i = 0; i < hypotheses; i++)
        if (is_within(&work->reports[i], model))
            reports[count++] = &work->reports[i];
    const pap_status status = pap_report_imputed(work->analysis, reports, count, err);
    free(reports);
    return status;
}

static pap_status run_task(void *context, size_t index, pap_error *err)
{
    const term_work *work = context;
    if (index < work->family_count) {
        const family members = work->families[index];
        return members.models[0]->imputations ? impute_for_all(work, members.models[0], err)
                                              : fit_family(work, members, err);
    }
    pap_term_report *report = work->across[index - work->family_count];
    return report->hypothesis->model->imputations
               ? pap_report_imputed(work->analysis, &report, 1, err)
               : fit_across(work, report, err);
}

const char *pap_model_family_key(pap_arena *arena, const pap_model *model)
{
    if (!model->formula || model->imputations || model->formula->event != PAP_NO_VARIABLE ||
        !pap_model_type_find(model->type)->prepare)
        return model->path;
    json_t *rest = json_copy(model->options);
    pap_buffer text = {0};
    json_object_del(rest, "id");
    json_object_set_new(rest, "formula", json_string(model->formula->right_side));
    pap_json_write(rest, PAP_JSON_SORTED, &text);
    json_decref(rest);
    return pap_arena_adopt(arena, text.data);
}

static void list_families(pap_arena *arena, const pap_plan *plan, term_work *work)
{
    pap_names keys = {0};
    work->families = PAP_NEW(arena, family, plan->model_count);
    for (const pap_model *model = plan->models; model < plan->models + plan->model_count; model++) {
        bool wanted = false;
        for (size_t i = 0; !wanted && i < plan->hypothesis_count; i++)
            wanted = is_within(&work->reports[i], model);
        if (!wanted)
            continue;
        const char *key = pap_model_family_key(arena, model);
        family *own = &work->families[pap_names_find(&keys, key)];
        pap_names_add(arena, &keys, key);
        if (!own->models)
            own->models = PAP_NEW(arena, const pap_model *, plan->model_count);
        own->models[own->count++] = model;
    }
    work->family_count = keys.count;
}

static void finish_reports(const pap_analysis *analysis, pap_term_report *reports, size_t count)
{
    pap_guard **guards = pap_alloc(count, sizeof *guards);
    for (size_t i = 0; i < count; i++)
        guards[i] = reports[i].guard;
    pap_guard_draw(
        guards, count,
        &(pap_guard_draws){analysis->seed, analysis->services.pool, analysis->services.rough});
    for (size_t i = 0; i < count; i++)
        if (reports[i].hypothesis)
            pap_term_report_finish(&reports[i]);
    free(guards);
}

pap_status pap_estimate_terms(const pap_analysis *analysis, pap_result *result,
                              pap_term_report *reports, pap_error *err)
{
    const pap_plan *plan = result->plan;
    pap_arena arena = {0};
    term_work work = {analysis, reports, PAP_NEW(&arena, kept_units, plan->model_count),
                      .across = PAP_NEW(&arena, pap_term_report *, plan->hypothesis_count)};
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        if (h->kind != PAP_HYPOTHESIS_TERM || !pap_hypothesis_in(h, analysis->frame->dataset))
            continue;
        reports[i] = (pap_term_report){h, &result->findings[i], pap_least_level(plan, h),
                                       .wants_scores = plan->hypothesis_count > 1};
        result->findings[i].promise =
            pap_promise_given(plan, h, analysis->services.scripts_precede_draw);
        if (h->term.model_count > 1 || analysis->change.apply)
            work.across[work.across_count++] = &reports[i];
    }
    if (!analysis->change.apply)
        list_families(&arena, plan, &work);
    const pap_status status = pap_pool_try(
        analysis->services.pool, work.family_count + work.across_count, run_task, &work, err);
    if (status == PAP_OK)
        finish_reports(analysis, reports, plan->hypothesis_count);
    hand_over_units(work.units, result);
    pap_arena_free(&arena);
    return status;
}
