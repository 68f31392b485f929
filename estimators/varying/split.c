#include "estimators/varying/split.h"

#include <stdlib.h>

#include "estimators/crossfit/adjustment.h"
#include "estimators/crossfit/effect.h"
#include "estimators/design/order.h"

/* For each row, whether it is among the first of its block by key; or, where folds keep blocks
 * whole, whether its block is among the first. */
static const double *draw_pickers(pap_model_fit *fit, double share)
{
    const pap_frame *frame = fit->sample->frame;
    const pap_layout *layout = &frame->layout;
    const bool whole = pap_folds_keep_blocks(frame->plan, layout);
    const pap_labelling labelling = {&fit->job->fold_seed, "pick",
                                     whole ? layout->block_labels : layout->cluster_labels,
                                     whole ? layout->blocks : layout->clusters};
    const uint32_t *group =
        whole ? PAP_NEW(&fit->arena, uint32_t, layout->blocks) : layout->cluster_block;
    uint32_t *order = pap_draw_order(&labelling, group, layout->blocks, fit->job->services->pool);
    bool *first_ones = PAP_NEW(&fit->arena, bool, labelling.count);
    for (size_t first = 0, end = 0; first < labelling.count; first = end) {
        while (end < labelling.count && group[order[end]] == group[order[first]])
            end++;
        for (size_t j = 0; j < (size_t)floor(share * (double)(end - first) + 0.5); j++)
            first_ones[order[first + j]] = true;
    }
    free(order);
    double *picks = pap_unit_column(fit);
    for (size_t row = 0; row < layout->rows; row++)
        picks[row] = first_ones[whole ? layout->block[row] : layout->cluster[row]];
    return picks;
}

static void take_part(pap_model_fit *fit, const pap_job *whole, const double *picks, double side,
                      pap_sample_part *part)
{
    const pap_frame *frame = whole->frame;
    double *y = pap_unit_column(fit);
    bool *inside = PAP_NEW(&fit->arena, bool, frame->layout.rows);
    for (size_t row = 0; row < frame->layout.rows; row++) {
        inside[row] = picks[row] == side;
        y[row] = inside[row] ? whole->view->y[row] : NAN;
    }
    pap_view *view = PAP_NEW(&fit->arena, pap_view, 1);
    *view = *whole->view;
    view->y = y;
    part->job = *whole;
    part->job.view = view;
    part->job.folds = pap_folds_of_part(frame->plan, &frame->layout, &fit->job->fold_seed,
                                        whole->folds, inside, &fit->arena);
    part->learner =
        pap_learner_prepare(&fit->arena, &part->job,
                            pap_learner_of(json_object_get(fit->job->model->options, "learner")));
}

pap_status pap_sample_split_of(pap_model_fit *fit, double share, pap_sample_split *out,
                               pap_error *err)
{
    pap_job whole;
    if (pap_effect_job_of(fit, &whole, err) != PAP_OK)
        return PAP_EINPUT;
    out->picks = draw_pickers(fit, share);
    take_part(fit, &whole, out->picks, 1, &out->pickers);
    take_part(fit, &whole, out->picks, 0, &out->rest);
    return PAP_OK;
}

static bool has_rows(pap_arena *arena, const pap_job *job)
{
    const pap_sample kept =
        pap_sample_take(arena, &job->frame->layout, job->view, PAP_SAMPLE_BOTH_ARMS);
    for (size_t i = 0; i < kept.count; i++)
        if (job->view->inside[kept.rows[i]])
            return true;
    return false;
}

pap_status pap_subgroup_effect_in(pap_arena *arena, const pap_sample_part *part, const bool *inside,
                                  pap_subgroup_effect *out, pap_error *err)
{
    pap_view view = *part->job.view;
    view.inside = inside;
    pap_job job = part->job;
    job.view = &view;
    *out = (pap_subgroup_effect){.estimate = NAN, .variance = NAN, .df = NAN};
    if (!has_rows(arena, &job))
        return PAP_OK;
    pap_fold_cells cells;
    double *phi = PAP_NEW(arena, double, job.frame->layout.rows);
    pap_status status = pap_cells_build(&job, arena, &cells, err);
    if (status == PAP_OK)
        status =
            pap_adjustment_fit(&part->learner, &cells, (const pap_job *[]){&job}, 1, &phi, err);
    if (status != PAP_OK)
        return status;
    pap_fit fit = {.se = NAN, .df = INFINITY, .details = json_object()};
    pap_effect_report(&job, &cells, phi, &fit);
    pap_guard_free(fit.guard); /* the term's own null decides its guard */
    json_decref(fit.details);
    double *residuals = PAP_NEW(arena, double, cells.summed.count);
    for (size_t i = 0; i < cells.summed.count; i++)
        residuals[i] = view.y[cells.summed.rows[i]] - phi[cells.summed.rows[i]];
    *out = (pap_subgroup_effect){
        fit.estimate,       fit.se * fit.se,          fit.df, cells.summed.rows, residuals,
        cells.summed.count, cells.kept.dropped_blocks};
    return isfinite(fit.estimate) ? PAP_OK : pap_fail(err, PAP_EINPUT, PAP_TOO_LARGE);
}
