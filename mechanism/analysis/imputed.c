#include "mechanism/analysis/imputed.h"

#include "estimators/finding.h"
#include "estimators/models/imputed/completion.h"
#include "estimators/models/imputed/pooled.h"
#include "mechanism/analysis/model_job.h"

typedef struct {
    const pap_analysis *analysis;
    const pap_model *model;
    pap_term_report *const *reports;
    size_t count;
    pap_completion completion;
    pap_digest key;
    pap_imputed_estimate *estimates; /* [report * imputations + imputation] */
    pap_arena *arenas;               /* of each imputation's estimates */
} imputing;

static pap_status fit_on(const imputing *work, const pap_frame *frame, pap_arena *arena,
                         pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_model_request request = {
        work->model, work->count == 1 ? work->reports[0]->hypothesis : NULL, frame};
    const pap_status status = pap_model_job_start(work->analysis, &request, arena, job, err);
    return status != PAP_OK ? status
                            : pap_blame_model(work->model, pap_model_fit_run(job, fit, err), err);
}

static pap_status fit_completed(void *context, size_t imputation, pap_error *err)
{
    const imputing *work = context;
    const pap_model *model = work->model;
    pap_arena arena = {0};
    pap_random random;
    pap_random_start(&random, &work->key, imputation);
    pap_model_job job;
    pap_model_fit fit = {0};
    pap_status status = fit_on(work, pap_completion_draw(&arena, &work->completion, &random),
                               &arena, &job, &fit, err);
    for (size_t r = 0; status == PAP_OK && r < work->count; r++) {
        const pap_hypothesis *hypothesis = work->reports[r]->hypothesis;
        status =
            pap_imputed_estimate_of(&work->arenas[imputation], &fit, hypothesis,
                                    &work->estimates[r * model->imputations + imputation], err);
        if (status != PAP_OK)
            status = pap_fail_in(err, status, "hypothesis \"%s\": ", hypothesis->id);
    }
    pap_model_fit_free(&fit);
    pap_arena_free(&arena);
    return status;
}

/* With no gaps there is nothing to pool, and the model keeps its own inference. */
static pap_status fit_as_given(const imputing *work, pap_error *err)
{
    pap_arena arena = {0};
    pap_model_job job;
    pap_model_fit fit = {0};
    pap_status status = fit_on(work, NULL, &arena, &job, &fit, err);
    for (size_t r = 0; status == PAP_OK && r < work->count; r++)
        status = pap_term_report_of(&fit, work->reports[r], err);
    pap_model_fit_free(&fit);
    pap_arena_free(&arena);
    return status;
}

static void pool(const imputing *work, size_t index)
{
    const size_t imputations = work->model->imputations;
    const pap_term_report *report = work->reports[index];
    if (work->completion.cause)
        pap_finding_withhold(report->finding, work->completion.cause);
    else
        pap_imputed_infer(work->estimates + index * imputations, imputations,
                          work->completion.missing, report->hypothesis, report->finding);
}

pap_status pap_report_imputed(const pap_analysis *analysis, pap_term_report *const *reports,
                              size_t count, pap_error *err)
{
    const pap_model *model = reports[0]->hypothesis->model;
    pap_arena arena = {0};
    imputing work = {analysis,
                     model,
                     reports,
                     count,
                     .key = pap_seed_key(&analysis->seed, "impute", model->seed_key),
                     .estimates = PAP_NEW(&arena, pap_imputed_estimate, count * model->imputations),
                     .arenas = PAP_NEW(&arena, pap_arena, model->imputations)};
    const pap_frame *frame = pap_frame_of(analysis->frame, model->table);
    pap_status status = pap_blame_model(
        model, pap_completion_prepare(&arena, frame, model, &work.completion, err), err);
    const bool complete = !work.completion.cause && !work.completion.missing;
    if (status == PAP_OK && complete)
        status = fit_as_given(&work, err);
    else if (status == PAP_OK && !work.completion.cause)
        status =
            pap_pool_try(analysis->services.pool, model->imputations, fit_completed, &work, err);
    for (size_t r = 0; status == PAP_OK && !complete && r < count; r++)
        pool(&work, r);
    for (size_t m = 0; m < model->imputations; m++)
        pap_arena_free(&work.arenas[m]);
    pap_arena_free(&arena);
    return status;
}
