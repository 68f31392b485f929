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

/* A symmetric matrix G that is diagonal up to column `first`, and then has copies of a dense block
 * along its diagonal. Each column is multiplied by its sign, which is the same within a copy. */
typedef struct {
    const double *signs;
    size_t first, size;
    const double *block; /* `size` by `size` */
} pap_sparse_metric;

/* The diagonal of A G A'. */
double *pap_sparse_rows_product_diagonal(pap_arena *arena, const pap_sparse_rows *a,
                                         const pap_sparse_metric *metric);

/* The sum of the squared entries of A G A', in memory that is linear in A's and the block's. */
double pap_sparse_rows_product_squares(pap_arena *arena, const pap_sparse_rows *a,
                                       const pap_sparse_metric *metric);

/* out = the rows and columns `index` of a matrix, `size` by `size`, times x. */
void pap_metric_times(const double *matrix, size_t size, const uint32_t *index, size_t count,
                      const double *x, double *out);

#endif
