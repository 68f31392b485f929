/* Predictive mean matching on a bootstrap sample: one step of chained equations. */
#ifndef PAP_MATCHING_H
#define PAP_MATCHING_H

#include "base/memory.h"
#include "base/random.h"

typedef struct {
    uint32_t *rows;
    size_t count;
} pap_row_list;

typedef struct {
    size_t count;
    const double *const *predictors; /* complete columns, with no intercept */
    const double *values;            /* of the column to impute */
    size_t levels;                   /* 0 for numbers */
    pap_row_list observed;           /* the bootstrap sample, in which a row may repeat */
    pap_row_list missing;
} pap_mean_matching;

/* Sets donors[row] for each missing row. It reorders both lists. */
void pap_match_donors(const pap_mean_matching *matching, pap_random *random, uint32_t *donors);

#endif
