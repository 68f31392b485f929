#include "estimators/regression/vector.h"

#include <string.h>

enum { TOTALS = 8, PARTS = TOTALS / PAP_LANES, DEPTH = 8 };

#define AT(x, i) (*(pap_vector *)((x) + (i)))
#define READ(x, i) (*(const pap_vector *)((x) + (i)))

typedef enum { VALUES, PRODUCTS, SQUARED_PRODUCTS } summand;

static inline __attribute__((always_inline)) double total(summand kind, const double *x,
                                                          const double *y, size_t n)
{
    pap_vector parts[PARTS] = {{0}};
    size_t i = 0;
    for (; i + TOTALS <= n; i += TOTALS) {
#pragma GCC unroll 4
        for (size_t part = 0; part < PARTS; part++) {
            pap_vector term = READ(x, i + part * PAP_LANES);
            if (kind != VALUES)
                term *= READ(y, i + part * PAP_LANES);
            if (kind == SQUARED_PRODUCTS)
                term *= term;
            parts[part] += term;
        }
    }
    double sum = 0;
    for (size_t lane = 0; lane < TOTALS; lane++)
        sum += parts[lane / PAP_LANES][lane % PAP_LANES];
    for (; i < n; i++) {
        const double term = kind == VALUES ? x[i] : x[i] * y[i];
        sum += kind == SQUARED_PRODUCTS ? term * term : term;
    }
    return sum;
}

static double sum(const double *x, size_t n)
{
    return total(VALUES, x, x, n);
}

static double dot(const double *x, const double *y, size_t n)
{
    return total(PRODUCTS, x, y, n);
}

static double dot_squares(const double *x, const double *y, size_t n)
{
    return total(SQUARED_PRODUCTS, x, y, n);
}

static void add_scaled(double *restrict y, double a, const double *restrict x, size_t n)
{
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i];
}

static void add_squares(double *restrict y, double a, const double *restrict x, size_t n)
{
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i] * x[i];
}

static void multiply(double *out, const double *x, const double *y, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = x[i] * y[i];
}

static void shift_scale(double *y, double shift, double a, size_t n)
{
    for (size_t i = 0; i < n; i++)
        y[i] = a * (y[i] - shift);
}

/* Forward substitution for `depth` vectors of rows, which stay in registers. */
static inline __attribute__((always_inline)) void solve_tile(double *const *columns, size_t count,
                                                             const double *lower, size_t stride,
                                                             size_t row, size_t depth)
{
    for (size_t j = 0; j < count; j++) {
        const double *factors = lower + j * stride, inverse = 1 / factors[j];
        pap_vector tile[DEPTH];
#pragma GCC unroll 8
        for (size_t t = 0; t < depth; t++)
            tile[t] = READ(columns[j], row + t * PAP_LANES);
        for (size_t k = 0; k < j; k++) {
#pragma GCC unroll 8
            for (size_t t = 0; t < depth; t++)
                tile[t] -= factors[k] * READ(columns[k], row + t * PAP_LANES);
        }
#pragma GCC unroll 8
        for (size_t t = 0; t < depth; t++)
            AT(columns[j], row + t * PAP_LANES) = tile[t] * inverse;
    }
}

static void solve(double *const *columns, size_t count, const double *lower, size_t stride,
                  size_t first, size_t end)
{
    size_t row = first;
    for (; row + DEPTH * PAP_LANES <= end; row += DEPTH * PAP_LANES)
        solve_tile(columns, count, lower, stride, row, DEPTH);
    for (; row + PAP_LANES <= end; row += PAP_LANES)
        solve_tile(columns, count, lower, stride, row, 1);
    for (; row < end; row++)
        for (size_t j = 0; j < count; j++) {
            const double *factors = lower + j * stride;
            double value = columns[j][row];
            for (size_t k = 0; k < j; k++)
                value -= factors[k] * columns[k][row];
            columns[j][row] = value * (1 / factors[j]);
        }
}

/* As many sums as the registers hold. */
enum { TILE_A = PAP_LANES == 8 ? 4 : PAP_LANES / 2, TILE_B = PAP_LANES == 8 ? 4 : 2 };

static void cross_tile(const double *const *a, const double *const *b, size_t n,
                       double sums[TILE_B][TILE_A])
{
    enum { CELLS = TILE_A * TILE_B };
    pap_vector parts[CELLS][PARTS] = {{{0}}};
    const size_t whole = n - n % TOTALS;
    for (size_t i = 0; i < whole; i += TOTALS) {
#pragma GCC unroll 16
        for (size_t t = 0; t < (size_t)CELLS * PARTS; t++) {
            const size_t cell = t % CELLS, at = i + t / CELLS * PAP_LANES;
            parts[cell][t / CELLS] += READ(a[cell % TILE_A], at) * READ(b[cell / TILE_A], at);
        }
    }
#pragma GCC unroll 16
    for (size_t cell = 0; cell < CELLS; cell++) {
        double sum = 0;
#pragma GCC unroll 8
        for (size_t lane = 0; lane < TOTALS; lane++)
            sum += parts[cell][lane / PAP_LANES][lane % PAP_LANES];
        for (size_t i = whole; i < n; i++)
            sum += a[cell % TILE_A][i] * b[cell / TILE_A][i];
        sums[cell / TILE_A][cell % TILE_A] = sum;
    }
}

static void cross(const double *const *a, size_t a_count, const double *const *b, size_t b_count,
                  size_t n, double *const *out)
{
    for (size_t j = 0; j < a_count; j += TILE_A) {
        const size_t width = a_count - j < TILE_A ? a_count - j : TILE_A;
        size_t k = 0;
        for (; width == TILE_A && k + TILE_B <= b_count; k += TILE_B) {
            double sums[TILE_B][TILE_A];
            cross_tile(a + j, b + k, n, sums);
            for (size_t t = 0; t < TILE_B; t++)
                memcpy(out[k + t] + j, sums[t], sizeof sums[t]);
        }
        for (; k < b_count; k++)
            for (size_t t = 0; t < width; t++)
                out[k][j + t] = dot(a[j + t], b[k], n);
    }
}

/* A strip of each y stays in registers while the same strip of every x passes by. */
static void subtract(double *const *y, size_t y_count, const double *const *x, size_t x_count,
                     size_t n, const double *const *factors)
{
    enum { STRIP = DEPTH * PAP_LANES, BAND = 16 };
    const size_t whole = n - n % STRIP;
    for (size_t first = 0; first < x_count; first += BAND) {
        const size_t end = x_count - first < BAND ? x_count : first + BAND;
        for (size_t i = 0; i < whole; i += STRIP)
            for (size_t k = 0; k < y_count; k++) {
                pap_vector strip[DEPTH];
#pragma GCC unroll 8
                for (size_t t = 0; t < DEPTH; t++)
                    strip[t] = READ(y[k], i + t * PAP_LANES);
                for (size_t j = first; j < end; j++) {
#pragma GCC unroll 8
                    for (size_t t = 0; t < DEPTH; t++)
                        strip[t] -= factors[k][j] * READ(x[j], i + t * PAP_LANES);
                }
#pragma GCC unroll 8
                for (size_t t = 0; t < DEPTH; t++)
                    AT(y[k], i + t * PAP_LANES) = strip[t];
            }
    }
    for (size_t k = 0; k < y_count; k++)
        for (size_t j = 0; j < x_count; j++)
            add_scaled(y[k] + whole, -factors[k][j], x[j] + whole, n - whole);
}

const pap_vector_ops *PAP_KERNEL(pap_vector_table)(void)
{
    static const pap_vector_ops table = {sum,         dot,      dot_squares, add_scaled,
                                         add_squares, multiply, shift_scale, solve,
                                         cross,       subtract};
    return &table;
}
