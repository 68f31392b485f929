/* One cluster's block of the residuals' covariance (hat.h). */
#ifndef PAP_HAT_BLOCK_H
#define PAP_HAT_BLOCK_H

#include "estimators/regression/hat.h"
#include "estimators/regression/sparse_rows.h"

/* Start it once for a hat, and move it from cluster to cluster. */
typedef struct {
    const pap_hat *hat;
    size_t n, room;
    double *cells; /* the block's rows of each factor's columns */
    uint32_t *group;
    double *totals; /* a place for each group, kept at 0 between uses */

    /* Its rows of Y, in the `met_count` columns that they meet. */
    size_t *starts, entry_room, met_count;
    uint32_t *places, *met, *place_of;
    double *values, *product, *weighed;
} pap_hat_block;

pap_hat_block pap_hat_block_start(const pap_hat *hat);
void pap_hat_block_move(pap_hat_block *block, const uint32_t *members, size_t n);
void pap_hat_block_free(pap_hat_block *block);

/* A pap_operator: the block times x. */
void pap_hat_block_times(const void *context, const double *x, double *out);

/* The columns of the factors, over all groups. */
size_t pap_hat_factor_columns(const pap_hat *hat);

/* The most entries that pap_hat_block_append adds for these rows. */
size_t pap_hat_block_size(const pap_hat *hat, const uint32_t *members, size_t n);

/* Appends c'F to a line of `out`, from column `offset`, and c'Y, from column `crossed_offset`. */
void pap_hat_block_append(const pap_hat_block *block, const double *c, size_t line, size_t offset,
                          size_t crossed_offset, pap_sparse_rows *out);

#endif
