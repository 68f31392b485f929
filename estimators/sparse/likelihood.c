#include "estimators/sparse/likelihood.h"

#include <string.h>

#include "estimators/sparse/post_lasso.h"
#include "estimators/sparse/reweighted.h"

enum { MOST_PASSES = 15, MOST_STEPS = 100 };

typedef struct {
    pap_reweighted outcome;
    pap_candidates candidates; /* for their terms; without weights */
    bool *selected;            /* for the outcome, or for the exposure */
    double *instrument;        /* z, for each row of the frame */
} double_selection;

/* Leaves the outcome's fit at its maximum on what it selects. */
static pap_status select_for_outcome(double_selection *job, pap_error *err)
{
    const size_t count = job->candidates.count;
    bool *chosen = PAP_NEW(&job->outcome.model->arena, bool, count);
    for (int pass = 0;; pass++) {
        const pap_controls controls = pap_candidates_controls(&job->candidates, job->selected);
        if (pap_reweighted_maximise(&job->outcome, &controls, NAN, err) != PAP_OK)
            return PAP_EINPUT;
        if (pass == MOST_PASSES || job->outcome.separated)
            return PAP_OK;
        if (pap_reweighted_select(&job->outcome, pass ? 1 : 0.5, chosen, err) != PAP_OK)
            return PAP_EINPUT;
        if (pass && memcmp(chosen, job->selected, count * sizeof *chosen) == 0)
            pass = MOST_PASSES - 1;
        memcpy(job->selected, chosen, count * sizeof *chosen);
    }
}

static void keep_instrument(double_selection *job, const pap_basis *basis, const double *residuals)
{
    for (size_t i = 0; i < basis->n; i++)
        job->instrument[pap_basis_row(basis, i)] = residuals[i] / pap_basis_root(basis, i);
}

static pap_status select_for_exposure(double_selection *job, pap_regression *weighted,
                                      pap_error *err)
{
    pap_candidates candidates;
    pap_post_lasso exposure;
    double *d;
    if (pap_candidates_take(weighted, NULL, &candidates, err) != PAP_OK ||
        pap_controls_exposure(weighted, &candidates.kept, &candidates.basis, &d, err) != PAP_OK ||
        pap_post_lasso_fit(&candidates, candidates.count, d, weighted->exposure_name, &exposure,
                           err) != PAP_OK)
        return PAP_EINPUT;
    if (exposure.perfect) {
        const pap_controls controls = pap_candidates_controls(&candidates, exposure.chosen);
        return pap_controls_blame(weighted, &controls, weighted->exposure, weighted->exposure_name,
                                  err);
    }
    for (size_t j = 0; j < candidates.count; j++)
        job->selected[j] = job->selected[j] || exposure.chosen[j];
    keep_instrument(job, &candidates.basis, exposure.residuals);
    return PAP_OK;
}

static pap_status select_both(pap_regression *model, double_selection *job, pap_error *err)
{
    if (pap_reweighted_start(model, &job->outcome, err) != PAP_OK ||
        pap_candidates_take(model, NULL, &job->candidates, err) != PAP_OK)
        return PAP_EINPUT;
    job->selected = PAP_NEW(&model->arena, bool, job->candidates.count);
    job->instrument = PAP_NEW(&model->arena, double, model->layout->rows);
    if (select_for_outcome(job, err) != PAP_OK)
        return PAP_EINPUT;
    if (job->outcome.separated)
        return PAP_OK;
    pap_regression weighted = pap_reweighted_model(&job->outcome);
    const pap_status status = select_for_exposure(job, &weighted, err);
    pap_arena_free(&weighted.arena);
    return status;
}

/* The sum of z w d, which is less the derivative of the sum of z (y - mu) in the slope. */
static double information(const double_selection *job)
{
    const pap_regression *model = job->outcome.model;
    double sum = 0;
    for (const uint32_t *row = model->sample.rows; row < model->sample.rows + model->sample.count;
         row++)
        sum += job->instrument[*row] * job->outcome.weights[*row] * model->exposure[*row];
    return sum;
}

/* The draws are of the residuals of a fit under the null. */
static pap_status guard(double_selection *job, pap_fit *fit, pap_error *err)
{
    pap_regression *model = job->outcome.model;
    if (!pap_job_is_redrawn(model->job))
        return PAP_OK;
    const pap_controls controls = pap_candidates_controls(&job->candidates, job->selected);
    if (pap_reweighted_maximise(&job->outcome, &controls, model->job->hypothesis->null, err) !=
        PAP_OK)
        return PAP_EINPUT;
    double *residuals = PAP_NEW(&model->arena, double, model->sample.count);
    for (size_t i = 0; i < model->sample.count; i++)
        residuals[i] = job->outcome.residuals[model->sample.rows[i]];
    pap_job_guard(model->job, NULL, model->sample.rows, model->sample.count, residuals, fit);
    return PAP_OK;
}

static pap_status withhold(pap_fit *fit)
{
    fit->cause = "the treatment and controls predict some outcomes perfectly, as when an arm has "
                 "no event, so the effect has no finite estimate";
    return PAP_OK;
}

static pap_status report(double_selection *job, pap_fit *fit, pap_error *err)
{
    pap_regression *model = job->outcome.model;
    const double scale = information(job), clusters = (double)job->candidates.clusters;
    double *influence = PAP_NEW(&model->arena, double, model->sample.count);
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        influence[i] = job->instrument[row] * job->outcome.residuals[row] / scale;
    }
    const double *scores = pap_regression_scores(model, influence);
    pap_spread spread = pap_sandwich_of_scores(model->layout, scores, job->candidates.clusters);
    spread.variance *= model->layout->clustered ? 1 : clusters / (clusters - 1);
    fit->estimate = job->outcome.slope;
    pap_regression_report(model, spread, scores, fit);
    json_object_set_new(
        fit->details, "selected",
        pap_candidates_names(&job->candidates, job->selected, 0, job->candidates.count));
    return guard(job, fit, err);
}

pap_status pap_likelihood_double_selection(pap_regression *model, pap_fit *fit, pap_error *err)
{
    double_selection job;
    if (select_both(model, &job, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_controls controls = pap_candidates_controls(&job.candidates, job.selected);
    if (!job.outcome.separated &&
        pap_reweighted_maximise(&job.outcome, &controls, NAN, err) != PAP_OK)
        return PAP_EINPUT;
    if (job.outcome.separated)
        return withhold(fit);
    pap_regression weighted = pap_reweighted_model(&job.outcome);
    const pap_basis basis = pap_controls_basis(&weighted, &controls);
    double *d;
    const pap_status status = pap_controls_exposure(&weighted, &controls, &basis, &d, err);
    if (status == PAP_OK)
        keep_instrument(&job, &basis, d);
    pap_arena_free(&weighted.arena);
    return status == PAP_OK ? report(&job, fit, err) : status;
}

pap_status pap_likelihood_partialling_out(pap_regression *model, pap_fit *fit, pap_error *err)
{
    double_selection job;
    if (select_both(model, &job, err) != PAP_OK)
        return PAP_EINPUT;
    const uint32_t *const first = model->sample.rows, *const end = first + model->sample.count;
    for (int step = 0; !job.outcome.separated && step < MOST_STEPS; step++) {
        double score = 0, squares = 0;
        for (const uint32_t *row = first; row < end; row++) {
            const double own = job.instrument[*row] * job.outcome.residuals[*row];
            score += own;
            squares += own * own;
        }
        if (score * score <= 1e-20 * squares)
            return report(&job, fit, err);
        const double change = score / information(&job);
        job.outcome.slope += change;
        for (const uint32_t *row = first; row < end; row++)
            job.outcome.predictor[*row] += change * model->exposure[*row];
        pap_reweighted_update(&job.outcome);
    }
    return withhold(fit);
}
