#include "estimators/numeric/gram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimators/numeric/products.h"

enum { PANEL_ROWS = 256, BAND = 32, WORTH_THREADS = 96, MIRROR_TILE = 16 };

/* Some rows of every column, row by row. */
typedef struct {
    const pap_gram_source *source;
    size_t first, rows, stride, bands;
    double *values;
    double *const *out;
} panel;

static size_t band_width(const panel *p, size_t start)
{
    return p->source->count - start < BAND ? p->source->count - start : BAND;
}

static void fill_band(void *context, size_t band)
{
    const panel *p = context;
    for (size_t j = band * BAND; j < band * BAND + band_width(p, band * BAND); j++)
        p->source->fill(p->source->context, j, p->first, p->rows, p->values + j, p->stride);
}

static void multiply_band(void *context, size_t index)
{
    const panel *p = context;
    const size_t start = (p->bands - 1 - index) * BAND;
    const pap_product product = {.rows = p->rows,
                                 .a = p->values + start,
                                 .a_count = band_width(p, start),
                                 .a_stride = p->stride,
                                 .b = p->values,
                                 .b_count = p->source->count,
                                 .b_stride = p->stride,
                                 .out = p->out + start,
                                 .lower = true,
                                 .offset = start};
    PAP_KERNEL_CHOOSE(pap_product_add)(&product);
}

void pap_gram_mirror(double *gram, size_t count)
{
    for (size_t top = 0; top < count; top += MIRROR_TILE)
        for (size_t k = top + 1; k < count; k++)
            for (size_t j = top; j < top + MIRROR_TILE && j < k; j++)
                gram[j * count + k] = gram[k * count + j];
}

void pap_gram_of(const pap_gram_source *source, pap_pool *pool, double *out)
{
    const size_t count = source->count;
    pap_arena arena = {0};
    double **lines = PAP_NEW(&arena, double *, count);
    for (size_t j = 0; j < count; j++)
        lines[j] = memset(out + j * count, 0, count * sizeof *out);
    /* An odd number of cache lines to a row spreads the rows over the cache. */
    panel p = {source, .stride = ((count + 7) / 8 | 1) * 8, .bands = (count + BAND - 1) / BAND,
               .out = lines};
    p.values = PAP_NEW(&arena, double, (PANEL_ROWS * p.stride) + PAP_PRODUCT_SLACK);
    for (; p.first < source->rows; p.first += PANEL_ROWS) {
        p.rows = source->rows - p.first < PANEL_ROWS ? source->rows - p.first : PANEL_ROWS;
        pap_pool_run(count < WORTH_THREADS ? NULL : pool, p.bands, fill_band, &p);
        pap_pool_run(count < WORTH_THREADS ? NULL : pool, p.bands, multiply_band, &p);
    }
    pap_gram_mirror(out, count);
    pap_arena_free(&arena);
}

static void fill_stored(const void *context, size_t column, size_t first, size_t rows, double *out,
                        size_t stride)
{
    const double *values = ((const double *const *)context)[column] + first;
    for (size_t i = 0; i < rows; i++)
        out[i * stride] = values[i];
}

void pap_gram(const double *const *columns, size_t count, size_t rows, pap_pool *pool, double *out)
{
    pap_gram_of(&(pap_gram_source){count, rows, fill_stored, columns}, pool, out);
}

void pap_gram_cross(const double *const *a, size_t a_count, const double *const *b, size_t b_count,
                    size_t rows, double *const *out)
{
    enum { ABREAST = 4 }; /* independent sums, which hide each other's latency */
    for (size_t j = 0; j < a_count; j += ABREAST)
        for (size_t k = 0; k < b_count; k++) {
            const double *columns[ABREAST];
            double sums[ABREAST] = {0};
            for (size_t t = 0; t < ABREAST; t++)
                columns[t] = a[j + t < a_count ? j + t : j];
            for (size_t i = 0; i < rows; i++)
#pragma GCC unroll 4
                for (size_t t = 0; t < ABREAST; t++)
                    sums[t] += columns[t][i] * b[k][i];
            for (size_t t = 0; t < ABREAST && j + t < a_count; t++)
                out[k][j + t] = sums[t];
        }
}
