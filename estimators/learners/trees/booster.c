/* A probability is fitted by Newton steps through the link p = (1 + s / sqrt(1 + s^2)) / 2, which
 * needs no exponential and leaves 0 and 1 more slowly than the logistic does. */
#include "estimators/learners/trees/booster_state.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/learners/trees/levels.h"

enum {
    LINE_BYTES = 64,
    EFFECT_ROUNDS = 5 /* trees between refits of the wide categories */
};

static const double RIDGE_ROWS = 2, FLATTEST = 0.02, MARGIN_ROWS = 4;

static void raise_scores(pap_booster *booster, pap_row_span span, double amount)
{
    for (size_t i = 0; i < span.count; i++)
        booster->scores[span.rows[i]] += amount;
}

static void look_at(pap_booster *booster, const pap_bins *bins)
{
    pap_histogram_shape *shape = &booster->shape;
    shape->bins = bins;
    shape->size = 0;
    for (size_t j = 0; j < bins->columns; j += PAP_BLOCK)
        shape->size += bins->heights[j] * PAP_BLOCK;
    booster->stale = true;
}

/* Steps are rounded towards 0, so the sum of squared residuals never grows, and no cell overflows.
 */
static void add_tree(pap_booster *booster)
{
    const pap_bins *bins = pap_shortlist_choose(booster);
    if (bins != booster->shape.bins)
        look_at(booster, bins);
    const size_t count = pap_booster_grow(booster);
    const unsigned shift = booster->shape.shift;
    pap_bin_total *cells = booster->cells, *root = booster->spares[0];
    if (booster->carries)
        memset(root, 0, booster->shape.size * sizeof *root);
    for (const pap_leaf *node = booster->leaves; node < booster->leaves + count; node++) {
        const int64_t step =
            (int64_t)(booster->options.rate * (double)pap_cell_sum(node->total, shift) /
                      (pap_leaf_weight(booster, node) + booster->shape.ridge));
        const pap_row_span sample = node->sample;
        raise_scores(booster, node->held_out, (double)step / booster->scale);
        if (booster->task->probability)
            raise_scores(booster, sample, (double)step / booster->scale);
        else
            for (size_t i = 0; i < sample.count; i++)
                cells[sample.rows[i]] = pap_cell_step(cells[sample.rows[i]], shift, step);
        if (booster->carries)
            PAP_KERNEL_CHOOSE(pap_histogram_add)(&booster->shape, node->histogram, step, root);
    }
    booster->spares[0] = booster->leaves->histogram;
    booster->leaves->histogram = root;
    booster->stale = !booster->carries;
}

static double curvature(double score)
{
    const double slope = 1 / sqrt(1 + score * score), cube = slope * slope * slope;
    return cube > FLATTEST ? cube : FLATTEST;
}

static double chance(double score)
{
    return (1 + score / sqrt(1 + score * score)) / 2;
}

/* From the outcomes at the start, and for a probability after every change of the scores. */
static void set_cells(pap_booster *booster)
{
    const pap_tree_task *task = booster->task;
    for (size_t k = 0; k < booster->count; k++) {
        const size_t i = booster->members[k], row = booster->rows[k];
        double residual = booster->data->z[i];
        uint64_t weight = booster->data->w[i];
        if (task->probability) {
            residual = 2 * (task->y[i] - chance(booster->scores[row]));
            weight = 1 + (uint64_t)((double)(weight - 1) * curvature(booster->scores[row]));
        }
        const int64_t sum = (int64_t)(booster->data->w[i] * residual * booster->scale);
        booster->cells[row] = ((uint64_t)sum << booster->shape.shift) + weight;
    }
}

/* Moves the effects of one wide category part of the way to those that the residuals now ask. */
static void refit_effects(pap_booster *booster, size_t index)
{
    const pap_tree_task *task = booster->task;
    const pap_feature *feature = &task->bins->wide[index];
    const unsigned shift = booster->shape.shift;
    double *effects = booster->effects[index];
    pap_level *levels = pap_alloc(feature->levels, sizeof *levels);
    int64_t *steps = pap_alloc(feature->levels, sizeof *steps);
    for (size_t k = 0; k < booster->count; k++) {
        const uint32_t row = booster->rows[k], level = pap_feature_level(feature, row);
        const size_t part =
            pap_tree_part(task, ~booster->data->stream, booster->members[k], PAP_LEVEL_PARTS);
        const double weight = (double)pap_cell_weight(booster->cells[row], shift);
        levels[level].sum[part] +=
            (double)pap_cell_sum(booster->cells[row], shift) + weight * effects[level];
        levels[level].weight[part] += weight;
    }
    const double penalty = pap_levels_penalty(levels, feature->levels);
    const double share = fmin(EFFECT_ROUNDS * booster->options.rate, 0.5);
    for (size_t level = 0; level < feature->levels; level++) {
        const double wanted = pap_level_effect(&levels[level], penalty, PAP_LEVEL_PARTS);
        steps[level] = (int64_t)(share * (wanted - effects[level]));
        effects[level] += (double)steps[level];
    }
    for (size_t k = 0; k < booster->count + booster->held_out_count; k++) {
        const uint32_t row = booster->rows[k];
        const int64_t step = steps[pap_feature_level(feature, row)];
        booster->scores[row] += (double)step / booster->scale;
        booster->cells[row] = pap_cell_step(booster->cells[row], shift, step);
    }
    booster->stale = true;
    free(levels);
    free(steps);
}

void pap_booster_advance(pap_booster *booster, size_t rounds)
{
    const pap_bins *bins = booster->task->bins;
    for (size_t end = booster->rounds + rounds; booster->rounds < end; booster->rounds++) {
        for (size_t j = 0; booster->rounds % EFFECT_ROUNDS == 0 && j < bins->wide_count; j++)
            refit_effects(booster, j);
        if (bins->columns)
            add_tree(booster);
        if (booster->task->probability)
            set_cells(booster);
    }
}

double pap_booster_predict(const pap_booster *booster, uint32_t row)
{
    if (!booster->task->probability)
        return booster->scores[row];
    return (chance(booster->scores[row]) - booster->data->centre) / booster->data->scale;
}

static pap_bin_total *new_histogram(pap_booster *booster)
{
    char *room =
        PAP_NEW(&booster->arena, char, booster->shape.size * sizeof(pap_bin_total) + LINE_BYTES);
    return (pap_bin_total *)(room + -(uintptr_t)room % LINE_BYTES);
}

/* By Cauchy and Schwarz no sum of weight * residual passes the total weight times the scale. */
static void set_shape(pap_booster *booster, double start)
{
    const pap_bins *bins = booster->task->bins;
    const double row_weight =
        booster->data->row_weight * (booster->task->probability ? curvature(start) : 1);
    pap_histogram_shape *shape = &booster->shape;
    *shape = (pap_histogram_shape){.bins = bins, .shift = 16, .ridge = RIDGE_ROWS * row_weight};
    shape->least_weight =
        booster->options.min_leaf > 1 ? ((double)booster->options.min_leaf - 0.5) * row_weight : 1;
    while (booster->data->total >> shape->shift)
        shape->shift++;
    look_at(booster, bins);
    booster->scale = ldexp(1, 61 - (int)shape->shift) / (double)booster->data->total;
    shape->margin = MARGIN_ROWS * booster->data->row_weight * booster->scale * booster->scale;
    booster->carries = !booster->task->probability &&
                       booster->count * bins->columns > booster->options.leaves * shape->size;
}

/* In rising order, which every split keeps or reverses: a node's rows then share cache lines. */
static void list_rows(pap_booster *booster, const uint8_t *parts, size_t held)
{
    const pap_tree_task *task = booster->task;
    const size_t length = task->count + task->target_count;
    booster->members = PAP_NEW(&booster->arena, uint32_t, task->count);
    booster->rows = PAP_NEW(&booster->arena, uint32_t, length);
    booster->moved = PAP_NEW(&booster->arena, uint32_t, 2 * length);
    uint32_t *places = pap_alloc(task->bins->rows, sizeof *places); /* plus one */
    for (size_t i = 0; i < task->count; i++)
        places[task->rows[i]] = (uint32_t)i + 1;
    for (size_t row = 0; row < task->bins->rows; row++) {
        if (!places[row])
            continue;
        const size_t i = places[row] - 1;
        if (parts && parts[i] == held) {
            booster->rows[task->count - ++booster->held_out_count] = task->rows[i];
        } else {
            booster->members[booster->count] = (uint32_t)i;
            booster->rows[booster->count++] = task->rows[i];
        }
    }
    free(places);
    for (size_t i = 0; i < task->target_count; i++)
        booster->rows[task->count + i] = task->targets[i];
    booster->held_out_count += task->target_count;
}

pap_booster *pap_booster_new(const pap_tree_task *task, const pap_tree_data *data,
                             const pap_boost_options *options, const uint8_t *parts, size_t held)
{
    pap_booster *booster = pap_alloc(1, sizeof *booster);
    *booster = (pap_booster){.task = task, .data = data, .options = *options, .stale = true};
    pap_arena *arena = &booster->arena;
    const double start = task->probability ? (data->centre - 0.5) / data->scale : 0;
    booster->stream = pap_tree_hash(data->stream, (uint64_t)UINT32_MAX + held);
    list_rows(booster, parts, held);
    set_shape(booster, start);
    pap_shortlist_start(booster);
    booster->leaves = PAP_NEW(arena, pap_leaf, options->leaves);
    for (size_t i = 0; i < options->leaves; i++)
        booster->leaves[i].histogram = new_histogram(booster);
    const size_t threads = booster->count < 2 * PAP_ROWS_A_SHARE ? 1 : pap_pool_threads(task->pool);
    booster->shares = threads < PAP_MOST_SHARES ? threads : PAP_MOST_SHARES;
    for (size_t i = 0; i < booster->shares; i++)
        booster->spares[i] = new_histogram(booster);
    booster->effects = PAP_NEW(arena, double *, task->bins->wide_count);
    for (size_t j = 0; j < task->bins->wide_count; j++)
        booster->effects[j] = PAP_NEW(arena, double, task->bins->wide[j].levels);
    booster->cells = PAP_NEW(arena, pap_bin_total, task->bins->rows);
    booster->scores = PAP_NEW(arena, double, task->bins->rows);
    raise_scores(booster,
                 (pap_row_span){booster->rows, NULL, booster->count + booster->held_out_count},
                 start);
    set_cells(booster);
    return booster;
}

void pap_booster_free(pap_booster *booster)
{
    if (booster)
        pap_arena_free(&booster->arena);
    free(booster);
}
