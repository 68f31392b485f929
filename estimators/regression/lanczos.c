/* Lanczos's method gives an orthonormal V and a small tridiagonal T = V'MV, and then
 * f(M) x = |x| V f(T) e1. The residual of conjugate gradients, which costs nothing to follow,
 * bounds the error (Frommer, Guettel and Schweitzer 2014). */
#include "estimators/regression/lanczos.h"

#include <gsl/gsl_eigen.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimators/regression/vector.h"

/* After as many steps as there are rows the answer is exact, so the arrays have that room. */
typedef struct {
    double *diagonal, *beside;
    double *weights, *earlier, *term; /* T^(-1/2) e1, the same at the last look, and scratch */
    size_t size;
} tridiagonal;

/* weights = T^(-1/2) e1 by the binomial series in I - T, unless that would be slow. */
static bool root_by_series(const tridiagonal *t, double *weights)
{
    enum { MOST_TERMS = 120 };
    double *term = t->term;
    for (size_t i = 0; i <= t->size; i++)
        term[i] = i == 0;
    memcpy(weights, term, t->size * sizeof *weights);
    for (int k = 1; k <= MOST_TERMS; k++) {
        const double factor = (2.0 * k - 1) / (2.0 * k);
        double from_above = 0, size = 0;
        for (size_t i = 0; i < t->size; i++) {
            const double own = term[i];
            term[i] =
                factor * ((1 - t->diagonal[i]) * own - from_above - t->beside[i] * term[i + 1]);
            from_above = t->beside[i] * own;
            weights[i] += term[i];
            size += fabs(term[i]);
        }
        if (size < 1e-15)
            return true;
        if (size > 10)
            break;
    }
    return false;
}

static void root_by_eigenvalues(const tridiagonal *t, double least, double *weights)
{
    const size_t m = t->size;
    double *matrix = pap_alloc(2 * m * m + m, sizeof *matrix);
    double *vectors = matrix + m * m, *values = vectors + m * m;
    for (size_t i = 0; i < m; i++) {
        matrix[i * m + i] = t->diagonal[i];
        if (i > 0)
            matrix[i * m + i - 1] = t->beside[i - 1];
    }
    gsl_matrix_view in = gsl_matrix_view_array(matrix, m, m);
    gsl_matrix_view out = gsl_matrix_view_array(vectors, m, m);
    gsl_vector_view spectrum = gsl_vector_view_array(values, m);
    gsl_eigen_symmv_workspace *space = gsl_eigen_symmv_alloc(m);
    if (!space)
        pap_memory_exhausted();
    gsl_eigen_symmv(&in.matrix, &spectrum.vector, &out.matrix, space);
    gsl_eigen_symmv_free(space);
    for (size_t i = 0; i < m; i++) {
        weights[i] = 0;
        for (size_t k = 0; k < m; k++)
            if (values[k] > least)
                weights[i] += vectors[i * m + k] * vectors[k] / sqrt(values[k]);
    }
    free(matrix);
}

/* Clears `next` of the `count` vectors before it, twice over, and returns its length. */
static double orthogonalise(const double *vectors, size_t count, size_t n, double *next)
{
    const pap_vector_ops *ops = pap_vectors();
    for (int pass = 0; pass < 2; pass++)
        for (size_t k = count; k-- > 0;)
            ops->add_scaled(next, -ops->dot(vectors + k * n, next, n), vectors + k * n, n);
    return sqrt(ops->dot(next, next, n));
}

static void find_weights(const tridiagonal *t, double least)
{
    if (!root_by_series(t, t->weights))
        root_by_eigenvalues(t, least, t->weights);
}

/* The error bound says nothing if x has a part that M sends to 0. So whenever the steps have
 * doubled, the answer is compared with the last. */
static bool has_settled(const tridiagonal *t, double least)
{
    enum { FIRST_LOOK = 32 };
    if (t->size < FIRST_LOOK || (t->size & (t->size - 1)))
        return false;
    find_weights(t, least);
    double change = 0;
    for (size_t k = 0; k < t->size; k++)
        change +=
            fabs(t->weights[k] - (k < t->size / 2 && t->size > FIRST_LOOK ? t->earlier[k] : 0));
    memcpy(t->earlier, t->weights, t->size * sizeof *t->earlier);
    return change < 1e-10;
}

void pap_inverse_root(pap_operator product, const void *context, double least, size_t n, double *x)
{
    const pap_vector_ops *ops = pap_vectors();
    const double length = sqrt(ops->dot(x, x, n));
    if (length == 0)
        return;
    size_t room = 4;
    double *vectors = pap_resize(NULL, room * n, sizeof *vectors);
    double *cells = pap_resize(NULL, 5 * n + 1, sizeof *cells);
    memcpy(vectors, x, n * sizeof *x);
    tridiagonal t = {cells, cells + n, cells + 2 * n, cells + 3 * n, cells + 4 * n, 0};
    double beside = length, pivot = INFINITY, error = 1;
    do {
        if (t.size + 2 > room)
            vectors = pap_resize(vectors, (room *= 2) * n, sizeof *vectors);
        double *current = vectors + t.size * n, *next = current + n;
        ops->shift_scale(current, 0, 1 / beside, n);
        product(context, current, next);
        t.diagonal[t.size] = ops->dot(current, next, n);
        pivot = t.diagonal[t.size] - beside * beside / pivot;
        beside = t.beside[t.size] = orthogonalise(vectors, t.size + 1, n, next);
        error = pivot > least ? error * beside / pivot : INFINITY;
        t.size++;
    } while (error > 1e-13 && beside > 1e-12 && t.size < n && !has_settled(&t, least));

    find_weights(&t, least);
    memset(x, 0, n * sizeof *x);
    for (size_t k = 0; k < t.size; k++)
        ops->add_scaled(x, length * t.weights[k], vectors + k * n, n);
    free(cells);
    free(vectors);
}
