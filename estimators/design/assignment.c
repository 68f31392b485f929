#include "estimators/design/assignment.h"

#include <stdlib.h>

#include "estimators/design/order.h"
#include "estimators/design/rounding.h"

_Static_assert(PAP_MAX_ARMS <= UINT8_MAX, "an arm fits a byte");

void pap_arm_counts(const double *shares, size_t arms, uint32_t clusters, double uniform,
                    uint32_t *counts)
{
    double share = 0;
    size_t given = 0;
    for (size_t arm = 0; arm < arms; arm++) {
        share += shares[arm];
        const double due = share * (double)clusters;
        const size_t nearest = (size_t)(due + 0.5), below = (size_t)due;

        /* A tenth of 30 is 3, though not in binary. */
        const bool whole = __builtin_fabs(due - (double)nearest) <= 1e-12 * due;
        size_t through = whole ? nearest : below + (uniform < due - (double)below);
        if (through > clusters || arm + 1 == arms)
            through = clusters;
        counts[arm] = through > given ? (uint32_t)(through - given) : 0;
        given += counts[arm];
    }
}

pap_status pap_assignment_check(const pap_design *design, const pap_layout *layout,
                                const char *source, pap_error *err)
{
    double shares[PAP_MAX_ARMS];
    for (size_t b = 0; design->by_block_count && b < layout->blocks; b++)
        if (!pap_design_shares(design, layout->block_labels[b], shares))
            return pap_fail(err, PAP_EINPUT,
                            "%s: the block \"%s\" has no share. Add it to design.p_by_block, or "
                            "give design.p for the blocks that are not listed",
                            source, layout->block_labels[b]);
    return PAP_OK;
}

static double uniform_of(uint64_t key)
{
    return (double)(key >> 11) * 0x1p-53;
}

static void draw_independently(const pap_design *design, const pap_labelling *clusters,
                               pap_pool *pool, uint8_t *arms)
{
    uint64_t *keys = pap_draw_keys(clusters, pool);
    double shares[PAP_MAX_ARMS];
    pap_design_shares(design, "", shares);
    for (size_t c = 0; c < clusters->count; c++) {
        uint32_t counts[PAP_MAX_ARMS];
        pap_arm_counts(shares, design->arm_count, 1, uniform_of(keys[c]), counts);
        for (size_t arm = 0; arm < design->arm_count; arm++)
            arms[c] = counts[arm] ? (uint8_t)arm : arms[c];
    }
    free(keys);
}

static void round_apart(const pap_design *design, const pap_labelling *blocks,
                        const uint32_t *sizes, pap_pool *pool, uint32_t *counts)
{
    uint64_t *keys = pap_draw_keys(blocks, pool);
    for (size_t b = 0; b < blocks->count; b++) {
        double shares[PAP_MAX_ARMS];
        pap_design_shares(design, blocks->labels[b], shares);
        pap_arm_counts(shares, design->arm_count, sizes[b], uniform_of(keys[b]),
                       counts + b * design->arm_count);
    }
    free(keys);
}

/* The blocks come in a random order, so nobody knows whose remainders will be set against whose. */
static void round_together(const pap_design *design, const pap_labelling *blocks,
                           const uint32_t *sizes, pap_pool *pool, uint32_t *counts)
{
    uint32_t *order = pap_draw_order(blocks, NULL, 1, pool);
    const pap_digest key = pap_seed_key(blocks->seed, "remainders", "");
    pap_random random;
    pap_random_start(&random, &key, 0);
    pap_rounding *rounding = pap_rounding_start(design->arm_count, &random);
    for (const uint32_t *b = order; b < order + blocks->count; b++) {
        double shares[PAP_MAX_ARMS];
        pap_design_shares(design, blocks->labels[*b], shares);
        pap_rounding_add(rounding, shares, sizes[*b], counts + *b * design->arm_count);
    }
    pap_rounding_finish(rounding);
    free(order);
}

static void fill_blocks(const pap_design *design, const pap_layout *layout,
                        const pap_labelling *clusters, pap_pool *pool, uint8_t *arms)
{
    const pap_labelling blocks = {clusters->seed, "round", layout->block_labels, layout->blocks};
    uint32_t *sizes = pap_alloc(layout->blocks, sizeof *sizes);
    for (size_t c = 0; c < layout->clusters; c++)
        sizes[layout->cluster_block[c]]++;
    uint32_t *counts = pap_alloc(layout->blocks, design->arm_count * sizeof *counts);
    (design->remainders_cancel ? round_together : round_apart)(design, &blocks, sizes, pool,
                                                               counts);

    uint32_t *order = pap_draw_order(clusters, layout->cluster_block, layout->blocks, pool);
    const uint32_t *next = order;
    for (size_t b = 0; b < layout->blocks; b++)
        for (size_t arm = 0; arm < design->arm_count; arm++)
            for (size_t i = 0; i < counts[b * design->arm_count + arm]; i++)
                arms[*next++] = (uint8_t)arm;
    free(order);
    free(counts);
    free(sizes);
}

const uint8_t *pap_assignment_draw(pap_arena *arena, const pap_design *design,
                                   const pap_layout *layout, const pap_digest *seed, pap_pool *pool)
{
    const pap_labelling clusters = {seed, "arm", layout->cluster_labels, layout->clusters};
    uint8_t *arms = PAP_NEW(arena, uint8_t, layout->clusters);
    if (design->type == PAP_BERNOULLI)
        draw_independently(design, &clusters, pool, arms);
    else
        fill_blocks(design, layout, &clusters, pool, arms);
    return arms;
}
