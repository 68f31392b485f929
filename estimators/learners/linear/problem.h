/* Weighted least squares on some batches, centred on their block means: G = X'WX and c = X'Wy. G's
 * columns and products come from the summaries, as they are needed. */
#ifndef PAP_LINEAR_PROBLEM_H
#define PAP_LINEAR_PROBLEM_H

#include "estimators/learners/linear/summary.h"

/* The most inner folds. Batch i is in inner fold i mod their number. */
enum { PAP_INNER_FOLDS = 5 };

typedef struct {
    const pap_training *training;
    size_t count; /* of columns */
    const pap_summary **summaries;
    size_t summary_count;
    pap_regressors centring; /* of the blocks that the summaries left */
    uint32_t *row_of_block;  /* in `centring`, from 1; or 0 */
    double weight;           /* of all its rows */
    double *means;           /* over all its rows */
    double *cross;
    double *diagonal; /* 0 for a column that does not vary within blocks */
    double *floors;   /* a column of which no more is left is collinear */
    double **stored;  /* G's lower triangle, after pap_problem_store */
} pap_linear_problem;

/* The options of ridge and the lasso. */
extern const pap_option pap_penalty_options[];

/* How many inner folds the fit has. */
size_t pap_inner_folds(const pap_training *training);

/* The fit's problem without one inner fold; PAP_INNER_FOLDS leaves none out. */
pap_linear_problem pap_problem_build(pap_arena *arena, const pap_training *training,
                                     size_t without);

/* Adds column which[k] of G to out[k]. `context` is the problem. */
void pap_problem_columns(const void *context, const uint32_t *which, size_t count,
                         double *const *out);

/* Adds the lower triangle of G to `out`, by rows; the rest is left in any state. */
void pap_problem_gram(const pap_linear_problem *problem, double *const *out);

/* Makes ready for products, by adding G up once unless the rows are less to read. */
void pap_problem_store(pap_arena *arena, pap_linear_problem *problem);

/* Sets `out` to G times the vector. */
void pap_problem_multiply(const pap_linear_problem *problem, const double *vector, double *out);

/* Sets out[i] to the coefficients times the columns of rows[i], less their means in its block. */
void pap_problem_predict(const pap_linear_problem *problem, const double *coefficients,
                         const uint32_t *rows, size_t count, double *out);

/* The same, less the means of all blocks, for the rows of one inner fold, at their places among
 * the training rows. */
void pap_problem_hold_out(const pap_linear_problem *whole, size_t fold, const double *coefficients,
                          double *held_out);

#endif
