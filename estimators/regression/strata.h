/* Blocks as separate experiments, each weighted by its share of the sample. */
#ifndef PAP_STRATA_H
#define PAP_STRATA_H

#include "estimators/regression/regression.h"

typedef struct {
    double mass[2], sum[2]; /* of the weights, and of the weighted outcomes, by arm */
    uint32_t clusters[2];
    double share, difference; /* both 0 unless it has both arms */
} pap_stratum;

typedef struct {
    pap_stratum *blocks;
    const uint32_t *rows[2]; /* of each arm */
    size_t n[2];
    double estimate; /* NaN if no block has both arms */
} pap_strata;

/* `sample` has only blocks with both arms under `view`. */
pap_strata pap_strata_build(pap_arena *arena, const pap_regression *model, const pap_view *view,
                            const pap_sample *sample);

/* Adds to `factors`, for each row of the frame, that of its outcome in the blocked difference. */
void pap_strata_factors(const pap_regression *model, const pap_strata *strata, double *factors);

/* Whether the block is in use, but has too few clusters in an arm for a variance of its own. */
bool pap_stratum_is_small(const pap_stratum *block);

/* One arm's regression on its blocks, with the influence that its rows have on the blocked
 * difference. Small blocks are given none. Its residuals are NULL. */
pap_piece pap_strata_piece(pap_arena *arena, const pap_regression *model, const pap_strata *strata,
                           int arm);

/* The variance that small blocks add, pooled as pairs are, with its degrees of freedom. Adds their
 * scores to `scores` unless that is NULL. */
pap_spread pap_strata_small(const pap_regression *model, const pap_strata *strata, double *scores);

#endif
