/* A sparse matrix, line by line, and the size of its signed product with itself. */
#ifndef PAP_SPARSE_ROWS_H
#define PAP_SPARSE_ROWS_H

#include <stdint.h>

#include "base/memory.h"

/* Line i holds entries starts[i] up to ends[i]. */
typedef struct {
    size_t lines, width, *starts, *ends;
    uint32_t *index;
    double *value;
} pap_sparse_rows;

/* An empty matrix whose lines have room for `sizes` entries. It takes over `sizes`. */
pap_sparse_rows pap_sparse_rows_new(pap_arena *arena, size_t lines, size_t width, size_t *sizes);

/* Threads may append to different lines. */
static inline void pap_sparse_rows_append(pap_sparse_rows *matrix, size_t line, size_t index,
                                          double value)
{
    if (value == 0)
        return;
    matrix->index[matrix->ends[line]] = (uint32_t)index;
    matrix->value[matrix->ends[line]++] = value;
}

/* The sum of the squared entries of A diag(signs) A', in memory that is linear in A's. */
double pap_sparse_rows_product_squares(pap_arena *arena, const pap_sparse_rows *a,
                                       const double *signs);

#endif
