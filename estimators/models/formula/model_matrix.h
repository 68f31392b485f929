/* The model matrix of a list of terms, coded as R's model.matrix codes it. Columns are made on
 * demand, so a row holds only those that it needs. */
#ifndef PAP_MODEL_MATRIX_H
#define PAP_MODEL_MATRIX_H

#include "estimators/models/formula/sample.h"

typedef enum {
    PAP_CODING_NUMBER,  /* the variable's value */
    PAP_CODING_MISSING, /* 1 where it has none */
    PAP_CODING_DUMMY,   /* 1 at `level` */
    PAP_CODING_SUM      /* the same, and -1 at the reference level */
} pap_coding_kind;

typedef struct {
    pap_coding_kind kind;
    size_t variable;
    uint32_t level;
} pap_coding;

typedef struct {
    pap_coefficient_name name;
    const pap_coding *codings; /* the column is their product; the intercept has none */
    size_t coding_count;
} pap_matrix_column;

typedef struct {
    const pap_matrix_column *columns; /* the intercept is the first, if there is one */
    size_t count;
    bool intercept;
} pap_model_matrix;

typedef enum {
    PAP_INTERCEPT_AS_WRITTEN,
    PAP_INTERCEPT_ABSORBED /* by fixed effects, cut points or a baseline hazard: it has no column,
                              and categories are coded as if it had */
} pap_intercept;

/* `before` are terms that the model has besides, which decide the coding but get no column; it may
 * be NULL. More columns or cells than the limits allow are bad input. */
PAP_MUST_USE pap_status pap_model_matrix_build(pap_arena *arena, const pap_model_sample *sample,
                                               const pap_term_list *terms,
                                               const pap_term_list *before, pap_intercept intercept,
                                               pap_model_matrix *out, pap_error *err);

/* Sets `out` to the column in each of `n` rows, given the values of the formula's variables. */
void pap_matrix_column_fill(const pap_matrix_column *column, const pap_values *values, size_t n,
                            double *out);

/* Every column, in the sample's rows. */
double **pap_model_matrix_dense(pap_arena *arena, const pap_model_sample *sample,
                                const pap_model_matrix *matrix);

/* "arm['low dose']:`log(x)`", as a term would have it. */
const char *pap_coefficient_text(pap_arena *arena, const pap_coefficient_name *name);

#endif
