#include "estimators/regression/hat_block.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/regression/vector.h"

static size_t stored_columns(const pap_hat *hat)
{
    return hat->basis->rank + hat->grouped;
}

static double *column_of(const pap_hat_block *block, size_t factor, size_t j)
{
    return block->cells + (factor * stored_columns(block->hat) + j) * block->n;
}

pap_hat_block pap_hat_block_start(const pap_hat *hat)
{
    return (pap_hat_block){.hat = hat,
                           .totals = pap_alloc(hat->basis->groups + 1, sizeof(double)),
                           .met = pap_alloc(hat->width, sizeof(uint32_t)),
                           .place_of = pap_alloc(hat->width, sizeof(uint32_t)),
                           .product = pap_alloc(hat->width, sizeof(double)),
                           .weighed = pap_alloc(hat->width, sizeof(double))};
}

void pap_hat_block_free(pap_hat_block *block)
{
    void *const owned[] = {block->cells,   block->group,   block->totals, block->starts,
                           block->places,  block->met,     block->values, block->product,
                           block->weighed, block->place_of};
    for (size_t i = 0; i < PAP_COUNT(owned); i++)
        free(owned[i]);
}

static void gather_crossed(pap_hat_block *block, const uint32_t *members)
{
    block->starts[0] = block->met_count = 0;
    for (size_t i = 0; i < block->n; i++)
        block->starts[i + 1] = block->starts[i] + pap_hat_row_size(block->hat, members[i]);
    const size_t entries = block->starts[block->n];
    if (entries > block->entry_room) {
        block->entry_room = entries;
        block->places = pap_resize(block->places, entries, sizeof *block->places);
        block->values = pap_resize(block->values, entries, sizeof *block->values);
    }
    for (size_t i = 0; i < block->n; i++)
        pap_hat_row(block->hat, members[i], block->places + block->starts[i],
                    block->values + block->starts[i]);
    for (size_t at = 0; at < entries; at++) {
        const uint32_t column = block->places[at];
        uint32_t *place = &block->place_of[column];
        if (*place >= block->met_count || block->met[*place] != column) {
            *place = (uint32_t)block->met_count;
            block->met[block->met_count++] = column;
        }
        block->places[at] = *place;
    }
}

void pap_hat_block_move(pap_hat_block *block, const uint32_t *members, size_t n)
{
    const pap_hat *hat = block->hat;
    block->n = n;
    if (n > block->room) {
        block->room = n;
        block->cells = pap_resize(block->cells, hat->factor_count * stored_columns(hat) * n + 1,
                                  sizeof(double));
        block->group = pap_resize(block->group, n, sizeof *block->group);
        block->starts = pap_resize(block->starts, n + 1, sizeof *block->starts);
    }
    for (size_t i = 0; i < n; i++)
        block->group[i] = pap_basis_group(hat->basis, members[i]);
    for (size_t f = 0; f < hat->factor_count; f++)
        for (size_t j = 0; j < stored_columns(hat); j++) {
            const double *from = hat->factors[f].columns[j];
            double *to = column_of(block, f, j);
            for (size_t i = 0; i < n; i++)
                to[i] = from[members[i]];
        }
    if (hat->width && n)
        gather_crossed(block, members);
}

static void total_by_group(const pap_hat_block *block, const double *column, const double *x)
{
    for (size_t i = 0; i < block->n; i++)
        block->totals[block->group[i]] += column[i] * x[i];
}

/* product = Y'x */
static void multiply_crossed(const pap_hat_block *block, const double *x)
{
    memset(block->product, 0, block->met_count * sizeof *block->product);
    for (size_t i = 0; i < block->n; i++)
        for (size_t at = block->starts[i]; at < block->starts[i + 1]; at++)
            block->product[block->places[at]] += block->values[at] * x[i];
}

static void add_crossed(const pap_hat_block *block, const double *x, double *out)
{
    multiply_crossed(block, x);
    pap_metric_times(block->hat->metric, block->hat->width, block->met, block->met_count,
                     block->product, block->weighed);
    for (size_t i = 0; i < block->n; i++)
        for (size_t at = block->starts[i]; at < block->starts[i + 1]; at++)
            out[i] += block->values[at] * block->weighed[block->places[at]];
}

void pap_hat_block_times(const void *context, const double *x, double *out)
{
    const pap_hat_block *block = context;
    const pap_hat *hat = block->hat;
    const pap_vector_ops *ops = pap_vectors();
    const size_t n = block->n, whole = hat->basis->group ? hat->basis->rank : stored_columns(hat);
    memcpy(out, x, n * sizeof *x);
    for (size_t f = 0; f < hat->factor_count; f++)
        for (size_t j = 0; j < stored_columns(hat); j++) {
            const double sign = hat->factors[f].sign, *column = column_of(block, f, j);
            if (j < whole) {
                ops->add_scaled(out, sign * ops->dot(column, x, n), column, n);
                continue;
            }
            total_by_group(block, column, x);
            for (size_t i = 0; i < n; i++)
                out[i] += sign * column[i] * block->totals[block->group[i]];
            for (size_t i = 0; i < n; i++)
                block->totals[block->group[i]] = 0;
        }
    if (hat->width)
        add_crossed(block, x, out);
}

size_t pap_hat_factor_columns(const pap_hat *hat)
{
    return hat->basis->rank + hat->basis->groups * hat->grouped;
}

size_t pap_hat_block_size(const pap_hat *hat, const uint32_t *members, size_t n)
{
    const size_t groups = n < hat->basis->groups ? n : hat->basis->groups;
    size_t crossed = 0;
    for (size_t i = 0; hat->width && i < n && crossed < hat->width; i++)
        if (!i ||
            pap_basis_group(hat->basis, members[i]) != pap_basis_group(hat->basis, members[i - 1]))
            crossed += pap_hat_row_size(hat, members[i]);
    return (n ? hat->factor_count * (hat->basis->rank + groups * hat->grouped) : 0) +
           (crossed < hat->width ? crossed : hat->width);
}

void pap_hat_block_append(const pap_hat_block *block, const double *c, size_t line, size_t offset,
                          size_t crossed_offset, pap_sparse_rows *out)
{
    const pap_hat *hat = block->hat;
    const size_t rank = hat->basis->rank;
    for (size_t f = 0; f < hat->factor_count; f++, offset += pap_hat_factor_columns(hat)) {
        for (size_t j = 0; j < rank; j++)
            pap_sparse_rows_append(out, line, offset + j,
                                   pap_vectors()->dot(column_of(block, f, j), c, block->n));
        for (size_t k = 0; k < hat->grouped; k++) {
            total_by_group(block, column_of(block, f, rank + k), c);
            for (size_t i = 0; i < block->n; i++) {
                pap_sparse_rows_append(out, line,
                                       offset + rank + block->group[i] * hat->grouped + k,
                                       block->totals[block->group[i]]);
                block->totals[block->group[i]] = 0;
            }
        }
    }
    if (!hat->width)
        return;
    multiply_crossed(block, c);
    for (size_t a = 0; a < block->met_count; a++)
        pap_sparse_rows_append(out, line, crossed_offset + block->met[a], block->product[a]);
}
