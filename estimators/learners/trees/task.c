#include "estimators/learners/trees/task.h"

#include "base/random.h"

static void round_weights(const pap_tree_task *task, double unit, pap_tree_data *data)
{
    const double count = (double)task->count;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < task->count; i++)
        sum += task->w[i];
    const double factor = fmax(1, fmin(unit, floor(0x1p23 / count))) * count / sum;
    for (size_t i = 0; i < task->count; i++) {
        const double whole = task->w[i] * factor + 0.5;
        data->w[i] = whole > 1 ? (uint32_t)whole : 1;
        data->total += data->w[i];
        squares += (double)data->w[i] * data->w[i];
    }
    data->row_weight = squares / (double)data->total;
}

/* Works on shares of the range, so that no square overflows or vanishes. */
static void standardise(const pap_tree_task *task, pap_tree_data *data)
{
    data->least = data->most = task->y[0];
    for (size_t i = 0; i < task->count; i++) {
        data->least = task->y[i] < data->least ? task->y[i] : data->least;
        data->most = task->y[i] > data->most ? task->y[i] : data->most;
    }
    const double range = data->most - data->least;
    data->centre = data->least;
    if (!(range > 0 && isfinite(range)))
        return;
    double mean = 0, variance = 0;
    for (size_t i = 0; i < task->count; i++) {
        data->z[i] = (task->y[i] - data->least) / range;
        mean += data->w[i] * data->z[i];
    }
    mean /= (double)data->total;
    for (size_t i = 0; i < task->count; i++)
        variance += data->w[i] * (data->z[i] - mean) * (data->z[i] - mean);
    const double deviation = sqrt(variance / (double)data->total);
    for (size_t i = 0; i < task->count; i++)
        data->z[i] = (data->z[i] - mean) / deviation;
    data->centre += range * mean;
    data->scale = range * deviation;
}

pap_tree_data pap_tree_data_build(pap_arena *arena, const pap_tree_task *task, double unit)
{
    pap_tree_data data = {.z = PAP_NEW(arena, double, task->count),
                          .w = PAP_NEW(arena, uint32_t, task->count)};
    if (!task->count)
        return data;
    round_weights(task, unit, &data);
    standardise(task, &data);
    pap_random random;
    pap_random_start(&random, &task->key, 0);
    data.stream = pap_random_word(&random);
    data.stream = data.stream << 32 | pap_random_word(&random);
    return data;
}

static void unscale(const pap_tree_data *data, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double y = data->scale > 0 ? data->centre + data->scale * values[i] : data->centre;
        values[i] = y < data->least ? data->least : y > data->most ? data->most : y;
    }
}

void pap_tree_unscale(const pap_tree_task *task, const pap_tree_data *data)
{
    unscale(data, task->predictions, task->target_count);
    if (task->held_out)
        unscale(data, task->held_out, task->count);
}
