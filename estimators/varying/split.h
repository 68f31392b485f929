/* A trial split in two, without a look at treatment: one part picks, and the rest estimates. Each
 * is cross-fitted as if it were the whole file, with its own folds and shares treated. */
#ifndef PAP_VARYING_SPLIT_H
#define PAP_VARYING_SPLIT_H

#include "estimators/learners/trainer.h"
#include "estimators/varying/scores.h"

typedef struct {
    pap_job job; /* rows of the other part have no outcome */
    pap_prepared_learner learner;
} pap_sample_part;

typedef struct {
    pap_sample_part pickers, rest;
    const double *picks; /* 1 or 0, for each row of the table */
} pap_sample_split;

/* `out` must stay where it is. */
PAP_MUST_USE pap_status pap_sample_split_of(pap_model_fit *fit, double share, pap_sample_split *out,
                                            pap_error *err);

typedef struct {
    double estimate, variance, df; /* NaN where there is none */
    const uint32_t *rows;
    const double *residuals; /* each of those rows' outcome, less its adjustment */
    size_t count, dropped_blocks;
} pap_subgroup_effect;

/* The cross-fit of the part's rows that are `inside`. It has no rows if no block has both arms. */
PAP_MUST_USE pap_status pap_subgroup_effect_in(pap_arena *arena, const pap_sample_part *part,
                                               const bool *inside, pap_subgroup_effect *out,
                                               pap_error *err);

#endif
