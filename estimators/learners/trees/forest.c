#include "estimators/learners/trees/forest.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "estimators/learners/trees/grow.h"
#include "estimators/learners/trees/levels.h"

enum {
    UNIT = 32,
    ROWS_A_WORKER = 50000 /* rows times trees that repay another thread */
};

static const double SMOOTHING_ROWS[PAP_SMOOTHINGS] = {0, 16, 80, 400};
static const double STEEPEST = 1.5;

typedef struct {
    const pap_tree_task *task;
    pap_tree_data data;
    pap_grower grower;
    pap_mass *masses;
    double *effects;  /* by row: what the wide categories add, without the row's own part */
    pap_votes *votes; /* by row */
    uint32_t *voters; /* for each training row, the trees that left it out */
    uint32_t percent; /* of the clusters, in each tree's bag */
    bool honest;
    size_t trees;         /* in this planting */
    uint64_t stream;      /* of this planting */
    double vote_value;    /* in units of z */
    atomic_size_t next;   /* the next tree to grow */
    pthread_mutex_t lock; /* guards votes and voters */
} forest;

/* Puts first those of the bag's rows on which an honest tree splits, and counts them. */
static size_t halve_bag(const pap_tree_task *task, uint64_t stream, uint32_t *rows, size_t count)
{
    size_t splitting = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];
        rows[i] = rows[splitting];
        rows[splitting] = row;
        splitting += pap_tree_hash(stream, task->cluster[row]) & 1;
    }
    return splitting;
}

/* Grows trees until none is left. Votes are whole numbers, so it does not matter who grew which. */
static void grow_trees(void *context, size_t worker)
{
    (void)worker;
    forest *all = context;
    const pap_tree_task *task = all->task;
    if (all->next >= all->trees)
        return;
    const size_t length = task->count + task->target_count + 1;
    pap_arena arena = {0};
    pap_grower grower = all->grower;
    grower.order = PAP_NEW(&arena, uint32_t, task->bins->columns);
    grower.trials = PAP_NEW(&arena, pap_trial, grower.tried + 1);
    grower.votes = PAP_NEW(&arena, pap_votes, task->bins->rows);
    uint32_t *rows = PAP_NEW(&arena, uint32_t, 2 * length), *spare = rows + length;
    uint32_t *voters = PAP_NEW(&arena, uint32_t, task->count);
    for (size_t tree = all->next++; tree < all->trees; tree = all->next++) {
        const uint64_t stream = pap_tree_hash(all->stream, 2 * tree);
        size_t in = 0;
        for (size_t i = 0; i < task->count; i++) {
            const bool out = pap_tree_part(task, stream, i, 100) >= all->percent;
            rows[in] = rows[task->count - 1 - i + in] = task->rows[i];
            in += !out;
            voters[i] += out;
        }
        for (size_t i = 0; i < task->target_count; i++)
            rows[task->count + i] = task->targets[i];
        const size_t splitting = all->honest ? halve_bag(task, stream, rows, in) : in;
        if (all->honest && splitting == in)
            continue;
        PAP_KERNEL_CHOOSE(pap_grow)
        (&grower, (pap_row_span){rows, spare, splitting},
         (pap_row_span){rows + splitting, spare + splitting, in - splitting},
         (pap_row_span){rows + in, spare + in, length - 1 - in},
         pap_tree_hash(all->stream, 2 * tree + 1));
    }
    pthread_mutex_lock(&all->lock);
    for (size_t row = 0; row < task->bins->rows; row++)
        all->votes[row] += grower.votes[row];
    for (size_t i = 0; i < task->count; i++)
        all->voters[i] += voters[i];
    pthread_mutex_unlock(&all->lock);
    pap_arena_free(&arena);
}

/* Puts what the effects leave of z in fixed point, as finely as 32-bit sums and votes allow. */
static void set_masses(forest *all)
{
    const pap_tree_task *task = all->task;
    double size = 1, largest = 1;
    for (size_t i = 0; i < task->count; i++) {
        const double value = fabs(all->data.z[i] - all->effects[task->rows[i]]);
        size += all->data.w[i] * value;
        largest = value > largest ? value : largest;
    }
    const double scale = 0x1p30 / size;
    for (size_t i = 0; i < task->count; i++) {
        const double sum = all->data.w[i] * (all->data.z[i] - all->effects[task->rows[i]]) * scale;
        all->masses[task->rows[i]] = (pap_mass){(int32_t)sum, (int32_t)all->data.w[i]};
    }
    all->vote_value = largest * (double)all->trees / 0x1p29;
    all->grower.vote_scale = (float)(1 / (scale * all->vote_value));
}

static void plant(forest *all, size_t trees)
{
    const pap_tree_task *task = all->task;
    all->trees = trees;
    all->next = 0;
    all->stream = pap_tree_hash(all->stream, UINT32_MAX);
    memset(all->votes, 0, task->bins->rows * sizeof *all->votes);
    memset(all->voters, 0, task->count * sizeof *all->voters);
    set_masses(all);
    const size_t useful = 1 + task->count * trees / ROWS_A_WORKER;
    const size_t threads = pap_pool_threads(task->pool);
    pap_pool_run(task->pool, useful < threads ? useful : threads, grow_trees, all);
}

static double out_of_bag(const forest *all, size_t i, size_t smoothing)
{
    const uint32_t voters = all->voters[i];
    return voters ? all->votes[all->task->rows[i]][smoothing] * all->vote_value / voters : 0;
}

/* Predicts with the smoothing, and the multiple of the trees' mean, that do best out of bag.
 * Averaging flattens a strong signal, so the multiple may pass 1, though not for a probability. */
static void predict(const forest *all, double *held_out)
{
    const pap_tree_task *task = all->task;
    size_t chosen = 0;
    double best = 0, multiple = 0;
    for (size_t k = 0; k < PAP_SMOOTHINGS; k++) {
        double product = 0, square = 0;
        for (size_t i = 0; i < task->count; i++) {
            const double value = out_of_bag(all, i, k);
            product += all->data.w[i] * value * (all->data.z[i] - all->effects[task->rows[i]]);
            square += all->data.w[i] * value * value;
        }
        const double slope =
            product > 0 ? fmin(product / square, task->probability ? 1 : STEEPEST) : 0;
        const double gain = slope * (2 * product - slope * square);
        if (gain > best) {
            best = gain;
            chosen = k;
            multiple = slope;
        }
    }
    for (size_t i = 0; i < task->count; i++)
        held_out[i] = multiple * out_of_bag(all, i, chosen);
    for (size_t i = 0; i < task->target_count; i++)
        task->predictions[i] =
            multiple * all->votes[task->targets[i]][chosen] * all->vote_value / (double)all->trees;
}

/* Fits the wide categories in turn to what the trees leave out of bag. */
static void fit_effects(forest *all, const double *held_out)
{
    const pap_tree_task *task = all->task;
    memset(all->effects, 0, task->bins->rows * sizeof *all->effects);
    for (size_t j = 0; j < task->bins->wide_count; j++) {
        const pap_feature *feature = &task->bins->wide[j];
        pap_level *levels = pap_alloc(feature->levels, sizeof *levels);
        for (size_t i = 0; i < task->count; i++) {
            const uint32_t row = task->rows[i];
            const size_t part = pap_tree_part(task, all->data.stream, i, PAP_LEVEL_PARTS);
            pap_level *level = &levels[pap_feature_level(feature, row)];
            level->sum[part] += all->data.w[i] * (all->data.z[i] - held_out[i] - all->effects[row]);
            level->weight[part] += all->data.w[i];
        }
        const double penalty = pap_levels_penalty(levels, feature->levels);
        for (size_t i = 0; i < task->count; i++)
            all->effects[task->rows[i]] +=
                pap_level_effect(&levels[pap_feature_level(feature, task->rows[i])], penalty,
                                 pap_tree_part(task, all->data.stream, i, PAP_LEVEL_PARTS));
        for (size_t i = 0; i < task->target_count; i++)
            all->effects[task->targets[i]] += pap_level_effect(
                &levels[pap_feature_level(feature, task->targets[i])], penalty, PAP_LEVEL_PARTS);
        free(levels);
    }
}

static pap_grower grower_for(const forest *all, const pap_forest_options *options)
{
    const size_t columns = all->task->bins->columns;
    const size_t tried = options->features ? options->features : (columns + 4) / 3;
    const double least = ceil(((double)options->min_leaf - 0.5) * all->data.row_weight);
    pap_grower grower = {.bins = all->task->bins,
                         .masses = all->masses,
                         .tried = tried < columns ? tried : columns,
                         .least_weight = options->min_leaf > 1 ? (int32_t)fmin(least, 0x1p29) : 1};
    for (size_t k = 0; k < PAP_SMOOTHINGS; k++)
        grower.smoothing[k] = (float)(SMOOTHING_ROWS[k] * all->data.row_weight);
    return grower;
}

/* With wide categories, a quarter as many trees go first, only to find their effects. */
static void fit(pap_arena *arena, forest *all, const pap_forest_options *options)
{
    const pap_tree_task *task = all->task;
    double *held_out = task->held_out ? task->held_out : PAP_NEW(arena, double, task->count);
    all->masses = PAP_NEW(arena, pap_mass, task->bins->rows);
    all->effects = PAP_NEW(arena, double, task->bins->rows);
    all->votes = PAP_NEW(arena, pap_votes, task->bins->rows);
    all->voters = PAP_NEW(arena, uint32_t, task->count);
    all->grower = grower_for(all, options);
    all->stream = all->data.stream;
    if (task->bins->wide_count) {
        plant(all, (options->trees + 3) / 4);
        predict(all, held_out);
        fit_effects(all, held_out);
    }
    plant(all, options->trees);
    predict(all, held_out);
    fit_effects(all, held_out);
    for (size_t i = 0; i < task->count; i++)
        held_out[i] += all->effects[task->rows[i]];
    for (size_t i = 0; i < task->target_count; i++)
        task->predictions[i] += all->effects[task->targets[i]];
}

void pap_forest_fit(const pap_tree_task *task, const pap_forest_options *options)
{
    pap_arena arena = {0};
    forest all = {.task = task,
                  .percent = options->percent,
                  .honest = options->honest,
                  .data = pap_tree_data_build(&arena, task, UNIT),
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    if (all.data.scale > 0)
        fit(&arena, &all, options);
    pap_tree_unscale(task, &all.data);
    pap_arena_free(&arena);
}
