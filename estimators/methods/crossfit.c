/* The cross-fit estimator, which is unbiased whatever the learner: docs/crossfit.md. */
#include <stdlib.h>

#include "estimators/crossfit/adjustment.h"
#include "estimators/crossfit/effect.h"
#include "estimators/inference.h"

/* Beyond, one class keeps the threads busy, and more at once would only take memory. */
enum { SHORT_ROWS = 50000 };

static const pap_option options[] = {
    {"learner", PAP_OPTION_LEARNER, "what predicts the outcome from the covariates",
     .fallback = "\"stack\""},
    {"known_p", PAP_OPTION_FLAG, "weight by design.p, not by the share that was treated",
     .fallback = "false"},
    {"shrink", PAP_OPTION_NUMBER, "a factor above 0, fixed in advance, on the estimate",
     .fallback = "1", .min = 0, .max = 1},
    PAP_GUARD_OPTION,
    {0}};

/* Hypotheses that differ only in their outcomes' values, and so share cells and summaries. */
typedef struct {
    const pap_prepared_learner *prepared;
    const pap_job *jobs[PAP_MAX_TARGETS];
    pap_fit *fits[PAP_MAX_TARGETS];
    size_t count;
    pap_fold_cells cells;
    double *phi[PAP_MAX_TARGETS];
} job_class;

static const json_t *learner_options(const pap_hypothesis *hypothesis)
{
    return json_object_get(hypothesis->model->options, "learner");
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    if (pap_json_double(hypothesis->model->options, "shrink") == 0)
        return pap_fail(err, PAP_EINPUT, "%s.shrink must be above 0, and at most 1", path);
    if (pap_json_flag(hypothesis->model->options, "known_p") &&
        pap_plan_require_share(plan, hypothesis, path, "known_p", err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_json_is(learner_options(hypothesis), "type", "analysts") &&
        pap_json_flag(learner_options(hypothesis), "by_arm"))
        return pap_fail(err, PAP_EINPUT,
                        "%s.learner: analysts choose their own method. Remove by_arm", path);
    return pap_learner_check_target(learner_options(hypothesis), false, path, err);
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    if (pap_json_double(hypothesis->model->options, "shrink") < 1)
        pap_promise_assume(out, PAP_ASSUME_SHRUNK);
    if (pap_json_flag(hypothesis->model->options, "known_p") && plan->design.type == PAP_COMPLETE)
        pap_promise_assume(out, PAP_ASSUME_KNOWN_P_COMPLETE);
    if (pap_json_is(learner_options(hypothesis), "type", "analysts"))
        pap_promise_assume(out, PAP_ASSUME_ANALYSTS_BLIND);
}

static const char *flaw(const pap_plan *plan, const pap_hypothesis *hypothesis, const pap_job *job)
{
    if (plan->design.type == PAP_OBSERVATIONAL)
        return "crossfit takes the treatment as randomised, so it does not adjust for confounding "
               "in an observational design. Use aipw, or dml for a numeric treatment";
    if (!pap_json_flag(hypothesis->model->options, "known_p"))
        return NULL;
    if (job && pap_job_belies_share(job))
        return "known_p weights by design.p, which is not the share of this treatment. Give its "
               "share in design.factors";
    const bool may_be_whole = plan->folds.by_block || (plan->folds.file && plan->design.block);
    if (plan->design.type == PAP_COMPLETE &&
        (job ? pap_folds_split_blocks(&job->frame->layout, job->folds) : !may_be_whole))
        return "known_p is biased where a fixed number is treated and the folds split a block, "
               "since one fold's draw tells of another's. Remove known_p, or keep blocks whole "
               "with folds.by \"block\"";
    return NULL;
}

static pap_status take_predictions(const pap_job *job, const pap_fold_cells *cells, double *phi,
                                   pap_error *err)
{
    const double *const *all = job->services->predictions;
    const double *given = all ? all[job->hypothesis - job->frame->plan->hypotheses] : NULL;
    if (cells->two_fold)
        return pap_fail(err, PAP_EINPUT,
                        "the learner analysts needs the scheme one_fold, but a fold holds too few "
                        "of a block's units. Use fewer folds, or folds.by \"block\"");
    for (size_t i = 0; i < cells->summed.count; i++) {
        const uint32_t row = cells->summed.rows[i];
        if (!given || isnan(given[row]))
            return pap_fail(err, PAP_EINPUT,
                            "no analyst has predicted the id \"%s\" of fold %u. Each fold needs "
                            "`pap predict` before `pap run`",
                            cells->layout->ids[row], cells->folds->of_row[row] + 1);
        phi[row] = given[row];
    }
    return PAP_OK;
}

/* False if the learner is to be fitted after all. */
static bool borrow(const job_class *class)
{
    const pap_sample *summed = &class->cells.summed;
    for (size_t t = 0; t < class->count; t++)
        if (!class->jobs[t]->lent_phi || class->prepared->learner->quick)
            return false;
    for (size_t t = 0; t < class->count; t++)
        for (size_t i = 0; i < summed->count; i++)
            class->phi[t][summed->rows[i]] = class->jobs[t]->lent_phi[summed->rows[i]];
    return true;
}

static pap_status adjust(const job_class *class, pap_error *err)
{
    if (borrow(class))
        return PAP_OK;
    if (!pap_json_is(learner_options(class->jobs[0]->hypothesis), "type", "analysts"))
        return pap_adjustment_fit(class->prepared, &class->cells, class->jobs, class->count,
                                  class->phi, err);
    return take_predictions(class->jobs[0], &class->cells, class->phi[0], err);
}

static pap_status blame(const pap_job *job, pap_status status, pap_error *err)
{
    return pap_fail_in(err, status, "hypothesis \"%s\": ", job->hypothesis->id);
}

static pap_status report(void *context, size_t index, pap_error *err)
{
    const job_class *class = context;
    const pap_job *job = class->jobs[index];
    const pap_sample *summed = &class->cells.summed;
    pap_fit *fit = class->fits[index];
    pap_effect_report(job, &class->cells, class->phi[index], fit);
    if (!isfinite(fit->estimate) || (isfinite(fit->df) && !isfinite(fit->se)))
        return blame(job, pap_fail(err, PAP_EINPUT, PAP_TOO_LARGE), err);
    if (!job->wants_phi)
        return PAP_OK;
    fit->phi = pap_alloc(job->frame->layout.rows, sizeof *fit->phi);
    for (size_t row = 0, at = 0; row < job->frame->layout.rows; row++) {
        const bool used = at < summed->count && summed->rows[at] == row;
        fit->phi[row] = used ? class->phi[index][row] : NAN;
        at += used;
    }
    return PAP_OK;
}

static pap_status estimate_class(void *context, size_t index, pap_error *err)
{
    job_class *class = (job_class *)context + index;
    const pap_job *first = class->jobs[0];
    pap_arena arena = {0};
    for (size_t t = 0; t < class->count; t++)
        class->phi[t] = PAP_NEW(&arena, double, first->frame->layout.rows);
    pap_status status = pap_cells_build(first, &arena, &class->cells, err);
    if (status == PAP_OK)
        status = adjust(class, err);
    status = status == PAP_OK
                 ? pap_pool_try(first->services->pool, class->count, report, class, err)
                 : blame(first, status, err);
    pap_arena_free(&arena);
    return status;
}

static bool belongs(const job_class *class, const pap_job *job)
{
    const pap_job *first = class->jobs[0];
    const json_t *learner = learner_options(job->hypothesis);
    /* A script's or an analyst's failure must name its own hypothesis. */
    if (class->count == PAP_MAX_TARGETS || pap_json_is(learner, "type", "analysts") ||
        pap_json_is(learner, "type", "external") ||
        !json_equal(learner_options(first->hypothesis), learner) ||
        pap_json_flag(first->hypothesis->model->options, "known_p") !=
            pap_json_flag(job->hypothesis->model->options, "known_p"))
        return false;
    return pap_views_share_rows(first->view, job->view, job->frame->layout.rows);
}

/* The prepared learner of an earlier class with these covariates and this learner, or else a new
 * one. */
static const pap_prepared_learner *learner_for(pap_arena *arena, const job_class *classes,
                                               size_t count, const pap_job *job)
{
    const pap_learner *learner = pap_learner_of(learner_options(job->hypothesis));
    for (const job_class *class = classes; class < classes + count; class ++)
        if (class->prepared->learner == learner &&
            class->prepared->covariates.features == job->view->features)
            return class->prepared;
    pap_prepared_learner *prepared = PAP_NEW(arena, pap_prepared_learner, 1);
    *prepared = pap_learner_prepare(arena, job, learner);
    return prepared;
}

static pap_status estimate_all(const pap_job *jobs, size_t count, pap_fit *fits, pap_error *err)
{
    pap_arena arena = {0};
    job_class *classes = PAP_NEW(&arena, job_class, count);
    size_t class_count = 0;
    for (size_t i = 0; i < count; i++) {
        job_class *class = classes;
        while (class < classes + class_count && !belongs(class, &jobs[i]))
            class ++;
        if (class == classes + class_count)
            class->prepared = learner_for(&arena, classes, class_count++, &jobs[i]);
        class->jobs[class->count] = &jobs[i];
        class->fits[class->count++] = &fits[i];
    }
    pap_pool *pool = jobs->frame->layout.rows < SHORT_ROWS ? jobs->services->pool : NULL;
    const pap_status status = pap_pool_try(pool, class_count, estimate_class, classes, err);
    pap_arena_free(&arena);
    return status;
}

const pap_method pap_method_crossfit = {
    .name = "crossfit",
    .help = "adjusts by predictions made without each unit's fold; unbiased for any learner",
    .options = options,
    .version = 2,
    .outputs = PAP_OUTPUTS(&pap_output_fit),
    .uses_folds = true,
    .gives_phi = true,
    .resolve = resolve,
    .promise = promise,
    .flaw = flaw,
    .estimate_all = estimate_all};
