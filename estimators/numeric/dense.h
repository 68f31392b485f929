/* Small dense matrices, row by row, for code that should read like its formulas. Each result is
 * new and lives in the arena. Products have the same bits on every machine. */
#ifndef PAP_DENSE_H
#define PAP_DENSE_H

#include <stdbool.h>

#include "base/memory.h"

/* The values come from pap_dense_new, which leaves the room that products read past the end. */
typedef struct {
    size_t rows, columns;
    double *values;
} pap_dense;

static inline double *pap_dense_row(pap_dense a, size_t row)
{
    return a.values + row * a.columns;
}

pap_dense pap_dense_new(pap_arena *arena, size_t rows, size_t columns);
pap_dense pap_dense_identity(pap_arena *arena, size_t size);
pap_dense pap_dense_of(pap_arena *arena, const double *values, size_t rows, size_t columns);
pap_dense pap_dense_transpose(pap_arena *arena, pap_dense a);

/* A copy of the part that starts at (top, left). */
pap_dense pap_dense_part(pap_arena *arena, pap_dense a, size_t top, size_t left, size_t rows,
                         size_t columns);

/* A B, A'B, and A'M B for a symmetric M. */
pap_dense pap_dense_times(pap_arena *arena, pap_dense a, pap_dense b);
pap_dense pap_dense_cross(pap_arena *arena, pap_dense a, pap_dense b);
pap_dense pap_dense_form(pap_arena *arena, pap_dense a, pap_dense middle, pap_dense b);

/* out += A'B, and out += scale A. */
void pap_dense_add_cross(pap_dense out, pap_dense a, pap_dense b);
void pap_dense_add(pap_dense out, double scale, pap_dense a);
void pap_dense_scale(pap_dense a, double scale);

/* The sum of the products of matching entries, which is tr(A'B). */
double pap_dense_inner(pap_dense a, pap_dense b);

/* x'A y. */
double pap_dense_between(const double *x, pap_dense a, const double *y);

/* The inverse of a symmetric matrix among the rows that the earlier ones do not determine, with
 * zeros for the others: a generalised inverse. Only the lower triangle is read. A row is determined
 * if no more than `share` of its diagonal is left. */
typedef struct {
    pap_dense inverse;
    pap_dense whitener; /* W, with a row for each that is kept: W A W' = I and W'W = inverse */
    size_t rank;
    double log_determinant;
} pap_inversion;

pap_inversion pap_dense_invert(pap_arena *arena, pap_dense a, double share);

/* Returns a symmetric matrix's eigenvectors as rows, and fills `values` in the same order. */
pap_dense pap_dense_eigen(pap_arena *arena, pap_dense a, double *values);

#endif
