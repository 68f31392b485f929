#include "estimators/numeric/dense.h"

#include <assert.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <string.h>

#include "base/elementary.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/products.h"
#include "estimators/regression/vector.h"

pap_dense pap_dense_new(pap_arena *arena, size_t rows, size_t columns)
{
    return (pap_dense){rows, columns, PAP_NEW(arena, double, (rows * columns) + PAP_PRODUCT_SLACK)};
}

pap_dense pap_dense_identity(pap_arena *arena, size_t size)
{
    const pap_dense identity = pap_dense_new(arena, size, size);
    for (size_t i = 0; i < size; i++)
        pap_dense_row(identity, i)[i] = 1;
    return identity;
}

pap_dense pap_dense_of(pap_arena *arena, const double *values, size_t rows, size_t columns)
{
    const pap_dense copy = pap_dense_new(arena, rows, columns);
    memcpy(copy.values, values, rows * columns * sizeof *values);
    return copy;
}

pap_dense pap_dense_transpose(pap_arena *arena, pap_dense a)
{
    enum { BAND = 8 }; /* rows that are read together, so that whole cache lines are written */
    const pap_dense turned = pap_dense_new(arena, a.columns, a.rows);
    for (size_t top = 0; top < a.rows; top += BAND)
        for (size_t j = 0; j < a.columns; j++)
            for (size_t i = top; i < top + BAND && i < a.rows; i++)
                pap_dense_row(turned, j)[i] = pap_dense_row(a, i)[j];
    return turned;
}

pap_dense pap_dense_part(pap_arena *arena, pap_dense a, size_t top, size_t left, size_t rows,
                         size_t columns)
{
    assert(top + rows <= a.rows && left + columns <= a.columns);
    const pap_dense part = pap_dense_new(arena, rows, columns);
    for (size_t i = 0; i < rows; i++)
        memcpy(pap_dense_row(part, i), pap_dense_row(a, top + i) + left, columns * sizeof(double));
    return part;
}

void pap_dense_add_cross(pap_dense out, pap_dense a, pap_dense b)
{
    enum { BAND = 256 };
    assert(a.rows == b.rows && out.rows == a.columns && out.columns == b.columns);
    for (size_t top = 0; top < out.rows; top += BAND) {
        double *lines[BAND];
        const size_t height = out.rows - top < BAND ? out.rows - top : BAND;
        for (size_t j = 0; j < height; j++)
            lines[j] = pap_dense_row(out, top + j);
        const pap_product product = {.rows = a.rows,
                                     .a = a.values + top,
                                     .a_count = height,
                                     .a_stride = a.columns,
                                     .b = b.values,
                                     .b_count = b.columns,
                                     .b_stride = b.columns,
                                     .out = lines};
        PAP_KERNEL_CHOOSE(pap_product_add)(&product);
    }
}

pap_dense pap_dense_cross(pap_arena *arena, pap_dense a, pap_dense b)
{
    const pap_dense product = pap_dense_new(arena, a.columns, b.columns);
    pap_dense_add_cross(product, a, b);
    return product;
}

pap_dense pap_dense_times(pap_arena *arena, pap_dense a, pap_dense b)
{
    pap_arena scratch = {0};
    const pap_dense product = pap_dense_cross(arena, pap_dense_transpose(&scratch, a), b);
    pap_arena_free(&scratch);
    return product;
}

pap_dense pap_dense_form(pap_arena *arena, pap_dense a, pap_dense middle, pap_dense b)
{
    pap_arena scratch = {0};
    const pap_dense product = pap_dense_cross(arena, a, pap_dense_cross(&scratch, middle, b));
    pap_arena_free(&scratch);
    return product;
}

void pap_dense_add(pap_dense out, double scale, pap_dense a)
{
    assert(out.rows == a.rows && out.columns == a.columns);
    pap_vectors()->add_scaled(out.values, scale, a.values, a.rows * a.columns);
}

void pap_dense_scale(pap_dense a, double scale)
{
    pap_vectors()->shift_scale(a.values, 0, scale, a.rows * a.columns);
}

double pap_dense_inner(pap_dense a, pap_dense b)
{
    assert(a.rows == b.rows && a.columns == b.columns);
    return pap_vectors()->dot(a.values, b.values, a.rows * a.columns);
}

double pap_dense_between(const double *x, pap_dense a, const double *y)
{
    const pap_vector_ops *vectors = pap_vectors();
    double sum = 0;
    for (size_t i = 0; i < a.rows; i++)
        sum += x[i] * vectors->dot(pap_dense_row(a, i), y, a.columns);
    return sum;
}

pap_inversion pap_dense_invert(pap_arena *arena, pap_dense a, double share)
{
    assert(a.rows == a.columns);
    const pap_vector_ops *vectors = pap_vectors();
    pap_arena scratch = {0};
    double *floors = PAP_NEW(&scratch, double, a.rows);
    for (size_t j = 0; j < a.rows; j++)
        floors[j] = share * pap_dense_row(a, j)[j];
    const pap_factor factor = pap_factor_gram(&scratch, a.values, a.rows, a.rows, floors);
    pap_inversion out = {.whitener = pap_dense_new(arena, factor.rank, a.rows),
                         .rank = factor.rank};
    for (size_t i = 0; i < factor.rank; i++) {
        const double *lower = factor.lower + i * factor.count;
        double *row = pap_dense_row(out.whitener, i);
        row[factor.kept[i]] = 1;
        for (size_t k = 0; k < i; k++)
            vectors->add_scaled(row, -lower[k], pap_dense_row(out.whitener, k), factor.kept[k] + 1);
        vectors->shift_scale(row, 0, 1 / lower[i], factor.kept[i] + 1);
        out.log_determinant += 2 * pap_log(lower[i]);
    }
    out.inverse = pap_dense_cross(arena, out.whitener, out.whitener);
    pap_arena_free(&scratch);
    return out;
}

pap_dense pap_dense_eigen(pap_arena *arena, pap_dense a, double *values)
{
    const size_t size = a.rows;
    const pap_dense copy = pap_dense_of(arena, a.values, size, size);
    const pap_dense columns = pap_dense_new(arena, size, size);
    gsl_matrix_view in = gsl_matrix_view_array(copy.values, size, size);
    gsl_matrix_view out = gsl_matrix_view_array(columns.values, size, size);
    gsl_vector_view spectrum = gsl_vector_view_array(values, size);
    gsl_eigen_symmv_workspace *space = gsl_eigen_symmv_alloc(size);
    if (!space)
        pap_memory_exhausted();
    gsl_eigen_symmv(&in.matrix, &spectrum.vector, &out.matrix, space);
    gsl_eigen_symmv_free(space);
    return pap_dense_transpose(arena, columns);
}
