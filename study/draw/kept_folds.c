#include "study/draw/kept_folds.h"

#include <stdlib.h>

#include "estimators/design/order.h"
#include "study/files/pack.h"

/* What is dealt whole to a fold: the blocks, or the clusters. */
typedef struct {
    const char *const *labels;
    size_t count;
    const uint32_t *of_row;
} cards;

static cards cards_of(const pap_layout *layout, bool blocks)
{
    return blocks ? (cards){layout->block_labels, layout->blocks, layout->block}
                  : (cards){layout->cluster_labels, layout->clusters, layout->cluster};
}

bool pap_plan_draws_folds(const pap_plan *plan)
{
    return plan->folds.count && !plan->folds.file;
}

pap_status pap_roster_folds(const pap_roster *rosters, size_t count, const pap_plan *plan,
                            pap_pool *pool, pap_arena *arena, const pap_folds **out, pap_error *err)
{
    pap_folds *all = PAP_NEW(arena, pap_folds, count);
    size_t dealt = 0;
    for (size_t i = 0; i < count; i++) {
        const pap_roster *roster = &rosters[i];
        const pap_layout *layout = &roster->layout;
        pap_folds *folds = &all[i];
        const pap_status status =
            pap_folds_build(plan, layout, &roster->seed, pool, arena, folds, err);
        if (status != PAP_OK)
            return status;
        if (dealt && pap_plan_draws_folds(plan)) {
            uint32_t *turned = PAP_NEW(arena, uint32_t, layout->rows);
            for (size_t row = 0; row < layout->rows; row++)
                turned[row] = (uint32_t)((folds->of_row[row] + dealt) % folds->count);
            folds->of_row = turned;
        }
        dealt += cards_of(layout, pap_folds_keep_blocks(plan, layout)).count;
    }
    *out = all;
    return PAP_OK;
}

static void keep_and_deal(const pap_layout *before, const pap_layout *after, bool by_block,
                          const pap_digest *seed, pap_pool *pool, pap_arena *arena,
                          pap_folds *folds)
{
    const cards old = cards_of(before, by_block), now = cards_of(after, by_block);
    uint32_t *old_fold = pap_alloc(old.count, sizeof *old_fold);
    for (size_t row = 0; row < before->rows; row++)
        old_fold[old.of_row[row]] = folds->of_row[row];
    uint32_t *fold = pap_labels_match(arena, now.labels, now.count, old.labels, old.count);
    const pap_labelling labelling = {seed, by_block ? "block" : "fold", now.labels, now.count};
    uint32_t *order = pap_draw_order(&labelling, by_block ? NULL : after->cluster_block,
                                     by_block ? 1 : after->blocks, pool);
    for (size_t i = 0, dealt = old.count; i < now.count; i++) {
        uint32_t *own = &fold[order[i]];
        *own = *own == PAP_NO_CODE ? (uint32_t)(dealt++ % folds->count) : old_fold[*own];
    }
    uint32_t *of_row = PAP_NEW(arena, uint32_t, after->rows);
    for (size_t row = 0; row < after->rows; row++)
        of_row[row] = fold[now.of_row[row]];
    folds->of_row = of_row;
    free(order);
    free(old_fold);
}

pap_status pap_corrected_folds(const pap_data *first, const pap_plan *plan,
                               const pap_layout *layout, pap_pool *pool, pap_arena *arena,
                               pap_folds *out, pap_error *err)
{
    const pap_digest *seed = &first->entry->hash;
    const pap_plan *then = first->version->plan;
    if (!pap_plan_draws_folds(plan) || !plan->design.block != !then->design.block ||
        !plan->design.cluster != !then->design.cluster)
        return pap_folds_build(plan, layout, seed, pool, arena, out, err);
    pap_layout before;
    pap_status status =
        pap_layout_build(first->units, then->id, &then->design, arena, &before, err);
    if (status == PAP_OK)
        status = pap_folds_build(plan, &before, seed, pool, arena, out, err);
    if (status == PAP_OK)
        keep_and_deal(&before, layout, pap_folds_keep_blocks(plan, &before), seed, pool, arena,
                      out);
    return status;
}
