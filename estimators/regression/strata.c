#include "estimators/regression/strata.h"

static void split_arms(pap_arena *arena, const pap_view *view, const pap_sample *sample,
                       pap_strata *strata)
{
    uint32_t *control = PAP_NEW(arena, uint32_t, 2 * sample->count);
    uint32_t *treated = control + sample->count;
    size_t n = 0;
    for (size_t i = 0; i < sample->count; i++) { /* without a branch that chance decides */
        control[i - n] = treated[n] = sample->rows[i];
        n += view->d[sample->rows[i]] != 0;
    }
    strata->rows[0] = control;
    strata->rows[1] = treated;
    strata->n[0] = sample->count - n;
    strata->n[1] = n;
}

static void total_arm(pap_arena *arena, const pap_regression *model, pap_strata *strata, int arm)
{
    const pap_layout *layout = model->layout;
    bool *seen = layout->clustered ? PAP_NEW(arena, bool, layout->clusters) : NULL;
    const uint32_t *rows = strata->rows[arm];
    const double *y = model->view.y;
    for (size_t i = 0; i < strata->n[arm];) { /* a run of one block's rows at a time */
        const uint32_t block = layout->block[rows[i]];
        double mass = 0, sum = 0;
        uint32_t clusters = 0;
        for (; i < strata->n[arm] && layout->block[rows[i]] == block; i++) {
            const double weight = model->weights ? model->weights[rows[i]] : 1;
            mass += weight;
            sum += weight * y[rows[i]];
            clusters += !seen || !seen[layout->cluster[rows[i]]];
            if (seen)
                seen[layout->cluster[rows[i]]] = true;
        }
        strata->blocks[block].mass[arm] += mass;
        strata->blocks[block].sum[arm] += sum;
        strata->blocks[block].clusters[arm] += clusters;
    }
}

pap_strata pap_strata_build(pap_arena *arena, const pap_regression *model, const pap_view *view,
                            const pap_sample *sample)
{
    const size_t count = model->layout->blocks;
    pap_strata strata = {.blocks = PAP_NEW(arena, pap_stratum, count),
                         .estimate = sample->count ? 0 : NAN};
    split_arms(arena, view, sample, &strata);
    total_arm(arena, model, &strata, 0);
    total_arm(arena, model, &strata, 1);
    double mass = 0;
    for (size_t j = 0; j < count; j++)
        mass += strata.blocks[j].mass[0] + strata.blocks[j].mass[1];
    for (pap_stratum *block = strata.blocks; block < strata.blocks + count; block++) {
        if (!block->clusters[0])
            continue;
        block->share = (block->mass[0] + block->mass[1]) / mass;
        block->difference = block->sum[1] / block->mass[1] - block->sum[0] / block->mass[0];
        strata.estimate += block->share * block->difference;
    }
    return strata;
}

void pap_strata_factors(const pap_regression *model, const pap_strata *strata, double *factors)
{
    for (int arm = 0; arm < 2; arm++)
        for (size_t i = 0; i < strata->n[arm];) { /* a run of one block's rows at a time */
            const uint32_t *rows = strata->rows[arm], block = model->layout->block[rows[i]];
            const pap_stratum *own = &strata->blocks[block];
            const double pull = (arm ? own->share : -own->share) / own->mass[arm];
            for (; i < strata->n[arm] && model->layout->block[rows[i]] == block; i++)
                factors[rows[i]] += model->weights ? pull * model->weights[rows[i]] : pull;
        }
}

bool pap_stratum_is_small(const pap_stratum *block)
{
    return block->clusters[0] == 1 || block->clusters[1] == 1;
}

pap_piece pap_strata_piece(pap_arena *arena, const pap_regression *model, const pap_strata *strata,
                           int arm)
{
    const pap_layout *layout = model->layout;
    const pap_piece piece = {pap_basis_start(arena, strata->rows[arm], strata->n[arm],
                                             model->weights, layout->block, layout->blocks),
                             PAP_NEW(arena, double, strata->n[arm]), NULL};
    double *pull = PAP_NEW(arena, double, layout->blocks);
    for (size_t j = 0; j < layout->blocks; j++) {
        const pap_stratum *block = &strata->blocks[j];
        if (block->share > 0 && !pap_stratum_is_small(block))
            pull[j] = (arm ? block->share : -block->share) / block->mass[arm];
    }
    for (size_t i = 0; i < piece.basis.n; i++)
        piece.influence[i] =
            pull[pap_basis_group(&piece.basis, i)] * pap_basis_root(&piece.basis, i);
    return piece;
}

static void score_small(const pap_regression *model, const pap_strata *strata, double *scores)
{
    const pap_layout *layout = model->layout;
    for (size_t i = 0; i < strata->n[1]; i++) {
        const uint32_t row = strata->rows[1][i];
        const pap_stratum *block = &strata->blocks[layout->block[row]];
        if (pap_stratum_is_small(block))
            scores[layout->cluster[row]] += block->share * (block->difference - strata->estimate) *
                                            (model->weights ? model->weights[row] : 1) /
                                            block->mass[1];
    }
}

pap_spread pap_strata_small(const pap_regression *model, const pap_strata *strata, double *scores)
{
    const pap_stratum *end = strata->blocks + model->layout->blocks;
    double count = 0, sum = 0, squares = 0;
    for (const pap_stratum *block = strata->blocks; block < end; block++)
        if (pap_stratum_is_small(block)) {
            count++;
            sum += block->share * block->difference;
        }
    if (count == 0)
        return (pap_spread){0, 0};
    for (const pap_stratum *block = strata->blocks; block < end; block++)
        if (pap_stratum_is_small(block)) {
            const double centre = count > 1 ? sum / count : block->share * strata->estimate;
            const double gap = block->share * block->difference - centre;
            squares += gap * gap;
        }
    if (scores)
        score_small(model, strata, scores);
    return (pap_spread){count > 1 ? squares * count / (count - 1) : squares, count - 1};
}
