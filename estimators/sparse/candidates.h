/* The columns from which a lasso selects: the covariates and then any instruments, each cleared of
 * the controls that are always kept. Lassos of several columns share their products. */
#ifndef PAP_CANDIDATES_H
#define PAP_CANDIDATES_H

#include "estimators/regression/controls.h"

enum { PAP_PENALTY_FOLDS = 10, PAP_FEW_CANDIDATES = 1000 };

typedef struct {
    pap_regression *model;
    pap_controls kept;
    pap_basis basis; /* of those */
    size_t clusters; /* in the sample */
    const pap_term *terms;
    /* Past PAP_FEW_CANDIDATES covariates, a category's dummies are NULL until a lasso takes them
     * up. */
    double **columns;
    /* None is NULL at an estimator's version 1: sums by level round otherwise than products of
     * columns do, and that can move a selection. */
    bool dense;
    size_t count, covariates; /* the covariates come first */

    const double *squares; /* of each column */
    double **products;     /* of each column with all, or NULL until they are needed */

    /* If the penalty is cross-validated, the rows lie in runs that keep clusters whole. */
    size_t starts[PAP_PENALTY_FOLDS + 1];
    double *fold_sums[PAP_PENALTY_FOLDS], *fold_squares[PAP_PENALTY_FOLDS]; /* of each column */
} pap_candidates;

/* May reorder the model's sample. `instruments` may be NULL. */
PAP_MUST_USE pap_status pap_candidates_take(pap_regression *model, const pap_features *instruments,
                                            pap_candidates *out, pap_error *err);

/* The same with no instruments, and one more control that is kept. */
PAP_MUST_USE pap_status pap_candidates_take_beside(pap_regression *model, const pap_term *also_kept,
                                                   pap_candidates *out, pap_error *err);

/* Column j: as it is stored, or else worked out in `room`, a vector of the basis. Thread-safe. */
double *pap_candidates_column(const pap_candidates *candidates, size_t j, double *room);

/* out[v][j] = the product of vectors[v] and column j, in some rows, for j below `width`. Over all
 * rows, the vectors are residuals of the basis. */
typedef struct {
    const double *const *vectors;
    size_t count, width, first_row, rows;
    double *const *out;
} pap_crossing;

void pap_candidates_cross(const pap_candidates *candidates, const pap_crossing *crossing);

/* The same, where the vectors are these columns. */
void pap_candidates_cross_columns(const pap_candidates *candidates, const uint32_t *which,
                                  const pap_crossing *crossing);

/* Fills in `products` for these columns. */
void pap_candidates_multiply(const pap_candidates *candidates, const uint32_t *which, size_t count);

/* Fills in `columns` for these. */
void pap_candidates_store(const pap_candidates *candidates, const uint32_t *which, size_t count);

/* The names of the chosen terms from `first` up to `end`. */
json_t *pap_candidates_names(const pap_candidates *candidates, const bool *chosen, size_t first,
                             size_t end);

/* The kept controls, with the chosen covariates. */
pap_controls pap_candidates_controls(const pap_candidates *candidates, const bool *chosen);

/* The basis of those controls. */
pap_basis pap_candidates_basis(const pap_candidates *candidates, const bool *chosen);

#endif
