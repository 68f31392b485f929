/* Weighted rows over a linear learner's columns: rows of the data, or the sums of blocks. A block's
 * sums, at minus the inverse of its weight, are what centres a Gram matrix on the block's means. */
#ifndef PAP_REGRESSORS_H
#define PAP_REGRESSORS_H

#include "estimators/learners/linear/terms.h"

typedef struct {
    double value;
    uint32_t column;
} pap_sparse_entry;

typedef struct {
    size_t dense, target_count;
    size_t count;
    double *numbers; /* `dense` a row */
    double *targets; /* `target_count` a row */
    double *weight;
    size_t *starts; /* where each row's entries start, and the last one's end */
    pap_sparse_entry *entries;
} pap_regressors;

/* An empty sheet, with room for so many rows and entries. */
pap_regressors pap_regressors_new(pap_arena *arena, size_t dense, size_t target_count, size_t rows,
                                  size_t entries);

/* Adds up rows, to become one row of another sheet. */
typedef struct {
    double *columns, *targets;
    uint32_t *touched; /* the dummies that are not 0 */
    size_t touched_count;
} pap_column_sums;

pap_column_sums pap_tally_new(pap_arena *arena, size_t columns, size_t target_count);

/* Adds `factor`, which is positive, times the row. */
void pap_tally_add(pap_column_sums *tally, const pap_regressors *sheet, size_t row, double factor);

/* Appends the tally to the sheet, and clears it. */
void pap_tally_move(pap_column_sums *tally, double weight, pap_regressors *sheet);

/* The row times the coefficients. */
double pap_regressors_dot(const pap_regressors *sheet, size_t row, const double *coefficients);

/* With X the rows and W their weights, these add to `out`: the diagonal of X'WX; X'Wy for some
 * targets; the lower triangle of X'WX; some of its columns, where `position` gives each column's
 * place in `which` from 1, or 0; and X'WX times a vector. */
void pap_regressors_add_diagonal(const pap_regressors *sheet, double *out);
void pap_regressors_add_cross(const pap_regressors *sheet, size_t first, size_t count,
                              double *const *out);
void pap_regressors_add_gram(const pap_regressors *sheet, double *const *out);
void pap_regressors_add_columns(const pap_regressors *sheet, const uint32_t *which, size_t count,
                                const uint32_t *position, double *const *out);
void pap_regressors_add_product(const pap_regressors *sheet, const double *vector, double *out);

#endif
