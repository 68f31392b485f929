#include "estimators/learners/linear/problem.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/least_squares.h"
#include "estimators/regression/vector.h"

/* What rounding may leave of a constant column's sum of squares. */
#define ROUNDING 1e-11

const pap_option pap_penalty_options[] = {
    {"lambda", PAP_OPTION_NUMBER, "the penalty on standardised coefficients; cv cross-validates it",
     .fallback = "\"cv\"", .min = 0, .max = INFINITY, .open = true, .choices = PAP_CHOICES("cv")},
    {0}};

size_t pap_inner_folds(const pap_training *training)
{
    return training->batch_count < PAP_INNER_FOLDS ? training->batch_count : PAP_INNER_FOLDS;
}

static uint32_t next_block(const pap_linear_problem *problem, const size_t *done)
{
    uint32_t block = UINT32_MAX;
    for (size_t s = 0; s < problem->summary_count; s++) {
        const pap_summary *summary = problem->summaries[s];
        if (done[s] < summary->cells.count && summary->cell_block[done[s]] < block)
            block = summary->cell_block[done[s]];
    }
    return block;
}

/* Merges the summaries' cells, which are sorted by block. */
static void sum_blocks(pap_arena *arena, pap_linear_problem *problem)
{
    const pap_terms *terms = problem->training->prepared;
    const size_t blocks = problem->training->covariates->layout->blocks;
    size_t cells = 0, entries = 0;
    for (size_t s = 0; s < problem->summary_count; s++) {
        const pap_regressors *sheet = &problem->summaries[s]->cells;
        cells += sheet->count;
        entries += sheet->starts[sheet->count];
    }
    problem->centring =
        pap_regressors_new(arena, terms->dense, 1, cells < blocks ? cells : blocks, entries);
    problem->row_of_block = PAP_NEW(arena, uint32_t, blocks);
    pap_column_sums tally = pap_tally_new(arena, terms->count, 1);
    size_t *done = PAP_NEW(arena, size_t, problem->summary_count);
    for (uint32_t block; (block = next_block(problem, done)) != UINT32_MAX;) {
        double weight = 0;
        for (size_t s = 0; s < problem->summary_count; s++) {
            const pap_summary *summary = problem->summaries[s];
            if (done[s] == summary->cells.count || summary->cell_block[done[s]] != block)
                continue;
            pap_regressors numbers = summary->cells;
            numbers.target_count = 0;
            pap_tally_add(&tally, &numbers, done[s], 1);
            tally.targets[0] +=
                numbers.targets[done[s] * summary->cells.target_count + problem->training->target];
            weight += numbers.weight[done[s]++];
        }
        pap_tally_move(&tally, -1 / weight, &problem->centring);
        problem->row_of_block[block] = (uint32_t)problem->centring.count;
    }
}

pap_linear_problem pap_problem_build(pap_arena *arena, const pap_training *training, size_t without)
{
    const pap_vector_ops *vectors = pap_vectors();
    const size_t count = ((const pap_terms *)training->prepared)->count;
    pap_linear_problem p = {training,
                            count,
                            PAP_NEW(arena, const pap_summary *, training->batch_count),
                            .means = PAP_NEW(arena, double, count),
                            .cross = PAP_NEW(arena, double, count),
                            .diagonal = PAP_NEW(arena, double, count),
                            .floors = PAP_NEW(arena, double, count)};
    double *squares = PAP_NEW(arena, double, count);
    for (size_t b = 0; b < training->batch_count; b++) {
        const pap_summary *summary = training->batches[b].summary;
        if (b % PAP_INNER_FOLDS == without)
            continue;
        p.summaries[p.summary_count++] = summary;
        p.weight += summary->weight;
        vectors->add_scaled(p.means, 1, summary->sums, count);
        vectors->add_scaled(squares, 1, summary->squares, count);
        vectors->add_scaled(p.cross, 1, summary->cross[training->target], count);
        vectors->add_scaled(p.diagonal, 1, summary->diagonal, count);
    }
    sum_blocks(arena, &p);
    pap_regressors_add_diagonal(&p.centring, p.diagonal);
    pap_regressors_add_cross(&p.centring, 0, 1, &p.cross);
    for (size_t j = 0; j < count; j++) {
        p.means[j] /= p.weight;
        const double variance = fmax(0, squares[j] - p.weight * p.means[j] * p.means[j]);
        p.floors[j] = fmax(PAP_COLLINEAR * variance, ROUNDING * squares[j]);
        if (!(p.diagonal[j] > p.floors[j]))
            p.diagonal[j] = 0;
    }
    return p;
}

void pap_problem_columns(const void *context, const uint32_t *which, size_t count,
                         double *const *out)
{
    const pap_linear_problem *problem = context;
    const size_t p = problem->count;
    uint32_t *position = pap_alloc(p, sizeof *position);
    for (uint32_t k = 0; k < count; k++)
        position[which[k]] = k + 1;
    for (size_t s = 0; s < problem->summary_count; s++) {
        const pap_summary *summary = problem->summaries[s];
        if (!summary->gram)
            pap_regressors_add_columns(&summary->rows, which, count, position, out);
        for (size_t k = 0; summary->gram && k < count; k++)
            pap_vectors()->add_scaled(out[k], 1, summary->gram + which[k] * p, p);
    }
    pap_regressors_add_columns(&problem->centring, which, count, position, out);
    free(position);
}

void pap_problem_gram(const pap_linear_problem *problem, double *const *out)
{
    for (size_t s = 0; s < problem->summary_count; s++) {
        const pap_summary *summary = problem->summaries[s];
        if (!summary->gram)
            pap_regressors_add_gram(&summary->rows, out);
        for (size_t j = 0; summary->gram && j < problem->count; j++)
            pap_vectors()->add_scaled(out[j], 1, summary->gram + j * problem->count, j + 1);
    }
    pap_regressors_add_gram(&problem->centring, out);
}

void pap_problem_store(pap_arena *arena, pap_linear_problem *problem)
{
    const size_t count = problem->count, cells = count * count;
    size_t rows = 0;
    bool any_gram = false;
    for (size_t s = 0; s < problem->summary_count; s++) {
        any_gram = any_gram || problem->summaries[s]->gram;
        rows += problem->summaries[s]->rows.count;
    }
    if (!any_gram && rows * problem->centring.dense < cells)
        return;
    double *gram = PAP_NEW(arena, double, cells);
    problem->stored = PAP_NEW(arena, double *, count);
    for (size_t j = 0; j < count; j++)
        problem->stored[j] = gram + j * count;
    pap_problem_gram(problem, problem->stored);
}

void pap_problem_multiply(const pap_linear_problem *problem, const double *vector, double *out)
{
    const pap_vector_ops *vectors = pap_vectors();
    memset(out, 0, problem->count * sizeof *out);
    if (problem->stored) {
        for (size_t j = 0; j < problem->count; j++) {
            out[j] = vectors->dot(problem->stored[j], vector, j + 1);
            vectors->add_scaled(out, vector[j], problem->stored[j], j);
        }
        return;
    }
    for (size_t s = 0; s < problem->summary_count; s++)
        pap_regressors_add_product(&problem->summaries[s]->rows, vector, out);
    pap_regressors_add_product(&problem->centring, vector, out);
}

void pap_problem_predict(const pap_linear_problem *problem, const double *coefficients,
                         const uint32_t *rows, size_t count, double *out)
{
    const pap_regressors *blocks = &problem->centring;
    const uint32_t *block = problem->training->covariates->layout->block;
    double *centres = pap_alloc(blocks->count + 1, sizeof *centres);
    centres[0] = pap_vectors()->dot(problem->means, coefficients, problem->count);
    for (size_t b = 0; b < blocks->count; b++)
        centres[b + 1] = -blocks->weight[b] * pap_regressors_dot(blocks, b, coefficients);
    pap_terms_apply(problem->training->prepared, coefficients, rows, count, out);
    for (size_t i = 0; i < count; i++)
        out[i] -= centres[problem->row_of_block[block[rows[i]]]];
    free(centres);
}

void pap_problem_hold_out(const pap_linear_problem *whole, size_t fold, const double *coefficients,
                          double *held_out)
{
    const double centre = pap_vectors()->dot(whole->means, coefficients, whole->count);
    for (size_t b = 0; b < whole->training->batch_count; b++) {
        const pap_batch *batch = &whole->training->batches[b];
        if (b % PAP_INNER_FOLDS == fold) {
            pap_terms_apply(whole->training->prepared, coefficients, batch->rows, batch->count,
                            held_out);
            pap_vectors()->shift_scale(held_out, centre, 1, batch->count);
        }
        held_out += batch->count;
    }
}
