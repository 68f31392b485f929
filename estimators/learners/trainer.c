#include "estimators/learners/trainer.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { SMALL_BLOCK = 8, TINY_BATCH = 8, MERGED_BATCHES = 5, MOST_SLOW_FITS = 10000 };

struct pap_trainer {
    const pap_prepared_learner *prepared;
    pap_training_set set;
    pap_batch *batches; /* those that have rows */
    pap_arena *arenas;  /* one for each of them */
    size_t batch_count;
    pap_arena arena;
};

pap_fold_grouping pap_group_rows(pap_arena *arena, const uint32_t *rows, size_t count,
                                 const uint32_t *group_of_row, size_t groups)
{
    const pap_fold_grouping out = {PAP_NEW(arena, uint32_t, count),
                                   PAP_NEW(arena, size_t, groups + 2)};
    for (size_t i = 0; i < count; i++)
        out.starts[group_of_row[rows[i]] + 2]++;
    for (size_t g = 0; g < groups; g++)
        out.starts[g + 2] += out.starts[g + 1];
    for (size_t i = 0; i < count; i++)
        out.rows[out.starts[group_of_row[rows[i]] + 1]++] = rows[i];
    return out;
}

/* Whether each block's rows all have one value of `group`. */
static bool *undivided_blocks(pap_arena *arena, const pap_layout *layout, const uint32_t *group)
{
    bool *whole = PAP_NEW(arena, bool, layout->blocks);
    uint32_t *first = pap_alloc(layout->blocks, sizeof *first);
    for (size_t row = 0; row < layout->rows; row++) {
        const uint32_t block = layout->block[row];
        whole[block] = !first[block] || (whole[block] && first[block] == group[row] + 1);
        first[block] = first[block] ? first[block] : group[row] + 1;
    }
    free(first);
    return whole;
}

/* Deals each fold's clusters to its batches in turn; a small block in one fold stays together. */
static const uint32_t *split_folds(pap_arena *arena, const pap_layout *layout,
                                   const pap_folds *folds, uint32_t each)
{
    pap_arena scratch = {0};
    const bool *in_one_fold = undivided_blocks(&scratch, layout, folds->of_row);
    uint32_t *sizes = PAP_NEW(&scratch, uint32_t, layout->blocks);
    uint32_t *dealt = PAP_NEW(&scratch, uint32_t, folds->count);
    uint32_t *of_block = PAP_NEW(&scratch, uint32_t, layout->blocks);
    uint32_t *of_cluster = PAP_NEW(&scratch, uint32_t, layout->clusters);
    uint32_t *batch = PAP_NEW(arena, uint32_t, layout->rows);
    for (size_t cluster = 0; cluster < layout->clusters; cluster++)
        sizes[layout->cluster_block[cluster]]++;
    for (size_t row = 0; row < layout->rows; row++) {
        const uint32_t block = layout->block[row], fold = folds->of_row[row];
        uint32_t *turn = in_one_fold[block] && sizes[block] <= SMALL_BLOCK
                             ? &of_block[block]
                             : &of_cluster[layout->cluster[row]];
        if (!*turn)
            *turn = ++dealt[fold];
        batch[row] = fold * each + *turn % each;
    }
    pap_arena_free(&scratch);
    return batch;
}

pap_prepared_learner pap_learner_prepare(pap_arena *arena, const pap_job *job,
                                         const pap_learner *learner)
{
    /* Every fit then has at least three batches to cross-validate with. */
    const size_t folds = job->folds->count;
    return pap_learner_prepare_in_batches(arena, job, learner, folds < 5 ? 6 - (uint32_t)folds : 1);
}

pap_prepared_learner pap_learner_prepare_in_batches(pap_arena *arena, const pap_job *job,
                                                    const pap_learner *learner, uint32_t each)
{
    const pap_layout *layout = &job->frame->layout;
    const pap_folds *folds = job->folds;
    const uint32_t *batch = each > 1 ? split_folds(arena, layout, folds, each) : folds->of_row;
    pap_prepared_learner prepared = {job, learner,
                                     .covariates = {.features = job->view->features,
                                                    .layout = layout,
                                                    .folds = folds,
                                                    .batch = batch,
                                                    .batch_count = folds->count * each,
                                                    .whole = undivided_blocks(arena, layout, batch),
                                                    .pool = job->services->pool}};
    if (learner->prepare)
        prepared.state = learner->prepare(&prepared.covariates, arena);
    return prepared;
}

pap_status pap_learner_expect_fits(const pap_prepared_learner *prepared, size_t fits,
                                   size_t responses, pap_error *err)
{
    if (!prepared->learner->quick && fits > MOST_SLOW_FITS)
        return pap_fail(err, PAP_EINPUT,
                        "these folds need %zu fits of the learner %s, and the limit is %d. Give "
                        "folds.count a number, such as 10, or use the learner ols",
                        fits, prepared->learner->name, MOST_SLOW_FITS);
    if (prepared->job->services->progress)
        prepared->job->services->progress(fits * responses, 0);
    return PAP_OK;
}

void pap_learner_count_fit(const pap_prepared_learner *prepared)
{
    if (prepared->job->services->progress)
        prepared->job->services->progress(0, 1);
}

static double *gather(pap_arena *arena, const pap_batch *batch, const double *values)
{
    double *out = PAP_NEW(arena, double, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        out[i] = values[batch->rows[i]];
    return out;
}

/* Adding up a summary for each of a few rows costs more than to summarise them in each fit. */
static bool summarises_in_fits(const pap_prepared_learner *prepared)
{
    const pap_covariates *covariates = &prepared->covariates;
    return prepared->learner->summarise && covariates->batch_count > PAP_MAX_FOLDS &&
           covariates->layout->rows < TINY_BATCH * covariates->batch_count;
}

static void fill_batch(void *context, size_t index)
{
    const pap_trainer *trainer = context;
    const pap_training_set *set = &trainer->set;
    const pap_prepared_learner *prepared = trainer->prepared;
    pap_batch *batch = &trainer->batches[index];
    pap_arena *arena = &trainer->arenas[index];

    batch->treated = gather(arena, batch, set->treated);
    double *weight = PAP_NEW(arena, double, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        const uint32_t block = prepared->covariates.layout->block[batch->rows[i]];
        const double root = set->share ? pap_arm_weight(batch->treated[i], set->share[block]) : 1;
        weight[i] = root * root;
    }
    batch->weight = weight;
    const double **targets = PAP_NEW(arena, const double *, set->response_count);
    for (size_t t = 0; t < set->response_count; t++)
        targets[t] = gather(arena, batch, set->responses[t].values);
    batch->targets = targets;
    batch->target_count = set->response_count;
    if (prepared->learner->summarise && !summarises_in_fits(prepared))
        batch->summary =
            prepared->learner->summarise(&prepared->covariates, prepared->state, batch, arena);
}

pap_trainer *pap_trainer_new(const pap_prepared_learner *prepared, const pap_training_set *set)
{
    const pap_covariates *covariates = &prepared->covariates;
    pap_trainer *trainer = pap_alloc(1, sizeof *trainer);
    pap_arena *arena = &trainer->arena;
    trainer->prepared = prepared;
    trainer->set = *set;
    trainer->batches = PAP_NEW(arena, pap_batch, covariates->batch_count);
    trainer->arenas = PAP_NEW(arena, pap_arena, covariates->batch_count);
    const pap_fold_grouping groups =
        pap_group_rows(arena, set->rows, set->count, covariates->batch, covariates->batch_count);
    for (size_t g = 0; g < covariates->batch_count; g++)
        if (groups.starts[g + 1] > groups.starts[g])
            trainer->batches[trainer->batch_count++] =
                (pap_batch){.count = groups.starts[g + 1] - groups.starts[g],
                            .rows = groups.rows + groups.starts[g]};
    pap_pool_run(covariates->pool, trainer->batch_count, fill_batch, trainer);
    return trainer;
}

void pap_trainer_free(pap_trainer *trainer)
{
    if (!trainer)
        return;
    for (size_t i = 0; i < trainer->batch_count; i++)
        pap_arena_free(&trainer->arenas[i]);
    pap_arena_free(&trainer->arena);
    free(trainer);
}

static const double *block_means(pap_arena *arena, const pap_training *training)
{
    const pap_layout *layout = training->covariates->layout;
    double *means = PAP_NEW(arena, double, layout->blocks);
    double *weights = pap_alloc(layout->blocks, sizeof *weights);
    double sum = 0, weight = 0;
    for (const pap_batch *b = training->batches; b < training->batches + training->batch_count; b++)
        for (size_t i = 0; i < b->count; i++) {
            means[layout->block[b->rows[i]]] += b->weight[i] * b->targets[training->target][i];
            weights[layout->block[b->rows[i]]] += b->weight[i];
        }
    for (size_t block = 0; block < layout->blocks; block++) {
        sum += means[block];
        weight += weights[block];
    }
    for (size_t block = 0; block < layout->blocks; block++)
        means[block] = weights[block] > 0 ? means[block] / weights[block] : sum / weight;
    free(weights);
    return means;
}

/* One batch, with its summary, of every MERGED_BATCHES-th batch of the fit from `first`. */
static pap_batch merge_batches(pap_arena *arena, const pap_prepared_learner *prepared,
                               const pap_training *training, size_t first)
{
    size_t count = 0;
    for (size_t b = first; b < training->batch_count; b += MERGED_BATCHES)
        count += training->batches[b].count;
    uint32_t *rows = PAP_NEW(arena, uint32_t, count);
    double *weight = PAP_NEW(arena, double, 3 * count), *treated = weight + count,
           *y = treated + count;
    for (size_t b = first, at = 0; b < training->batch_count; b += MERGED_BATCHES) {
        const pap_batch *batch = &training->batches[b];
        for (size_t i = 0; i < batch->count; i++, at++) {
            rows[at] = batch->rows[i];
            weight[at] = batch->weight[i];
            treated[at] = batch->treated[i];
            y[at] = batch->targets[training->target][i];
        }
    }
    const double **targets = PAP_NEW(arena, const double *, 1);
    targets[0] = y;
    pap_batch merged = {count, rows, weight, treated, targets, 1, NULL};
    merged.summary =
        prepared->learner->summarise(&prepared->covariates, prepared->state, &merged, arena);
    return merged;
}

static void merge_all(pap_arena *arena, const pap_prepared_learner *prepared,
                      pap_training *training)
{
    pap_batch *merged = PAP_NEW(arena, pap_batch, MERGED_BATCHES);
    size_t count = 0;
    for (; count < MERGED_BATCHES && count < training->batch_count; count++)
        merged[count] = merge_batches(arena, prepared, training, count);
    training->batches = merged;
    training->batch_count = count;
    training->target = 0;
}

/* Lays the batches end to end. */
static void join_batches(pap_arena *arena, pap_training *training)
{
    const uint32_t *block = training->covariates->layout->block;
    uint32_t *rows = PAP_NEW(arena, uint32_t, training->count);
    double *y = PAP_NEW(arena, double, training->count);
    double *outcome = training->probability ? PAP_NEW(arena, double, training->count) : NULL;
    double *weight = PAP_NEW(arena, double, training->count);
    size_t at = 0;
    for (const pap_batch *b = training->batches; b < training->batches + training->batch_count; b++)
        for (size_t i = 0; i < b->count; i++, at++) {
            rows[at] = b->rows[i];
            if (outcome)
                outcome[at] = b->targets[training->target][i];
            y[at] = b->targets[training->target][i] - training->means[block[b->rows[i]]];
            weight[at] = b->weight[i];
        }
    training->rows = rows;
    training->y = y;
    training->outcome = outcome;
    training->weight = weight;
}

pap_status pap_trainer_predict(const pap_trainer *trainer, size_t response,
                               const uint32_t without[2], const pap_query *query, pap_error *err)
{
    const pap_prepared_learner *prepared = trainer->prepared;
    const pap_training_target *target = &trainer->set.responses[response];
    pap_arena arena = {0};
    pap_batch *batches = PAP_NEW(&arena, pap_batch, trainer->batch_count);
    pap_training training = {.covariates = &prepared->covariates,
                             .prepared = prepared->state,
                             .options = trainer->set.options,
                             .unevenness = trainer->set.unevenness,
                             .probability = target->probability,
                             .rough = prepared->job->services->rough,
                             .averaged = trainer->set.averaged,
                             .batches = batches,
                             .target = response,
                             .plan = prepared->job->frame->plan,
                             .run_script = prepared->job->services->run_script};
    for (const pap_batch *b = trainer->batches; b < trainer->batches + trainer->batch_count; b++) {
        const uint32_t fold = prepared->covariates.folds->of_row[b->rows[0]];
        if (without[1] == PAP_LATER_FOLDS ? fold < without[0]
                                          : fold != without[0] && fold != without[1]) {
            batches[training.batch_count++] = *b;
            training.count += b->count;
        }
    }
    memset(query->out, 0, query->count * sizeof *query->out);
    pap_status status = PAP_OK;
    if (training.count && prepared->learner->predict) {
        training.key = pap_seed_key(&prepared->job->seed, "learner",
                                    pap_arena_printf(&arena, "%u %u %s %s", without[0], without[1],
                                                     target->name, target->hypothesis));
        if (summarises_in_fits(prepared))
            merge_all(&arena, prepared, &training);
        training.means = block_means(&arena, &training);
        if (!prepared->learner->by_batch)
            join_batches(&arena, &training);
        status = prepared->learner->predict(&training, query, err);
        for (size_t i = 0; i < query->count; i++)
            query->out[i] += training.means[prepared->covariates.layout->block[query->rows[i]]];
    }
    pap_arena_free(&arena);
    return status;
}
