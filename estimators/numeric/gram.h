/* Sums of products of columns. Each sum runs in row order, so its bits depend on its own two
 * columns alone: not on the other columns, the threads or the instruction set. */
#ifndef PAP_GRAM_H
#define PAP_GRAM_H

#include "base/pool.h"

/* out[j * count + k] = sum of x_j x_k. Nothing is centred. */
void pap_gram(const double *const *columns, size_t count, size_t rows, pap_pool *pool, double *out);

/* The same for columns that are made on demand, already scaled by the roots of any weights.
 * `fill` sets out[i * stride] to the column's value in row first + i, for i below `rows`. */
typedef struct {
    size_t count, rows;
    void (*fill)(const void *context, size_t column, size_t first, size_t rows, double *out,
                 size_t stride);
    const void *context;
} pap_gram_source;

void pap_gram_of(const pap_gram_source *source, pap_pool *pool, double *out);

/* Copies the lower triangle of a square matrix to the upper. */
void pap_gram_mirror(double *gram, size_t count);

/* out[k][j] = sum of a_j b_k, for a few columns b that carry any weights. */
void pap_gram_cross(const double *const *a, size_t a_count, const double *const *b, size_t b_count,
                    size_t rows, double *const *out);

#endif
