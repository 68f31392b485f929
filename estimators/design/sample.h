/* The rows that a hypothesis uses, and its clusters' scores. */
#ifndef PAP_SAMPLE_H
#define PAP_SAMPLE_H

#include "estimators/design/frame.h"

typedef enum {
    PAP_SAMPLE_CONTRAST = 0, /* the contrast's rows that have an outcome */
    PAP_SAMPLE_SUBGROUP = 1, /* of those, the subgroup's */
    PAP_SAMPLE_BOTH_ARMS = 2 /* and then without blocks that are left with one arm */
} pap_sample_flags;

typedef struct {
    uint32_t *rows; /* rising */
    size_t count;
    size_t dropped_blocks; /* a finding reports them under that name */
} pap_sample;

/* Whether the row is in the contrast and the subgroup, and has an outcome. */
static inline bool pap_view_uses(const pap_view *view, size_t row)
{
    return !isnan(view->y[row]) && !isnan(view->d[row]) && (!view->inside || view->inside[row]);
}

/* Whether two views differ in nothing but the values of their outcomes. */
bool pap_views_share_rows(const pap_view *a, const pap_view *b, size_t rows);

pap_sample pap_sample_take(pap_arena *arena, const pap_layout *layout, const pap_view *view,
                           unsigned flags);

/* The rows of the subgroup that also have a weight, take-up and instruments, if the hypothesis's
 * estimator names any; with `both_arms`, only those in blocks that have both. */
pap_sample pap_sample_analysed(pap_arena *arena, const pap_frame *frame,
                               const pap_hypothesis *hypothesis, const pap_view *view,
                               bool both_arms);

/* Centres `scores`, a total for each cluster, so that their products give the covariance of two
 * estimates: within each arm of a group that has two clusters in both; while a smaller group
 * gives its total, less the mean of such totals, at the first cluster of its block. `group` gives
 * each cluster's, below `groups`, and is NULL if the groups are the blocks. Clusters outside
 * `sample` get 0. Scores of an observational design are not centred, so need no call. */
void pap_scores_centre(const pap_layout *layout, const pap_view *view, const pap_sample *sample,
                       const uint32_t *group, size_t groups, double *scores);

#endif
