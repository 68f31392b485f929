#include "estimators/regression/sparse_rows.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/vector.h"

pap_sparse_rows pap_sparse_rows_new(pap_arena *arena, size_t lines, size_t width, size_t *sizes)
{
    pap_sparse_rows matrix = {lines, width, PAP_NEW(arena, size_t, lines), sizes, NULL, NULL};
    size_t total = 0;
    for (size_t line = 0; line < lines; line++) {
        matrix.starts[line] = total;
        total += sizes[line];
        matrix.ends[line] = matrix.starts[line];
    }
    matrix.index = PAP_NEW(arena, uint32_t, total);
    matrix.value = PAP_NEW(arena, double, total);
    return matrix;
}

static pap_sparse_rows transposed(pap_arena *arena, const pap_sparse_rows *matrix)
{
    size_t *sizes = PAP_NEW(arena, size_t, matrix->width);
    for (size_t line = 0; line < matrix->lines; line++)
        for (size_t at = matrix->starts[line]; at < matrix->ends[line]; at++)
            sizes[matrix->index[at]]++;
    pap_sparse_rows result = pap_sparse_rows_new(arena, matrix->width, matrix->lines, sizes);
    for (size_t line = 0; line < matrix->lines; line++)
        for (size_t at = matrix->starts[line]; at < matrix->ends[line]; at++)
            pap_sparse_rows_append(&result, matrix->index[at], line, matrix->value[at]);
    return result;
}

static double pairs_within_lines(const pap_sparse_rows *matrix)
{
    double pairs = 0;
    for (size_t line = 0; line < matrix->lines; line++) {
        const double size = (double)(matrix->ends[line] - matrix->starts[line]);
        pairs += size * size;
    }
    return pairs;
}

static double sign_of(const double *signs, size_t at)
{
    return signs ? signs[at] : 1;
}

/* The sum of outer_i outer_j (A diag(inner) A')_ij^2, a line of the lower triangle at a time, with
 * one step for each pair of entries in a line of A', which are in order. */
static double squares(pap_arena *arena, const pap_sparse_rows *a, const pap_sparse_rows *transpose,
                      const double *inner, const double *outer)
{
    double *products = PAP_NEW(arena, double, a->lines), total = 0;
    uint32_t *touched = PAP_NEW(arena, uint32_t, a->lines);
    size_t *seen_in = PAP_NEW(arena, size_t, a->lines);
    for (size_t line = 0; line < a->lines; line++) {
        size_t count = 0;
        for (size_t at = a->starts[line]; at < a->ends[line]; at++) {
            const size_t column = a->index[at], end = transpose->ends[column];
            const double value = a->value[at] * sign_of(inner, column);
            for (size_t k = transpose->starts[column]; k < end && transpose->index[k] <= line;
                 k++) {
                const uint32_t other = transpose->index[k];
                if (seen_in[other] != line + 1) {
                    seen_in[other] = line + 1;
                    touched[count++] = other;
                }
                products[other] += value * transpose->value[k];
            }
        }
        for (const uint32_t *other = touched; other < touched + count; other++) {
            total += (*other == line ? 1 : 2) * sign_of(outer, line) * sign_of(outer, *other) *
                     products[*other] * products[*other];
            products[*other] = 0;
        }
    }
    return total;
}

void pap_metric_times(const double *matrix, size_t size, const uint32_t *index, size_t count,
                      const double *x, double *out)
{
    /* Whole rows are several times quicker to run through than chosen entries. */
    double *spread = 4 * count > size ? pap_alloc(size, sizeof *spread) : NULL;
    for (size_t b = 0; spread && b < count; b++)
        spread[index[b]] = x[b];
    for (size_t a = 0; a < count; a++) {
        const double *row = matrix + index[a] * size;
        double sum = spread ? pap_vectors()->dot(row, spread, size) : 0;
        for (size_t b = 0; !spread && b < count; b++)
            sum += row[index[b]] * x[b];
        out[a] = sum;
    }
    free(spread);
}

/* A sparse vector, and room to multiply it by the metric. */
typedef struct {
    const pap_sparse_metric *metric;
    size_t width, count;
    const uint32_t *index;
    const double *value;
    uint32_t *own;
    double *part, *product;
} sparse_vector;

static sparse_vector vector_for(pap_arena *arena, const pap_sparse_rows *a,
                                const pap_sparse_metric *metric)
{
    return (sparse_vector){metric, a->width, .own = PAP_NEW(arena, uint32_t, metric->size),
                           .part = PAP_NEW(arena, double, metric->size),
                           .product = PAP_NEW(arena, double, metric->size)};
}

static void point_at(sparse_vector *v, const pap_sparse_rows *a, size_t line)
{
    v->index = a->index + a->starts[line];
    v->value = a->value + a->starts[line];
    v->count = a->ends[line] - a->starts[line];
}

/* v'G v, with what the blocks give counted `times`. */
static double quadratic(const sparse_vector *v, double times)
{
    const pap_sparse_metric *metric = v->metric;
    double sum = 0;
    for (size_t at = 0; at < v->count; at++)
        if (v->index[at] < metric->first)
            sum += metric->signs[v->index[at]] * v->value[at] * v->value[at];
    for (size_t start = metric->first; start < v->width; start += metric->size) {
        size_t count = 0;
        for (size_t at = 0; at < v->count; at++)
            if (v->index[at] >= start && v->index[at] < start + metric->size) {
                v->own[count] = (uint32_t)(v->index[at] - start);
                v->part[count++] = v->value[at];
            }
        pap_metric_times(metric->block, metric->size, v->own, count, v->part, v->product);
        sum += times * metric->signs[start] * pap_vectors()->dot(v->part, v->product, count);
    }
    return sum;
}

/* Adds the blocks' part of G v to `out`, which starts at the first block's first column. */
static void add_weighed(const sparse_vector *v, double *out)
{
    const pap_sparse_metric *metric = v->metric;
    for (size_t at = 0; at < v->count; at++) {
        if (v->index[at] < metric->first)
            continue;
        const size_t column = v->index[at] - metric->first, within = column % metric->size;
        pap_vectors()->add_scaled(out + column - within, metric->signs[v->index[at]] * v->value[at],
                                  metric->block + within * metric->size, metric->size);
    }
}

double *pap_sparse_rows_product_diagonal(pap_arena *arena, const pap_sparse_rows *a,
                                         const pap_sparse_metric *metric)
{
    double *diagonal = PAP_NEW(arena, double, a->lines);
    sparse_vector v = vector_for(arena, a, metric);
    for (size_t line = 0; line < a->lines; line++) {
        point_at(&v, a, line);
        diagonal[line] = quadratic(&v, 1);
    }
    return diagonal;
}

/* Each entry of A G A' in turn, which suits few lines. */
static double squares_by_lines(pap_arena *arena, const pap_sparse_rows *a,
                               const pap_sparse_metric *metric)
{
    double *weighed = PAP_NEW(arena, double, a->width), total = 0;
    sparse_vector v = vector_for(arena, a, metric);
    for (size_t line = 0; line < a->lines; line++) {
        point_at(&v, a, line);
        memset(weighed, 0, a->width * sizeof *weighed);
        for (size_t at = 0; at < v.count; at++)
            if (v.index[at] < metric->first)
                weighed[v.index[at]] = metric->signs[v.index[at]] * v.value[at];
        add_weighed(&v, weighed + metric->first);
        for (size_t other = 0; other <= line; other++) {
            double product = 0;
            for (size_t at = a->starts[other]; at < a->ends[other]; at++)
                product += weighed[a->index[at]] * a->value[at];
            total += (other == line ? 1 : 2) * product * product;
        }
    }
    return total;
}

/* The trace of (G K)^2 for K = A'A, a column of K at a time. */
static double squares_by_columns(pap_arena *arena, const pap_sparse_rows *a,
                                 const pap_sparse_metric *metric)
{
    const pap_sparse_rows flipped = transposed(arena, a);
    const size_t dense = a->width - metric->first;
    double *corner = PAP_NEW(arena, double, (dense * dense)), total = 0; /* of G K */
    double *value = PAP_NEW(arena, double, a->width);
    uint32_t *index = PAP_NEW(arena, uint32_t, a->width),
             *place = PAP_NEW(arena, uint32_t, a->width);
    sparse_vector k = vector_for(arena, a, metric);
    k.index = index;
    k.value = value;
    for (size_t j = 0; j < a->width; j++) {
        k.count = 0;
        for (size_t from = flipped.starts[j]; from < flipped.ends[j]; from++)
            for (size_t at = a->starts[flipped.index[from]]; at < a->ends[flipped.index[from]];
                 at++) {
                uint32_t *own = &place[a->index[at]];
                if (*own >= k.count || index[*own] != a->index[at]) {
                    *own = (uint32_t)k.count++;
                    index[*own] = a->index[at];
                    value[*own] = 0;
                }
                value[*own] += flipped.value[from] * a->value[at];
            }
        if (j < metric->first)
            total += metric->signs[j] * quadratic(&k, 2);
        else
            add_weighed(&k, corner + (j - metric->first) * dense);
    }
    for (size_t at = 0; at < dense * dense; at++)
        total += corner[at] * corner[at % dense * dense + at / dense];
    return total;
}

double pap_sparse_rows_product_squares(pap_arena *arena, const pap_sparse_rows *a,
                                       const pap_sparse_metric *metric)
{
    if (metric->size) {
        const double lines = (double)a->lines, dense = (double)(a->width - metric->first);
        double entries = 0;
        for (size_t line = 0; line < a->lines; line++)
            entries += (double)(a->ends[line] - a->starts[line]);
        return lines * (entries + (double)a->width) <
                       2 * pairs_within_lines(a) + dense * dense * dense
                   ? squares_by_lines(arena, a, metric)
                   : squares_by_columns(arena, a, metric);
    }
    const pap_sparse_rows flipped = transposed(arena, a);
    if (pairs_within_lines(&flipped) < pairs_within_lines(a))
        return squares(arena, a, &flipped, metric->signs, NULL);
    const pap_sparse_rows ordered = transposed(arena, &flipped);
    return squares(arena, &flipped, &ordered, NULL, metric->signs);
}
