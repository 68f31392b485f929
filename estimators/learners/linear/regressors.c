#include "estimators/learners/linear/regressors.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/numeric/products.h"
#include "estimators/regression/vector.h"

enum { PANEL = 128 };

pap_regressors pap_regressors_new(pap_arena *arena, size_t dense, size_t target_count, size_t rows,
                                  size_t entries)
{
    const size_t numbers = rows * dense + PAP_PRODUCT_SLACK, targets = rows * target_count;
    return (pap_regressors){.dense = dense,
                            .target_count = target_count,
                            .numbers = PAP_NEW(arena, double, numbers),
                            .targets = PAP_NEW(arena, double, targets),
                            .weight = PAP_NEW(arena, double, rows),
                            .starts = PAP_NEW(arena, size_t, rows + 1),
                            .entries = PAP_NEW(arena, pap_sparse_entry, entries)};
}

pap_column_sums pap_tally_new(pap_arena *arena, size_t columns, size_t target_count)
{
    return (pap_column_sums){PAP_NEW(arena, double, columns), PAP_NEW(arena, double, target_count),
                             PAP_NEW(arena, uint32_t, columns), 0};
}

void pap_tally_add(pap_column_sums *tally, const pap_regressors *sheet, size_t row, double factor)
{
    pap_vectors()->add_scaled(tally->columns, factor, sheet->numbers + row * sheet->dense,
                              sheet->dense);
    for (size_t t = 0; t < sheet->target_count; t++)
        tally->targets[t] += factor * sheet->targets[row * sheet->target_count + t];
    for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++) {
        const pap_sparse_entry *entry = &sheet->entries[e];
        if (tally->columns[entry->column] == 0)
            tally->touched[tally->touched_count++] = entry->column;
        tally->columns[entry->column] += factor * entry->value;
    }
}

void pap_tally_move(pap_column_sums *tally, double weight, pap_regressors *sheet)
{
    const size_t row = sheet->count++, dense_bytes = sheet->dense * sizeof(double);
    const size_t target_bytes = sheet->target_count * sizeof(double);
    memcpy(sheet->numbers + row * sheet->dense, tally->columns, dense_bytes);
    memcpy(sheet->targets + row * sheet->target_count, tally->targets, target_bytes);
    memset(tally->columns, 0, dense_bytes);
    memset(tally->targets, 0, target_bytes);
    sheet->weight[row] = weight;
    size_t end = sheet->starts[row];
    for (size_t i = 0; i < tally->touched_count; i++) {
        sheet->entries[end++] =
            (pap_sparse_entry){tally->columns[tally->touched[i]], tally->touched[i]};
        tally->columns[tally->touched[i]] = 0;
    }
    sheet->starts[row + 1] = end;
    tally->touched_count = 0;
}

double pap_regressors_dot(const pap_regressors *sheet, size_t row, const double *coefficients)
{
    double sum =
        pap_vectors()->dot(sheet->numbers + row * sheet->dense, coefficients, sheet->dense);
    for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++)
        sum += sheet->entries[e].value * coefficients[sheet->entries[e].column];
    return sum;
}

static void add_entries(const pap_regressors *sheet, size_t row, double factor, double *out)
{
    for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++)
        out[sheet->entries[e].column] += factor * sheet->entries[e].value;
}

static void add_row(const pap_regressors *sheet, size_t row, double factor, double *out)
{
    pap_vectors()->add_scaled(out, factor, sheet->numbers + row * sheet->dense, sheet->dense);
    add_entries(sheet, row, factor, out);
}

void pap_regressors_add_diagonal(const pap_regressors *sheet, double *out)
{
    for (size_t row = 0; row < sheet->count; row++) {
        const double weight = sheet->weight[row];
        pap_vectors()->add_squares(out, weight, sheet->numbers + row * sheet->dense, sheet->dense);
        for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++)
            out[sheet->entries[e].column] +=
                weight * sheet->entries[e].value * sheet->entries[e].value;
    }
}

void pap_regressors_add_product(const pap_regressors *sheet, const double *vector, double *out)
{
    for (size_t row = 0; row < sheet->count; row++)
        add_row(sheet, row, sheet->weight[row] * pap_regressors_dot(sheet, row, vector), out);
}

/* Some values of each row: `count` of them, at `which` or else the first. */
typedef struct {
    const double *values;
    size_t stride, count;
    const uint32_t *which;
} choice;

/* Adds to out[j] the rows' numbers, each times its weight and its value j. With `lower` that is a
 * triangle; otherwise the rows' dummies are added too. */
static void add_weighted(const pap_regressors *sheet, choice chosen, bool lower, double *const *out)
{
    const size_t height = sheet->count < PANEL ? sheet->count : PANEL;
    double *factors = pap_resize(NULL, height * chosen.count, sizeof *factors);
    for (size_t first = 0; chosen.count && first < sheet->count; first += PANEL) {
        const size_t rows = sheet->count - first < PANEL ? sheet->count - first : PANEL;
        for (size_t i = 0; i < rows; i++) {
            const double *values = chosen.values + (first + i) * chosen.stride;
            const double weight = sheet->weight[first + i];
            double *own = factors + i * chosen.count;
            for (size_t j = 0; j < chosen.count; j++)
                own[j] = weight * values[chosen.which ? chosen.which[j] : j];
            for (size_t j = 0; !lower && sheet->starts[sheet->count] && j < chosen.count; j++)
                add_entries(sheet, first + i, own[j], out[j]);
        }
        const pap_product product = {.rows = rows,
                                     .a = factors,
                                     .a_count = chosen.count,
                                     .a_stride = chosen.count,
                                     .b = sheet->numbers + first * sheet->dense,
                                     .b_count = sheet->dense,
                                     .b_stride = sheet->dense,
                                     .out = out,
                                     .lower = lower};
        PAP_KERNEL_CHOOSE(pap_product_add)(&product);
    }
    free(factors);
}

void pap_regressors_add_cross(const pap_regressors *sheet, size_t first, size_t count,
                              double *const *out)
{
    add_weighted(sheet, (choice){sheet->targets + first, sheet->target_count, count, NULL}, false,
                 out);
}

void pap_regressors_add_gram(const pap_regressors *sheet, double *const *out)
{
    add_weighted(sheet, (choice){sheet->numbers, sheet->dense, sheet->dense, NULL}, true, out);
    for (size_t row = 0; row < sheet->count; row++)
        for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++)
            add_row(sheet, row, sheet->weight[row] * sheet->entries[e].value,
                    out[sheet->entries[e].column]);
}

void pap_regressors_add_columns(const pap_regressors *sheet, const uint32_t *which, size_t count,
                                const uint32_t *position, double *const *out)
{
    uint32_t *numbers = pap_alloc(count, sizeof *numbers);
    double **numbers_out = pap_alloc(count, sizeof *numbers_out);
    size_t found = 0;
    for (size_t k = 0; k < count; k++)
        if (which[k] < sheet->dense) {
            numbers[found] = which[k];
            numbers_out[found++] = out[k];
        }
    add_weighted(sheet, (choice){sheet->numbers, sheet->dense, found, numbers}, false, numbers_out);
    for (size_t row = 0; found < count && row < sheet->count; row++)
        for (size_t e = sheet->starts[row]; e < sheet->starts[row + 1]; e++)
            if (position[sheet->entries[e].column])
                add_row(sheet, row, sheet->weight[row] * sheet->entries[e].value,
                        out[position[sheet->entries[e].column] - 1]);
    free(numbers);
    free(numbers_out);
}
