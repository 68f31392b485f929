/* The dummies of one category in a matrix. A row has at most one, so their products take one pass
 * over the rows, however many they are. */
#ifndef PAP_DUMMY_RUN_H
#define PAP_DUMMY_RUN_H

#include "estimators/design/matrix.h"

/* A matrix with no `extra` rows, as its last columns that are one category's, and the rest. */
typedef struct {
    const pap_matrix *whole;
    pap_matrix rest;
    uint32_t *of_row; /* the column that is 1 in each row, or whole->count */
} pap_dummy_run;

/* With `sparse` false, or few dummies, all columns are in `rest`. */
pap_dummy_run pap_dummy_run_of(pap_arena *arena, const pap_matrix *matrix, bool sparse);

/* As pap_matrix_times, pap_matrix_cross, and pap_matrix_gram with one group. */
void pap_dummy_run_times(const pap_dummy_run *run, const double *coefficients, double *out);
void pap_dummy_run_cross(const pap_dummy_run *run, const double *values, double *out);
void pap_dummy_run_gram(const pap_dummy_run *run, const double *weights, pap_pool *pool,
                        double *out);

#endif
