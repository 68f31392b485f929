/* The covariance V of a model's errors, as restricted maximum likelihood needs to know it.
 *
 * V is linear in the entries of some small covariance matrices, its blocks. Each block is L L' for
 * a lower triangular root L, which may be singular. V_a is the derivative of V in entry a, and B is
 * the regressors with the outcome as a last column. */
#ifndef PAP_COVARIANCE_STRUCTURE_H
#define PAP_COVARIANCE_STRUCTURE_H

#include "estimators/numeric/dense.h"

/* A place in a block, on or below its diagonal. It stands for an entry of the block, with its
 * mirror image, and for the entry of the root. */
typedef struct {
    size_t block, row, column;
} pap_block_entry;

typedef struct {
    double *traces;        /* tr(V⁻¹ V_a) */
    pap_dense *crosses;    /* B'V⁻¹ V_a V⁻¹B */
    pap_dense pair_traces; /* tr(V⁻¹ V_a V⁻¹ V_b), for b ≤ a */
} pap_covariance_slopes;

/* Each function adds to outputs that start as zeros, and may rely on the ones before it having run.
 * M_ab is B'V⁻¹ V_a V⁻¹ V_b V⁻¹B. */
typedef struct {
    size_t count;
    const pap_block_entry *entries;
    const double *start; /* for the roots' entries */
    bool relative;       /* V is the errors' covariance over a further residual variance */
    void *context;

    /* log |V| and B'V⁻¹B at the roots' entries. False if V is singular. */
    bool (*factor)(void *context, const double *roots, double *log_determinant, pap_dense cross);
    void (*differentiate)(void *context, const pap_covariance_slopes *out);

    /* tr(K M_ab) for b ≤ a, where K is symmetric. */
    void (*contract)(void *context, pap_dense k, pap_dense out);

    /* The sum over all a and b of weights[a][b] M_ab, where the weights are symmetric. */
    void (*combine)(void *context, pap_dense weights, pap_dense out);
} pap_covariance_structure;

/* For symmetric squares of side `size`, and E_a the derivative of a block in its entry a: tr(E_a
 * X), and tr(E_a X E_b Y). */
static inline double pap_entry_trace(const pap_block_entry *a, const double *x, size_t size)
{
    return (a->row == a->column ? 1 : 2) * x[a->row * size + a->column];
}

static inline double pap_entries_trace(const pap_block_entry *a, const double *x,
                                       const pap_block_entry *b, const double *y, size_t size)
{
    const size_t i = a->row * size, j = a->column * size, k = b->row, l = b->column;
    return (x[j + k] * y[i + l] + x[j + l] * y[i + k] + x[i + k] * y[j + l] + x[i + l] * y[j + k]) *
           (i == j ? 0.5 : 1) * (k == l ? 0.5 : 1);
}

#endif
