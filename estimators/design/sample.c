#include "estimators/design/sample.h"

#include <stdlib.h>

static void keep_blocks_with_both_arms(const pap_layout *layout, const pap_view *view,
                                       pap_sample *sample)
{
    enum { CONTROL = 1, TREATED = 2, BOTH = 3 };
    unsigned char *arms = pap_alloc(layout->blocks, 1);
    for (size_t i = 0; i < sample->count; i++) {
        unsigned char *seen = &arms[layout->block[sample->rows[i]]];
        if (*seen != BOTH)
            *seen |= view->d[sample->rows[i]] != 0 ? TREATED : CONTROL;
    }
    for (size_t block = 0; block < layout->blocks; block++)
        sample->dropped_blocks += arms[block] && arms[block] != BOTH;
    if (sample->dropped_blocks) {
        size_t kept = 0;
        for (size_t i = 0; i < sample->count; i++)
            if (arms[layout->block[sample->rows[i]]] == BOTH)
                sample->rows[kept++] = sample->rows[i];
        sample->count = kept;
    }
    free(arms);
}

bool pap_views_share_rows(const pap_view *a, const pap_view *b, size_t rows)
{
    bool same = a->d == b->d && a->inside == b->inside && a->features == b->features;
    for (size_t row = 0; same && row < rows; row++)
        same = !isnan(a->y[row]) == !isnan(b->y[row]);
    return same;
}

pap_sample pap_sample_take(pap_arena *arena, const pap_layout *layout, const pap_view *view,
                           unsigned flags)
{
    const bool *inside = flags & PAP_SAMPLE_SUBGROUP ? view->inside : NULL;
    pap_sample sample = {.rows = PAP_NEW(arena, uint32_t, layout->rows)};
    for (uint32_t row = 0; row < layout->rows; row++)
        if (!isnan(view->y[row]) && !isnan(view->d[row]) && (!inside || inside[row]))
            sample.rows[sample.count++] = row;
    if ((flags & PAP_SAMPLE_BOTH_ARMS) && view->binary)
        keep_blocks_with_both_arms(layout, view, &sample);
    return sample;
}

static void require(const pap_column *column, bool nonzero, bool *inside, size_t rows)
{
    for (size_t row = 0; column && row < rows; row++)
        inside[row] = inside[row] && (column->numbers ? !isnan(column->numbers[row]) &&
                                                            !(nonzero && column->numbers[row] == 0)
                                                      : column->codes[row] != PAP_NO_CODE);
}

pap_sample pap_sample_analysed(pap_arena *arena, const pap_frame *frame,
                               const pap_hypothesis *hypothesis, const pap_view *view,
                               bool both_arms)
{
    const json_t *options = hypothesis->model->options;
    const json_t *instruments = json_object_get(options, "instruments");
    const size_t rows = frame->layout.rows, count = json_array_size(instruments);
    bool *inside = PAP_NEW(arena, bool, rows);
    for (size_t row = 0; row < rows; row++)
        inside[row] = !view->inside || view->inside[row];
    for (size_t i = 0; i < count + 2; i++) {
        const char *name = i < count
                               ? json_string_value(json_array_get(instruments, i))
                               : pap_json_text(options, i == count ? "endogenous" : "weights");
        require(name ? pap_frame_column(frame, name) : NULL, i > count, inside, rows);
    }
    pap_view narrowed = *view;
    narrowed.inside = inside;
    return pap_sample_take(arena, &frame->layout, &narrowed,
                           PAP_SAMPLE_SUBGROUP | (both_arms ? PAP_SAMPLE_BOTH_ARMS : 0));
}

typedef struct {
    double sum[2];
    uint32_t clusters[2], block;
} group_totals;

static bool is_large(const group_totals *group)
{
    return group->clusters[0] >= 2 && group->clusters[1] >= 2;
}

static bool is_small(const group_totals *group)
{
    return !is_large(group) && group->clusters[0] + group->clusters[1] > 0;
}

/* The block's first cluster holds the score, so that every hypothesis puts it in one place. */
static void score_small_groups(const pap_layout *layout, const group_totals *totals, size_t groups,
                               double *scores)
{
    double sum = 0, count = 0;
    for (size_t g = 0; g < groups; g++)
        if (is_small(&totals[g])) {
            sum += totals[g].sum[0] + totals[g].sum[1];
            count++;
        }
    if (count == 0)
        return;
    uint32_t *first = pap_alloc(layout->blocks, sizeof *first);
    for (size_t cluster = layout->clusters; cluster-- > 0;)
        first[layout->cluster_block[cluster]] = (uint32_t)cluster;
    const double mean = count > 1 ? sum / count : 0;
    for (size_t g = 0; g < groups; g++)
        if (is_small(&totals[g]))
            scores[first[totals[g].block]] += totals[g].sum[0] + totals[g].sum[1] - mean;
    free(first);
}

void pap_scores_centre(const pap_layout *layout, const pap_view *view, const pap_sample *sample,
                       const uint32_t *group, size_t groups, double *scores)
{
    if (!group) {
        group = layout->cluster_block;
        groups = layout->blocks;
    }
    unsigned char *arm = pap_alloc(layout->clusters, 1); /* plus one; 0 outside the sample */
    group_totals *totals = pap_alloc(groups, sizeof *totals);
    for (size_t i = 0; i < sample->count; i++)
        arm[layout->cluster[sample->rows[i]]] = view->d[sample->rows[i]] != 0 ? 2 : 1;
    for (size_t cluster = 0; cluster < layout->clusters; cluster++) {
        if (!arm[cluster])
            continue;
        group_totals *own = &totals[group[cluster]];
        own->sum[arm[cluster] - 1] += scores[cluster];
        own->clusters[arm[cluster] - 1]++;
        own->block = layout->cluster_block[cluster];
    }
    for (size_t cluster = 0; cluster < layout->clusters; cluster++) {
        const group_totals *own = arm[cluster] ? &totals[group[cluster]] : NULL;
        if (own && is_large(own))
            scores[cluster] -= own->sum[arm[cluster] - 1] / own->clusters[arm[cluster] - 1];
        else
            scores[cluster] = 0;
    }
    score_small_groups(layout, totals, groups, scores);
    free(totals);
    free(arm);
}
