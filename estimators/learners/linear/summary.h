/* What linear learners keep of one batch. Fits add summaries up; none is ever subtracted. */
#ifndef PAP_LINEAR_SUMMARY_H
#define PAP_LINEAR_SUMMARY_H

#include "estimators/learners/linear/regressors.h"

/* Blocks that lie wholly in the batch are centred here. The others wait for the fit. */
typedef struct {
    double *gram;        /* X'WX; NULL where the rows are less to keep */
    pap_regressors rows; /* empty if there is a `gram` */
    double *diagonal;
    double **cross; /* X'Wy for each target */

    double weight, *sums, *squares; /* of w, wx and wx^2, with nothing centred */

    pap_regressors cells; /* the sums of each block that is not centred, with its weight */
    uint32_t *cell_block;
} pap_summary;

/* A learner's `summarise`. */
const void *pap_summary_build(const pap_covariates *covariates, const void *prepared,
                              const pap_batch *batch, pap_arena *arena);

#endif
