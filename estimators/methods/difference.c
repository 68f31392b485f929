/* The difference in means, block by block, with Neyman's variance. */
#include <stdlib.h>

#include "estimators/regression/randomization.h"
#include "estimators/regression/strata.h"

static bool redrawn(const pap_regression *model, const void *context, const pap_view *view,
                    pap_kept_room *kept, double *factors)
{
    (void)context, (void)kept;
    pap_arena arena = {0};
    const pap_sample sample =
        pap_sample_take(&arena, model->layout, view, PAP_SAMPLE_SUBGROUP | PAP_SAMPLE_BOTH_ARMS);
    const pap_strata strata = pap_strata_build(&arena, model, view, &sample);
    pap_strata_factors(model, &strata, factors);
    pap_arena_free(&arena);
    return sample.count;
}

static pap_spread welch(const pap_regression *model, const pap_piece arms[2])
{
    double variance = 0, squares = 0;
    for (int arm = 0; arm < 2; arm++) {
        const pap_spread own = pap_sandwich(&arms[arm], 1, model->layout, PAP_HC2, NULL);
        variance += own.variance;
        squares += own.variance * own.variance / own.df;
    }
    return (pap_spread){variance, squares > 0 ? variance * variance / squares
                                              : (double)model->sample.count - 2};
}

/* The blocks that have a variance of their own. */
static pap_spread large_blocks(const pap_regression *model, const pap_strata *strata,
                               const pap_piece arms[2], pap_fit *fit)
{
    const pap_layout *layout = model->layout;
    size_t used = 0, large = 0;
    for (const pap_stratum *block = strata->blocks; block < strata->blocks + layout->blocks;
         block++) {
        used += block->share > 0;
        large += block->share > 0 && !pap_stratum_is_small(block);
    }
    if (large == 0)
        return (pap_spread){0, 0};
    if (used == 1 && !layout->clustered && !model->weights)
        return welch(model, arms);
    const pap_sandwich_kind kind = layout->clustered ? PAP_CR2 : PAP_HC2;
    pap_spread spread = pap_sandwich(arms, 2, layout, kind, model->pool);
    pap_regression_correct(model, arms, 2, kind, spread, fit);
    if (layout->clustered && pap_job_is_guarded(model->job) && !(fit->correction.df > 0))
        fit->correction = (pap_correction){spread.variance, spread.df, PAP_CAUSE_LEVERAGE};
    if (used == 1 && layout->clustered)
        return spread;
    bool *seen = pap_alloc(layout->clusters, sizeof *seen);
    spread.df = -2 * (double)large;
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        spread.df += !seen[layout->cluster[row]] &&
                     !pap_stratum_is_small(&strata->blocks[layout->block[row]]);
        seen[layout->cluster[row]] = true;
    }
    free(seen);
    return spread;
}

static bool subgroup_cuts_blocks(const pap_regression *model)
{
    const pap_view *view = model->job->view;
    const pap_layout *layout = model->layout;
    if (!view->inside || layout->blocks == 1)
        return false;
    unsigned char *sides = pap_alloc(layout->blocks, 1);
    bool cuts = false;
    for (size_t row = 0; row < layout->rows && !cuts; row++) {
        sides[layout->block[row]] |= view->inside[row] ? 2 : 1;
        cuts = sides[layout->block[row]] == 3;
    }
    free(sides);
    return cuts;
}

static void guard(pap_regression *model, pap_fit *fit)
{
    const pap_sample *sample = &model->sample;
    const bool all_rows = sample->count == model->layout->rows;
    double *taken = all_rows ? NULL : PAP_NEW(&model->arena, double, sample->count);
    for (size_t i = 0; taken && i < sample->count; i++)
        taken[i] = model->view.y[sample->rows[i]];
    pap_regression_guard(model, taken ? taken : model->view.y, fit);
}

static pap_status compare(pap_regression *model, pap_fit *fit, pap_error *err)
{
    (void)err;
    const pap_strata strata = pap_strata_build(&model->arena, model, &model->view, &model->sample);
    double *scores = model->job->wants_scores ? pap_regression_scores(model, NULL) : NULL;
    pap_piece arms[2];
    for (int arm = 0; arm < 2; arm++) {
        arms[arm] = pap_strata_piece(&model->arena, model, &strata, arm);
        arms[arm].residuals = pap_basis_take(&model->arena, &arms[arm].basis, model->view.y);
        pap_basis_absorb(&arms[arm].basis, arms[arm].residuals, NULL);
        if (scores)
            pap_piece_scores(&arms[arm], model->layout, scores);
    }
    const pap_spread large = large_blocks(model, &strata, arms, fit);
    const pap_spread small = pap_strata_small(model, &strata, scores);
    pap_correction_add(&fit->correction, small);
    fit->estimate = strata.estimate;
    pap_regression_report(
        model, (pap_spread){large.variance + small.variance, fmax(large.df + small.df, 1)}, scores,
        fit);
    if (subgroup_cuts_blocks(model))
        pap_promise_assume(&fit->promise, PAP_ASSUME_SUBGROUP_CUTS_BLOCKS);
    if (model->sample.dropped_blocks && model->job->frame->plan->design.type == PAP_BERNOULLI)
        pap_promise_assume(&fit->promise, PAP_ASSUME_BLOCKS_DROPPED);
    guard(model, fit);
    pap_randomization_test(model, redrawn, NULL);
    return PAP_OK;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, compare, fit, err);
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    if (pap_resolve_columns(plan, hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_resolve_inference(plan, hypothesis, path, err);
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    if (plan->design.cluster)
        pap_promise_assume(out, PAP_ASSUME_CLUSTER_RATIO);
    if (json_object_get(hypothesis->model->options, "weights"))
        pap_promise_assume(out, PAP_ASSUME_WEIGHTED_RATIO);
}

static const pap_option options[] = {PAP_WEIGHTS_OPTION, PAP_INFERENCE_OPTIONS, {0}};

const pap_method pap_method_difference = {
    .name = "difference",
    .help = "The difference in means, block by block, with no covariates",
    .options = options,
    .version = 2,
    .fragility = PAP_FRAGILE_IN_BLOCKED_CLUSTERS,
    .outputs = PAP_OUTPUTS(&pap_output_draws),
    .ignores_covariates = true,
    .resolve = resolve,
    .promise = promise,
    .estimate = estimate};
