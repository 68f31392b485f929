/* Arithmetic on long columns. A sum keeps eight running totals, whatever the vector width, so it
 * has the same bits on every machine. */
#ifndef PAP_REGRESSION_VECTOR_H
#define PAP_REGRESSION_VECTOR_H

#include <stddef.h>

#include "base/isa.h"

typedef struct {
    double (*sum)(const double *x, size_t n);
    double (*dot)(const double *x, const double *y, size_t n);
    /* The sum of (x y)^2. */
    double (*dot_squares)(const double *x, const double *y, size_t n);
    /* y += a x */
    void (*add_scaled)(double *y, double a, const double *x, size_t n);
    /* y += a x^2 */
    void (*add_squares)(double *y, double a, const double *x, size_t n);
    /* out = x y */
    void (*multiply)(double *out, const double *x, const double *y, size_t n);
    /* y = a (y - shift) */
    void (*shift_scale)(double *y, double shift, double a, size_t n);
    /* Replaces the columns X by X L^-T, for rows `first` to `end`. L is lower triangular, with
     * `stride` between its rows. */
    void (*solve)(double *const *columns, size_t count, const double *lower, size_t stride,
                  size_t first, size_t end);
    /* out[k][j] = dot(a[j], b[k]), to the bit. */
    void (*cross)(const double *const *a, size_t a_count, const double *const *b, size_t b_count,
                  size_t n, double *const *out);
    /* y[k] -= the sum over j of factors[k][j] x[j], in that order. */
    void (*subtract)(double *const *y, size_t y_count, const double *const *x, size_t x_count,
                     size_t n, const double *const *factors);
} pap_vector_ops;

PAP_KERNEL_DECLARE(const pap_vector_ops *, pap_vector_table, (void));

static inline const pap_vector_ops *pap_vectors(void)
{
    return PAP_KERNEL_CHOOSE(pap_vector_table)();
}

#endif
