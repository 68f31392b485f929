#include "estimators/varying/predictions.h"

#include "estimators/learners/trainer.h"

/* A fit to the first fold alone must still be able to cross-validate. */
enum { BATCHES_A_FOLD = 4 };

typedef struct {
    const pap_effect_scores *scores;
    pap_prepared_learner prepared;
    pap_trainer *trainer;
    pap_fold_grouping by_fold;
    bool sequential;
    double *out;
} effect_learning;

static pap_status predict_fold(void *context, size_t index, pap_error *err)
{
    const effect_learning *learning = context;
    const uint32_t fold = (uint32_t)(learning->prepared.covariates.folds->count - 1 - index);
    const size_t *range = learning->by_fold.starts + fold;
    pap_arena arena = {0};
    const pap_query query = {range[1] - range[0], learning->by_fold.rows + range[0],
                             .out = PAP_NEW(&arena, double, range[1] - range[0])};
    pap_status status = PAP_OK;
    if (query.count && (!learning->sequential || fold > learning->scores->first_fold)) {
        status = pap_trainer_predict(
            learning->trainer, 0, (uint32_t[]){fold, learning->sequential ? PAP_LATER_FOLDS : fold},
            &query, err);
        for (size_t i = 0; i < query.count; i++)
            learning->out[query.rows[i]] = query.out[i];
    }
    pap_learner_count_fit(&learning->prepared);
    pap_arena_free(&arena);
    return status;
}

static pap_status predict_folds(effect_learning *learning, bool sequential, double *out,
                                pap_error *err)
{
    const pap_covariates *covariates = &learning->prepared.covariates;
    learning->sequential = sequential;
    learning->out = out;
    if (pap_learner_expect_fits(&learning->prepared, covariates->folds->count, 1, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_pool_try(covariates->pool, covariates->folds->count, predict_fold, learning, err);
}

static pap_status predict_out_of_bag(pap_arena *arena, const effect_learning *learning, double *out,
                                     pap_error *err)
{
    const pap_effect_scores *scores = learning->scores;
    const pap_covariates *covariates = &learning->prepared.covariates;
    const pap_query query = {.out = PAP_NEW(arena, double, 1),
                             .held_out = PAP_NEW(arena, double, scores->count),
                             .seen = PAP_NEW(arena, bool, scores->count)};
    const pap_status status = pap_trainer_predict(
        learning->trainer, 0, (uint32_t[]){PAP_LATER_FOLDS, PAP_LATER_FOLDS}, &query, err);
    const uint32_t *trained = pap_group_rows(arena, scores->rows, scores->count, covariates->batch,
                                             covariates->batch_count)
                                  .rows;
    double mean = 0;
    for (size_t i = 0; i < scores->count; i++)
        mean += scores->values[scores->rows[i]] / (double)scores->count;
    for (size_t i = 0; i < scores->count; i++)
        out[trained[i]] = mean + query.held_out[i];
    return status;
}

static const pap_frame *without_blocks(pap_arena *arena, const pap_frame *frame)
{
    pap_frame *plain = PAP_NEW(arena, pap_frame, 1);
    *plain = *frame;
    plain->layout.blocks = 1;
    plain->layout.block = plain->layout.cluster_block =
        PAP_NEW(arena, uint32_t, frame->layout.rows);
    return plain;
}

pap_status pap_effects_predict(pap_model_fit *fit, const pap_effect_scores *scores,
                               const json_t *learner, pap_effect_predictions *out, pap_error *err)
{
    pap_arena arena = {0};
    pap_job job = scores->job;
    job.frame = without_blocks(&arena, job.frame);
    effect_learning learning = {
        scores,
        pap_learner_prepare_in_batches(&arena, &job, pap_learner_of(learner), BATCHES_A_FOLD),
        .by_fold = pap_group_rows(&arena, scores->rows, scores->count, job.folds->of_row,
                                  job.folds->count)};
    const pap_training_target target = {job.hypothesis->model->seed_key, "effect", scores->values,
                                        false};
    learning.trainer = pap_trainer_new(
        &learning.prepared, &(pap_training_set){learner, scores->rows, scores->count, job.view->d,
                                                .responses = &target, .response_count = 1});
    *out = (pap_effect_predictions){pap_unit_column(fit),
                                    fit->job->wants_units ? pap_unit_column(fit) : NULL};
    pap_status status = predict_folds(&learning, true, out->sequential, err);
    if (status == PAP_OK && out->best)
        status =
            pap_json_is(learner, "type", "causal_forest") || pap_json_is(learner, "type", "forest")
                ? predict_out_of_bag(&arena, &learning, out->best, err)
                : predict_folds(&learning, false, out->best, err);
    pap_trainer_free(learning.trainer);
    pap_arena_free(&arena);
    return status;
}
