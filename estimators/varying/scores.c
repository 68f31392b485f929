#include "estimators/varying/scores.h"

#include <string.h>

#include "estimators/crossfit/adjustment.h"
#include "estimators/crossfit/effect.h"
#include "estimators/observational/doubly_robust.h"

double *pap_unit_column(pap_model_fit *fit)
{
    const size_t rows = fit->sample->frame->layout.rows;
    double *column = PAP_NEW(&fit->arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        column[row] = NAN;
    return column;
}

pap_status pap_effect_job_of(pap_model_fit *fit, pap_job *out, pap_error *err)
{
    const pap_model_job *job = fit->job;
    const pap_model_sample *sample = job->sample;
    pap_view *view = PAP_NEW(&fit->arena, pap_view, 1);
    pap_frame borrowed = *sample->frame; /* which threads share, so the view goes in our arena */
    borrowed.arena = fit->arena;
    const pap_status status = pap_view_complete(&borrowed, job->model->effect, view, err);
    fit->arena = borrowed.arena;
    double *y = pap_unit_column(fit);
    for (size_t i = 0; i < sample->n; i++)
        y[sample->rows[i]] = sample->y[i];
    view->y = y;
    *out = (pap_job){sample->frame, job->model->effect, view, job->folds, job->seed,
                     job->services, .least_level = 0.05};
    return status;
}

void pap_fit_keep_rows(pap_model_fit *fit, const uint32_t *rows, size_t count)
{
    const pap_model_sample *whole = fit->job->sample;
    bool *keep = PAP_NEW(&fit->arena, bool, whole->n);
    for (size_t i = 0, at = 0; i < whole->n && at < count; i++) {
        keep[i] = whole->rows[i] == rows[at];
        at += keep[i];
    }
    pap_model_sample *part = PAP_NEW(&fit->arena, pap_model_sample, 1);
    *part = pap_model_sample_subset(&fit->arena, whole, keep);
    fit->sample = part;
}

static pap_status cross_fit(pap_arena *arena, pap_effect_scores *scores, pap_error *err)
{
    const pap_job *job = &scores->job;
    pap_fold_cells cells;
    if (pap_cells_build(job, arena, &cells, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_prepared_learner prepared = pap_learner_prepare(
        arena, job, pap_learner_of(json_object_get(job->hypothesis->model->options, "learner")));
    double *phi = PAP_NEW(arena, double, job->frame->layout.rows);
    const pap_status status = pap_adjustment_fit(&prepared, &cells, &job, 1, &phi, err);
    for (size_t i = 0; i < cells.summed.count; i++) {
        const uint32_t row = cells.summed.rows[i];
        scores->values[row] = pap_effect_score(&cells, row, job->view->y[row] - phi[row]);
    }
    return status;
}

/* Leaves the scores in the fit's `phi`. */
static pap_status augment(pap_regression *regression, pap_fit *fit, pap_error *err)
{
    pap_doubly_robust models;
    const pap_status status = pap_doubly_robust_fit(regression, &models, fit, err);
    for (size_t i = 0; status == PAP_OK && i < regression->sample.count; i++)
        fit->phi[regression->sample.rows[i]] = pap_doubly_robust_score(regression, &models, i);
    return status;
}

static pap_status find_values(pap_model_fit *fit, pap_effect_scores *scores, pap_error *err)
{
    if (fit->sample->frame->plan->design.type != PAP_OBSERVATIONAL)
        return cross_fit(&fit->arena, scores, err);
    pap_fit average = {.promise = fit->promise, .details = fit->details, .phi = scores->values};
    const pap_status status =
        pap_regression_run(&scores->job, PAP_SAMPLE_BOTH_ARMS, augment, &average, err);
    fit->promise = average.promise;
    return status;
}

pap_status pap_effect_scores_of(pap_model_fit *fit, pap_effect_scores *out, pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    const uint32_t *fold = fit->job->folds->of_row;
    uint32_t *rows = PAP_NEW(&fit->arena, uint32_t, sample->n);
    *out = (pap_effect_scores){.rows = rows,
                               .values = pap_unit_column(fit),
                               .later = PAP_NEW(&fit->arena, uint32_t, sample->n),
                               .first_fold = UINT32_MAX};
    pap_status status = pap_effect_job_of(fit, &out->job, err);
    if (status == PAP_OK)
        status = find_values(fit, out, err);
    if (status != PAP_OK)
        return status;
    double squares = 0;
    for (const uint32_t *row = sample->rows; row < sample->rows + sample->n; row++)
        if (!isnan(out->values[*row])) {
            rows[out->count++] = *row;
            out->first_fold = fold[*row] < out->first_fold ? fold[*row] : out->first_fold;
            squares += out->values[*row] * out->values[*row];
        }
    if (!isfinite(squares) || !out->count)
        return pap_fail(err, PAP_EINPUT, PAP_TOO_LARGE);
    for (size_t i = 0; i < out->count; i++)
        if (fold[rows[i]] != out->first_fold)
            out->later[out->later_count++] = rows[i];
    if (out->later_count)
        pap_fit_keep_rows(fit, out->later, out->later_count);
    else
        fit->cause = "all its rows are in one fold, so none is left to judge the fit by";
    return PAP_OK;
}

pap_status pap_sequential_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                  const char *path, pap_error *err)
{
    (void)arena;
    if (!model->effect->model->covariates.count)
        return pap_fail(
            err, PAP_EINPUT,
            "%s has no covariates for the effect to vary with. List them in \"covariates\"", path);
    if (!plan->folds.file && !plan->folds.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s: a model of type %s compares units within folds, which folds.count "
                        "\"all\" does not allow. Give a number, such as 5",
                        path, model->type);
    return PAP_OK;
}

void pap_sequential_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise)
{
    (void)model;
    pap_promise_assume(promise, PAP_ASSUME_SEQUENTIAL_FOLDS);
    if (plan->design.type == PAP_OBSERVATIONAL)
        pap_promise_assume(promise, PAP_ASSUME_DOUBLY_ROBUST);
}
