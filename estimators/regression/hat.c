/* Let R hold the roots of the weights, and P be the basis's projection, so that H = R^-1 P R and
 * (I - H)(I - H)' = I - R^-1 P R - R P R^-1 + R^-1 P R^2 P R^-1. P is the sum of P1 = Q Q' for the
 * first effect, P2 = Z A Z' for crossed effects, and P3 = X X' for the orthonormal columns.
 *
 * Q and X each give L T' + T L' = (L/2 + T)(L/2 + T)' - (L/2 - T)(L/2 - T)', where
 *
 *   L = R^-1 Q    T = R^-1 (P1 / 2) R^2 Q - R Q               which is as sparse as Q;
 *   L = R^-1 X    T = R^-1 (P1 + P2 + P3 / 2) R^2 X - R X.
 *
 * Z gives Y W Y', with Y = R^-1 [Z, -(I - P1) R^2 Z] and W = [A Z'R^2 Z A, A; A, 0]. Without
 * weights, Y = Z and W = -A. */
#include "estimators/regression/hat.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/overlap.h"
#include "estimators/regression/vector.h"

/* Column j of both factors, from that of Q or X. */
static void split(const pap_hat *hat, const double *z, size_t j, double *minus, double *plus)
{
    const pap_vector_ops *ops = pap_vectors();
    const pap_basis *basis = hat->basis;
    const pap_effect first = pap_basis_effect(basis);
    const size_t n = basis->n;
    const bool grouped = j >= basis->rank;
    for (size_t i = 0; i < n; i++)
        plus[i] = minus[i] = hat->root[i] * hat->root[i] * z[i];
    double *means = pap_alloc(basis->groups, sizeof *means);
    pap_effect_remove(&first, minus, means);
    free(means);
    if (!grouped && basis->crossed)
        pap_crossed_remove(basis->crossed, minus);
    for (size_t i = 0; i < n; i++)
        plus[i] = (plus[i] - minus[i]) / (grouped ? 2 : 1);
    for (size_t k = 0; !grouped && k < basis->rank; k++)
        ops->add_scaled(plus, ops->dot(basis->columns[k], minus, n) / 2, basis->columns[k], n);
    for (size_t i = 0; i < n; i++) {
        const double half = z[i] / hat->root[i] / 2;
        const double t = plus[i] / hat->root[i] - z[i] * hat->root[i];
        plus[i] = half + t;
        minus[i] = half - t;
    }
}

static void add_factors(pap_arena *arena, pap_hat *hat)
{
    const pap_basis *basis = hat->basis;
    const pap_effect first = pap_basis_effect(basis);
    const size_t count = basis->rank + hat->grouped;
    double **columns = PAP_NEW(arena, double *, count);
    for (size_t j = 0; j < count; j++)
        columns[j] = j < basis->rank   ? basis->columns[j]
                     : j > basis->rank ? basis->slopes[j - basis->rank - 1]
                                       : PAP_NEW(arena, double, basis->n);
    for (size_t i = 0; hat->grouped && i < basis->n; i++)
        columns[basis->rank][i] = pap_effect_entry(&first, i, 0);
    if (!hat->root) {
        hat->factors[hat->factor_count++] = (pap_hat_factor){-1, columns};
        return;
    }
    double **minus = pap_basis_vectors(arena, basis, count);
    double **plus = pap_basis_vectors(arena, basis, count);
    for (size_t j = 0; j < count; j++)
        split(hat, columns[j], j, minus[j], plus[j]);
    hat->factors[hat->factor_count++] = (pap_hat_factor){-1, minus};
    hat->factors[hat->factor_count++] = (pap_hat_factor){1, plus};
}

/* Row i of Z, in the columns that its group meets. Returns how many. */
static size_t row_of_z(const pap_hat *hat, size_t i, double *z)
{
    const pap_crossed *crossed = hat->basis->crossed;
    const size_t group = pap_basis_group(hat->basis, i), start = hat->starts[group];
    const size_t count = hat->starts[group + 1] - start;
    uint32_t columns[PAP_MAX_CROSSED_ENTRIES] = {0};
    double values[PAP_MAX_CROSSED_ENTRIES] = {0};
    pap_crossed_row(crossed, i, columns, values);
    memset(z, 0, count * sizeof *z);
    for (size_t e = 0; e < crossed->entries; e++)
        for (size_t a = 0; a < count; a++)
            z[a] += hat->met[start + a] == columns[e] ? values[e] : 0;
    for (size_t k = 0; k < hat->grouped; k++) {
        const double q = pap_effect_entry(&crossed->first, i, k);
        for (size_t a = 0; a < count; a++)
            z[a] -= q * hat->b[(start + a) * hat->grouped + k];
    }
    return count;
}

/* Sets the group's E = Q'R^2 Z, and adds its part of Z'R^2 Z = D'R^2 Z - B'E to `gram`. */
static void weigh_group(const pap_hat *hat, const pap_overlap *at, double *z, double *e,
                        double *gram)
{
    const pap_crossed *crossed = at->crossed;
    uint32_t columns[PAP_MAX_CROSSED_ENTRIES];
    double values[PAP_MAX_CROSSED_ENTRIES];
    for (const uint32_t *i = at->rows; i < at->rows + at->n; i++) {
        row_of_z(hat, *i, z);
        pap_vectors()->shift_scale(z, 0, hat->root[*i] * hat->root[*i], at->count);
        pap_crossed_row(crossed, *i, columns, values);
        for (size_t k = 0; k < hat->grouped; k++) {
            const double q = pap_effect_entry(&crossed->first, *i, k);
            for (size_t a = 0; a < at->count; a++)
                e[a * hat->grouped + k] += q * z[a];
        }
        for (size_t d = 0; d < crossed->entries; d++)
            for (size_t a = 0; a < at->count; a++)
                gram[columns[d] * crossed->columns + at->met[a]] += values[d] * z[a];
    }
    for (size_t k = 0; k < hat->grouped; k++)
        for (size_t a = 0; a < at->count; a++)
            for (size_t b = 0; b < at->count; b++)
                gram[at->met[a] * crossed->columns + at->met[b]] -=
                    at->b[a * hat->grouped + k] * e[b * hat->grouped + k];
}

/* W, from `gram` = Z'R^2 Z if there are weights. */
static const double *metric_of(pap_arena *arena, const pap_hat *hat, const double *gram)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t size = hat->basis->crossed->columns, width = hat->width;
    const double *inverse = hat->basis->crossed->inverse;
    double *metric = PAP_NEW(arena, double, (width * width)), *line = PAP_NEW(arena, double, size);
    if (!hat->root) {
        ops->add_scaled(metric, -1, inverse, size * size);
        return metric;
    }
    for (size_t j = 0; j < size; j++) {
        for (size_t k = 0; k < size; k++)
            line[k] = ops->dot(inverse + j * size, gram + k * size, size);
        for (size_t k = 0; k <= j; k++)
            metric[j * width + k] = metric[k * width + j] =
                ops->dot(line, inverse + k * size, size);
        memcpy(metric + j * width + size, inverse + j * size, size * sizeof *metric);
        memcpy(metric + (size + j) * width, inverse + j * size, size * sizeof *metric);
    }
    return metric;
}

static void add_crossed(pap_arena *arena, pap_hat *hat)
{
    const pap_crossed *crossed = hat->basis->crossed;
    const size_t groups = crossed->first.groups, size = crossed->columns;
    pap_arena scratch = {0};
    pap_overlap at = pap_overlap_start(&scratch, crossed);
    size_t *starts = PAP_NEW(arena, size_t, groups + 1);
    for (size_t g = 0; g < groups; g++) {
        pap_overlap_move(&at, g);
        starts[g + 1] = starts[g] + at.count;
    }
    uint32_t *met = PAP_NEW(arena, uint32_t, starts[groups]);
    double *b = PAP_NEW(arena, double, starts[groups] * hat->grouped);
    double *e = hat->root ? PAP_NEW(arena, double, starts[groups] * hat->grouped) : NULL;
    double *gram = hat->root ? PAP_NEW(&scratch, double, (size * size)) : NULL;
    double *z = PAP_NEW(&scratch, double, size);
    hat->width = hat->root ? 2 * size : size;
    hat->starts = starts;
    hat->met = met;
    hat->b = b;
    hat->e = e;
    for (size_t g = 0; g < groups; g++) {
        pap_overlap_move(&at, g);
        memcpy(met + starts[g], at.met, at.count * sizeof *met);
        memcpy(b + starts[g] * hat->grouped, at.b, at.count * hat->grouped * sizeof *b);
        if (e && gram)
            weigh_group(hat, &at, z, e + starts[g] * hat->grouped, gram);
    }
    hat->metric = metric_of(arena, hat, gram);
    pap_arena_free(&scratch);
}

pap_hat pap_hat_build(pap_arena *arena, const pap_basis *basis)
{
    const pap_effect first = pap_basis_effect(basis);
    const size_t n = basis->n;
    pap_hat hat = {.basis = basis, .grouped = pap_effect_width(&first)};
    if (basis->root) {
        /* The scale changes nothing but makes L and T of one size. */
        double *root = pap_basis_copy(arena, basis, basis->root);
        pap_vectors()->shift_scale(root, 0, sqrt((double)n / pap_vectors()->dot(root, root, n)), n);
        hat.root = root;
    }
    add_factors(arena, &hat);
    if (basis->crossed)
        add_crossed(arena, &hat);
    return hat;
}

size_t pap_hat_row_size(const pap_hat *hat, size_t i)
{
    const size_t group = pap_basis_group(hat->basis, i);
    return hat->width ? (hat->starts[group + 1] - hat->starts[group]) * hat->factor_count : 0;
}

void pap_hat_row(const pap_hat *hat, size_t i, uint32_t *columns, double *values)
{
    const pap_crossed *crossed = hat->basis->crossed;
    const size_t start = hat->starts[pap_basis_group(hat->basis, i)];
    const size_t count = row_of_z(hat, i, values);
    memcpy(columns, hat->met + start, count * sizeof *columns);
    for (size_t a = 0; hat->root && a < count; a++) {
        double fitted = 0;
        for (size_t k = 0; k < hat->grouped; k++)
            fitted +=
                pap_effect_entry(&crossed->first, i, k) * hat->e[(start + a) * hat->grouped + k];
        columns[count + a] = columns[a] + (uint32_t)crossed->columns;
        values[count + a] = fitted / hat->root[i] - values[a] * hat->root[i];
        values[a] /= hat->root[i];
    }
}
