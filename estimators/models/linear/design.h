/* The right-hand side of a linear model, which serves every outcome that has its rows. As in
 * regression/basis.h, a vector has a value for each row times the root of its weight. */
#ifndef PAP_LINEAR_DESIGN_H
#define PAP_LINEAR_DESIGN_H

#include "estimators/models/model.h"
#include "estimators/regression/sandwich.h"

typedef struct {
    const char *cause;       /* if set, why nothing can be fitted */
    pap_model_matrix matrix; /* the regressors, and then what is instrumented */
    const char **causes;     /* for each column, why it is dropped, or NULL */
    const double *means;     /* each column's, by the weights */
    double mass;             /* the sum of the weights */
    bool centred;            /* there is an intercept, or there are effects */

    /* The effects, and the columns made orthonormal; an instrumented one is fitted first. Column k
     * of the basis is the sum over j of map[k][j] times the matrix's, less the effects. */
    pap_basis basis;
    double **map;
    pap_errors errors;

    size_t instrumented;      /* so many of the last columns */
    double **stage_residuals; /* of each of those, from the regressors and instruments */
    pap_basis stage;          /* the regressors, */
    size_t first_instrument;  /* and from this column on, the instruments */
} pap_linear_design;

/* A row's `prepare`. */
PAP_MUST_USE pap_status pap_linear_prepare(const pap_model_job *job, pap_arena *arena,
                                           const void **out, pap_error *err);

/* Sets the vector `x` from a column of the matrix. */
void pap_linear_column(const pap_basis *basis, const pap_model_sample *sample,
                       const pap_matrix_column *column, double *x);

/* Refuses an `se` that does not suit so many ways of clustering. */
PAP_MUST_USE pap_status pap_linear_check_errors(const pap_model *model, size_t ways,
                                                const char *cluster, pap_error *err);

#endif
