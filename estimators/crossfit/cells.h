/* The rows of a cross-fit, its cells of block and fold, and the scheme that they allow:
 * docs/crossfit.md. */
#ifndef PAP_CROSSFIT_CELLS_H
#define PAP_CROSSFIT_CELLS_H

#include "estimators/design/sample.h"
#include "estimators/estimator.h"

typedef struct {
    uint32_t clusters[2]; /* control and treated */
    uint32_t block, fold;
    uint32_t next; /* the block's next cell, or 0 */
} pap_fold_cell;

typedef struct {
    const pap_layout *layout;
    const pap_folds *folds;
    const double *d;
    bool known_p, two_fold;
    pap_sample kept;   /* shares, cells and the scheme come from these rows */
    pap_sample summed; /* those of the subgroup */

    pap_fold_cell *cells; /* from 1 */
    size_t cell_count;
    uint32_t *of_cluster;  /* 0 outside `kept` */
    unsigned char *arm;    /* of each cluster */
    pap_fold_cell *blocks; /* each block's totals; `next` is its first cell */
    double *share;         /* treated, in each block */
    uint32_t *sizes;       /* each cluster's summed rows */

    /* Under two_fold with several blocks, else NULL: for each block, the variance of its clusters'
     * sizes over their mean square. */
    double *unevenness;
} pap_fold_cells;

/* Data with nothing to compare, or too few folds for its scheme, is bad input. */
PAP_MUST_USE pap_status pap_cells_build(const pap_job *job, pap_arena *arena, pap_fold_cells *out,
                                        pap_error *err);

/* The position of the block's cell in that fold, or 0, which is an empty cell. */
static inline uint32_t pap_cell_find(const pap_fold_cells *cells, uint32_t block, uint32_t fold)
{
    uint32_t at = cells->blocks[block].next;
    while (at && cells->cells[at].fold != fold)
        at = cells->cells[at].next;
    return at;
}

/* The chance of treatment by which the row's residual is weighted. */
double pap_cells_chance(const pap_fold_cells *cells, uint32_t row);

#endif
