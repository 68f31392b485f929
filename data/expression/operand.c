#include "data/expression/operand.h"

#include <assert.h>
#include <stdlib.h>

enum {
    BLOCK = 512, /* rows; a multiple of every vector's lanes */
    TASK_ROWS = 128 * BLOCK,
    DEEPEST = 32 /* a deeper tree is computed in parts */
};

size_t pap_extent_size(const pap_evaluation *evaluation, pap_extent extent)
{
    if (extent == PAP_FOR_ALL)
        return 1;
    return extent == PAP_FOR_GROUP ? evaluation->groups->count : evaluation->scope->rows;
}

pap_operand *pap_operand_new(pap_evaluation *evaluation, const pap_node *node, pap_series series,
                             pap_extent extent)
{
    pap_operand *operand = PAP_NEW(&evaluation->scratch, pap_operand, 1);
    *operand = (pap_operand){.series = series, .extent = extent, .node = node, .blocks = 1};
    return operand;
}

pap_operand *pap_operand_constant(pap_evaluation *evaluation, const pap_node *node, pap_type type,
                                  double value)
{
    double *values = PAP_NEW(&evaluation->scratch, double, 1);
    *values = value;
    return pap_operand_new(evaluation, node, (pap_series){.type = type, .values = values},
                           PAP_FOR_ALL);
}

pap_operand *pap_operand_text(pap_evaluation *evaluation, const pap_node *node, const char *text)
{
    pap_operand *operand = pap_operand_constant(evaluation, node, PAP_TYPE_TEXT, 0);
    operand->series.levels = PAP_NEW(&evaluation->scratch, const char *, 1);
    operand->series.levels[operand->series.level_count++] = text;
    return operand;
}

pap_operand *pap_operand_apply(pap_evaluation *evaluation, const pap_node *node,
                               pap_operation_spec operation, pap_operand *const *inputs,
                               pap_series like)
{
    like.values = NULL;
    pap_operand *out = pap_operand_new(evaluation, node, like, PAP_FOR_ALL);
    out->operation = operation;
    out->inputs = PAP_NEW(&evaluation->scratch, pap_operand *, operation.count);
    for (size_t i = 0; i < operation.count; i++) {
        const pap_operand *input = out->inputs[i] = inputs[i];
        out->extent = input->extent > out->extent ? input->extent : out->extent;
        out->subset = input->subset ? input->subset : out->subset;
        out->depth = input->depth < out->depth ? out->depth : input->depth + 1;
        out->blocks = 1 + i + input->blocks > out->blocks ? 1 + i + input->blocks : out->blocks;
    }
    if (out->extent != PAP_FOR_ROW || out->depth == DEEPEST)
        (void)pap_operand_values(evaluation, out, out->extent);
    return out;
}

typedef struct {
    const pap_evaluation *evaluation;
    const pap_operand *operand;
    pap_extent extent;
    size_t size, block;
    double *out;
} computation;

/* Blocks of working memory, and as many pointers, from some place onwards. */
typedef struct {
    double *values;
    const double **inputs;
} block_room;

static const double *read_block(const computation *job, const pap_operand *operand, size_t start,
                                size_t count, double *into)
{
    const double *values = operand->series.values;
    if (operand->extent == job->extent) {
        if (count % PAP_MOST_LANES == 0)
            return values + start;
        memcpy(into, values + start, count * sizeof *into);
    } else if (pap_extent_size(job->evaluation, operand->extent) == 1) {
        for (size_t i = 0; i < count; i++)
            into[i] = *values;
    } else {
        const uint32_t *group = job->evaluation->groups->of_row + start;
        for (size_t i = 0; i < count; i++)
            into[i] = values[group[i]];
    }
    /* Kernels work on whole vectors, so the last one is filled out. */
    for (size_t i = count; i % PAP_MOST_LANES; i++)
        into[i] = NAN;
    return into;
}

/* The result is in the room's first block, or in the operand's own values. */
static const double *compute_block(const computation *job, const pap_operand *operand, size_t start,
                                   size_t count, block_room room)
{
    if (operand->series.values)
        return read_block(job, operand, start, count, room.values);
    const size_t inputs = operand->operation.count;
    for (size_t i = 0; i < inputs; i++)
        room.inputs[i] =
            compute_block(job, operand->inputs[i], start, count,
                          (block_room){room.values + (1 + i) * job->block, room.inputs + 1 + i});
    PAP_KERNEL_CHOOSE(pap_operate)(&operand->operation, room.inputs, count, room.values);
    return room.values;
}

static void compute_task(void *context, size_t task)
{
    const computation *job = context;
    const block_room room = {pap_resize(NULL, job->operand->blocks * job->block, sizeof(double)),
                             pap_resize(NULL, job->operand->blocks, sizeof(double *))};
    const size_t first = task * TASK_ROWS;
    const size_t last = job->size - first > TASK_ROWS ? first + TASK_ROWS : job->size;
    for (size_t start = first; start < last; start += BLOCK) {
        const size_t count = last - start > BLOCK ? BLOCK : last - start;
        memcpy(job->out + start, compute_block(job, job->operand, start, count, room),
               count * sizeof *job->out);
    }
    free(room.values);
    free((void *)room.inputs);
}

void pap_operand_compute(const pap_evaluation *evaluation, const pap_operand *operand,
                         pap_extent extent, double *out)
{
    assert(operand->extent <= extent);
    const size_t size = pap_extent_size(evaluation, extent);
    computation job = {evaluation, operand, extent, size, BLOCK, out};
    if (size < BLOCK)
        job.block = (size / PAP_MOST_LANES + 1) * PAP_MOST_LANES;
    pap_pool_run(evaluation->scope->pool, (size + TASK_ROWS - 1) / TASK_ROWS, compute_task, &job);
}

const double *pap_operand_values(pap_evaluation *evaluation, pap_operand *operand,
                                 pap_extent extent)
{
    if (operand->series.values && extent == operand->extent)
        return operand->series.values;
    double *values = PAP_NEW(&evaluation->scratch, double, pap_extent_size(evaluation, extent));
    pap_operand_compute(evaluation, operand, extent, values);
    if (extent == operand->extent) {
        operand->series.values = values;
        operand->depth = 0;
        operand->blocks = 1;
    }
    return values;
}
