#include "estimators/learners/out_of_fold.h"

#include <stdlib.h>

#include "estimators/learners/trainer.h"

/* Targets that are learnt from the same rows. */
typedef struct {
    const pap_prepared_learner *prepared;
    const pap_trainer *trainer;
    const pap_target *targets;
    pap_fold_grouping by_fold;
} round_of_fits;

static pap_status fit_fold(void *context, size_t index, pap_error *err)
{
    const round_of_fits *round = context;
    const size_t folds = round->prepared->covariates.folds->count, target = index / folds;
    const uint32_t fold = (uint32_t)(index % folds);
    const size_t *range = round->by_fold.starts + fold, count = range[1] - range[0];
    const pap_query query = {count, round->by_fold.rows + range[0],
                             .out = pap_alloc(count, sizeof(double))};
    pap_status status =
        count ? pap_trainer_predict(round->trainer, target, (uint32_t[]){fold, fold}, &query, err)
              : PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < count; i++) {
        round->targets[target].out[query.rows[i]] = query.out[i];
        if (!isfinite(query.out[i]))
            status = pap_fail(err, PAP_EINPUT, PAP_TOO_LARGE);
    }
    free(query.out);
    pap_learner_count_fit(round->prepared);
    return status;
}

static pap_status fit_together(round_of_fits *round, pap_training_set set, pap_error *err)
{
    const pap_job *job = round->prepared->job;
    const bool *train = round->targets[0].train;
    pap_training_target responses[PAP_MAX_TARGETS];
    for (size_t t = 0; t < set.response_count; t++)
        responses[t] =
            (pap_training_target){job->hypothesis->model->seed_key, round->targets[t].name,
                                  round->targets[t].values, round->targets[t].probability};
    uint32_t *rows = pap_alloc(set.count, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++)
        if (!train || train[set.rows[i]])
            rows[count++] = set.rows[i];
    set.rows = rows;
    set.count = count;
    set.responses = responses;
    pap_trainer *trainer = pap_trainer_new(round->prepared, &set);
    round->trainer = trainer;
    const pap_status status = pap_pool_try(
        job->services->pool, set.response_count * job->folds->count, fit_fold, round, err);
    pap_trainer_free(trainer);
    free(rows);
    return status;
}

pap_status pap_out_of_fold(const pap_job *job, const json_t *learner, const uint32_t *rows,
                           size_t count, const pap_target *targets, size_t target_count,
                           pap_error *err)
{
    pap_arena arena = {0};
    const pap_prepared_learner prepared = pap_learner_prepare(&arena, job, pap_learner_of(learner));
    round_of_fits round = {
        &prepared,
        .by_fold = pap_group_rows(&arena, rows, count, job->folds->of_row, job->folds->count)};
    pap_status status = pap_learner_expect_fits(&prepared, job->folds->count, target_count, err);
    for (size_t first = 0, end = 0; status == PAP_OK && first < target_count; first = end) {
        while (end < target_count && end - first < PAP_MAX_TARGETS &&
               targets[end].train == targets[first].train)
            end++;
        round.targets = targets + first;
        status = fit_together(
            &round,
            (pap_training_set){learner, rows, count, job->view->d, .response_count = end - first},
            err);
    }
    pap_arena_free(&arena);
    return status;
}

pap_status pap_out_of_fold_check(const json_t *learner, bool probability, const char *path,
                                 pap_error *err)
{
    if (pap_json_is(learner, "type", "analysts") || pap_json_flag(learner, "by_arm"))
        return pap_fail(err, PAP_EINPUT, "%s: %s serves only the method crossfit. Remove it", path,
                        pap_json_flag(learner, "by_arm") ? "by_arm" : "the learner analysts");
    return pap_learner_check_target(learner, probability, path, err);
}
