/* The one matrix product, under Gram matrices and linear learners. */
#ifndef PAP_PRODUCTS_H
#define PAP_PRODUCTS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/isa.h"

/* How many doubles past its last one the matrix `b` must be readable. */
enum { PAP_PRODUCT_SLACK = 8 };

/* out[j][k] += a[r][j] * b[r][k], for each row r in turn. */
typedef struct {
    size_t rows;
    const double *a, *b;
    size_t a_count, a_stride, b_count, b_stride;
    double *const *out;
    bool lower; /* only k <= j + `offset` is wanted; the rest of `out` is left in any state */
    size_t offset;
} pap_product;

PAP_KERNEL_DECLARE(void, pap_product_add, (const pap_product *product));

#endif
