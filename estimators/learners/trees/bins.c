#include "estimators/learners/trees/bins.h"

#include <stdlib.h>

#include "base/sort.h"

enum {
    SORTED_ROWS = 8192, /* cuts come from this many rows, evenly spread */
    FEW_LEVELS = 16,    /* up to here every level has a dummy */
    COMMON_SHARE = 32,  /* beyond, those with one row in this many */
    WIDE_LEVELS = 8,
    CHUNK_ROWS = 1024
};

static const double BY_VALUE = 0.12;

typedef struct {
    pap_term term;
    size_t place, height;
    double cuts[PAP_MOST_BINS]; /* a value's bin is the number of cuts below it */
} column;

typedef struct {
    column *columns;
    size_t count, rows, height;
    uint8_t *by_row, *by_column;
} binning;

static int rising(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int tallest_first(const void *left, const void *right)
{
    const column *a = left, *b = right;
    if (a->height != b->height)
        return a->height > b->height ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* The distinct values of a spread of rows, with the column's extremes, and how often each came. */
static size_t tally(const pap_feature *feature, size_t rows, double *values, double *counts)
{
    const size_t taken = rows < SORTED_ROWS ? rows : SORTED_ROWS;
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        const double value = pap_feature_value(feature, row);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    for (uint64_t i = 0; i < taken; i++) {
        /* A scrambled place in each stretch, so that a periodic column shows all its values. */
        const uint64_t start = i * rows / taken, length = (i + 1) * rows / taken - start;
        values[i] =
            pap_feature_value(feature, (size_t)(start + (i * i * 2654435761U >> 12) % length));
    }
    values[taken] = least;
    values[taken + 1] = most;
    pap_sort(values, taken + 2, sizeof *values, rising);
    size_t distinct = 0;
    for (size_t i = 0; i < taken + 2; i++) {
        if (!distinct || values[i] != values[distinct - 1])
            values[distinct++] = values[i];
        counts[distinct - 1]++;
    }
    return distinct;
}

/* Replaces counts[i] by the length of the gap above values[i], and returns their sum. A length is a
 * share of the rows, or in a thin tail of the range, so that the tail is not one bin. A heap of
 * equal values counts for a bin on either side, and no more. */
static double measure_gaps(const double *values, double *counts, size_t distinct, double heap)
{
    const double half_range = values[distinct - 1] / 2 - values[0] / 2;
    double rows = 0, total = 0;
    for (size_t i = 0; i + 1 < distinct; i++)
        rows += counts[i] = fmin(counts[i] + counts[i + 1], heap);
    for (size_t i = 0; i + 1 < distinct; i++) {
        const double half_gap = values[i + 1] / 2 - values[i] / 2;
        total += counts[i] =
            fmax(counts[i] / rows, half_gap > 0 ? BY_VALUE * half_gap / half_range : 0);
    }
    return total;
}

static void choose_cuts(void *context, size_t index)
{
    const binning *all = context;
    column *out = &all->columns[index];
    for (size_t i = 0; i < PAP_MOST_BINS; i++)
        out->cuts[i] = INFINITY;
    if (out->term.feature->kind == PAP_FEATURE_CATEGORY) {
        out->cuts[0] = 0.5;
        out->height = 2;
        return;
    }
    const size_t room = (all->rows < SORTED_ROWS ? all->rows : SORTED_ROWS) + 2;
    double *values = pap_alloc(2 * room, sizeof *values), *counts = values + room;
    const size_t distinct = tally(out->term.feature, all->rows, values, counts);
    const double height = (double)all->height;
    const double width = measure_gaps(values, counts, distinct, 3 * (double)room / height) / height;
    double travelled = 0;
    out->height = 1;
    for (size_t i = 1; i < distinct && out->height < all->height; i++) {
        travelled += counts[i - 1];
        if (distinct > all->height && travelled < width)
            continue;
        const double middle = values[i - 1] + (values[i] / 2 - values[i - 1] / 2);
        out->cuts[out->height++ - 1] = middle < values[i] ? middle : values[i - 1];
        travelled = fmin(travelled - width, width / 2);
    }
    free(values);
}

/* Bisects for all the rows of a chunk in step, so that no search waits on another. */
static void fill_chunk(void *context, size_t chunk)
{
    const binning *all = context;
    const size_t first = chunk * CHUNK_ROWS;
    const size_t count = all->rows - first < CHUNK_ROWS ? all->rows - first : CHUNK_ROWS;
    uint32_t rows[CHUNK_ROWS];
    double values[CHUNK_ROWS];
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)(first + i);
    for (size_t j = 0; j < all->count; j++) {
        const column *from = &all->columns[j];
        uint32_t bins[CHUNK_ROWS] = {0};
        pap_term_gather(&from->term, rows, count, values, 1);
        for (uint32_t step = PAP_MOST_BINS / 2; step; step /= 2)
            for (size_t i = 0; step < from->height && i < count; i++)
                bins[i] += step & -(uint32_t)(from->cuts[bins[i] + step - 1] < values[i]);
        for (size_t i = 0; i < count; i++)
            all->by_row[(first + i) * all->count + j] = (uint8_t)bins[i];
        for (size_t i = 0; all->by_column && i < count; i++)
            all->by_column[j * all->rows + first + i] = (uint8_t)bins[i];
    }
}

/* Lists the feature's columns in `out`, unless that is NULL, and returns how many it has. */
static size_t list_columns(const pap_feature *feature, size_t rows, column *out)
{
    const bool category = feature->kind == PAP_FEATURE_CATEGORY;
    size_t *sizes = pap_alloc(feature->levels + 1, sizeof *sizes), count = 0;
    for (size_t row = 0; feature->levels > FEW_LEVELS && row < rows; row++)
        sizes[pap_feature_level(feature, row)]++;
    for (uint32_t level = category && feature->levels <= 2; level < feature->levels; level++) {
        if (feature->levels > FEW_LEVELS && sizes[level] * COMMON_SHARE < rows)
            continue;
        if (out)
            out[count].term = (pap_term){feature, level};
        count++;
    }
    free(sizes);
    return count;
}

pap_bins pap_bins_build(pap_arena *arena, const pap_features *features, size_t rows, size_t height,
                        bool by_column, pap_pool *pool)
{
    binning all = {.rows = rows, .height = height};
    pap_feature *wide = PAP_NEW(arena, pap_feature, features->count);
    pap_bins bins = {.rows = rows, .wide = wide};
    size_t room = 0;
    for (size_t i = 0; i < features->count; i++)
        room += list_columns(&features->items[i], rows, NULL);
    all.columns = pap_alloc(room + 1, sizeof *all.columns);
    for (size_t i = 0; i < features->count; i++) {
        all.count += list_columns(&features->items[i], rows, all.columns + all.count);
        if (features->items[i].levels > WIDE_LEVELS)
            wide[bins.wide_count++] = features->items[i];
    }
    for (size_t j = 0; j < all.count; j++)
        all.columns[j].place = j;
    pap_pool_run(pool, rows ? all.count : 0, choose_cuts, &all);
    pap_sort(all.columns, all.count, sizeof *all.columns, tallest_first);
    while (all.count && all.columns[all.count - 1].height < 2)
        all.count--;

    uint16_t *heights = PAP_NEW(arena, uint16_t, all.count);
    for (size_t j = 0; j < all.count; j++)
        heights[j] = (uint16_t)all.columns[j].height;
    bins.heights = heights;
    bins.columns = all.count;
    bins.by_row = all.by_row = PAP_NEW(arena, uint8_t, rows * all.count);
    bins.by_column = all.by_column = by_column ? PAP_NEW(arena, uint8_t, rows * all.count) : NULL;
    pap_pool_run(pool, (rows + CHUNK_ROWS - 1) / CHUNK_ROWS, fill_chunk, &all);
    free(all.columns);
    return bins;
}
