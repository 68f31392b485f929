/* Sorts rows by radix, from the most significant bits in which they differ. */
#include "data/expression/groups.h"

#include <stdlib.h>

enum { FEW_ROWS = 32, BUCKETS = 256 };

typedef struct {
    const double *const *keys;
    size_t key_count;
    uint32_t *rows, *spare_rows;
    uint64_t *words, *spare_words; /* of the key that each row is being sorted by */
} row_sort;

static void load_words(const row_sort *sort, size_t key, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        sort->words[i] = pap_value_word(sort->keys[key][sort->rows[i]]);
}

static bool later_keys_precede(const row_sort *sort, size_t key, uint32_t a, uint32_t b)
{
    while (++key < sort->key_count) {
        const uint64_t first = pap_value_word(sort->keys[key][a]),
                       second = pap_value_word(sort->keys[key][b]);
        if (first != second)
            return first < second;
    }
    return false;
}

static void insert_rows(const row_sort *sort, size_t key, size_t start, size_t end)
{
    for (size_t i = start + 1; i < end; i++) {
        const uint64_t word = sort->words[i];
        const uint32_t row = sort->rows[i];
        size_t at = i;
        for (; at > start && (word < sort->words[at - 1] ||
                              (word == sort->words[at - 1] &&
                               later_keys_precede(sort, key, row, sort->rows[at - 1])));
             at--) {
            sort->words[at] = sort->words[at - 1];
            sort->rows[at] = sort->rows[at - 1];
        }
        sort->words[at] = word;
        sort->rows[at] = row;
    }
}

/* Sets where each bucket ends. Returns false, and moves nothing, if all the words are equal. */
static bool distribute(const row_sort *sort, size_t start, size_t end, uint32_t ends[BUCKETS])
{
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = start; i < end; i++) {
        low = sort->words[i] < low ? sort->words[i] : low;
        high = sort->words[i] > high ? sort->words[i] : high;
    }
    if (low == high)
        return false;
    const int shift = high - low < BUCKETS ? 0 : 56 - __builtin_clzll(high - low);
    memset(ends, 0, BUCKETS * sizeof *ends);
    for (size_t i = start; i < end; i++)
        ends[(sort->words[i] - low) >> shift]++;
    for (uint32_t bucket = 0, next = (uint32_t)start; bucket < BUCKETS; bucket++) {
        next += ends[bucket];
        ends[bucket] = next - ends[bucket];
    }
    for (size_t i = start; i < end; i++) {
        const uint32_t to = ends[(sort->words[i] - low) >> shift]++;
        sort->spare_words[to] = sort->words[i];
        sort->spare_rows[to] = sort->rows[i];
    }
    memcpy(sort->words + start, sort->spare_words + start, (end - start) * sizeof *sort->words);
    memcpy(sort->rows + start, sort->spare_rows + start, (end - start) * sizeof *sort->rows);
    return true;
}

/* A bucket with most of the rows is taken in the loop, so the recursion is at most log n deep. */
static void sort_range(const row_sort *sort, size_t key, size_t start, size_t end)
{
    while (end - start > FEW_ROWS) {
        uint32_t ends[BUCKETS];
        if (!distribute(sort, start, end, ends)) {
            if (++key == sort->key_count)
                return;
            load_words(sort, key, start, end);
            continue;
        }
        const size_t half = (end - start) / 2;
        size_t from = start;
        start = end;
        for (size_t bucket = 0; bucket < BUCKETS; from = ends[bucket++])
            if (ends[bucket] - from > half) {
                start = from;
                end = ends[bucket];
            } else if (ends[bucket] - from > 1) {
                sort_range(sort, key, from, ends[bucket]);
            }
    }
    insert_rows(sort, key, start, end);
}

uint32_t *pap_rows_sort(pap_arena *arena, const double *const *keys, size_t key_count, size_t rows)
{
    pap_arena scratch = {0};
    const row_sort sort = {keys,
                           key_count,
                           PAP_NEW(arena, uint32_t, rows),
                           PAP_NEW(&scratch, uint32_t, rows),
                           PAP_NEW(&scratch, uint64_t, rows),
                           PAP_NEW(&scratch, uint64_t, rows)};
    for (size_t row = 0; row < rows; row++)
        sort.rows[row] = (uint32_t)row;
    if (key_count) {
        load_words(&sort, 0, 0, rows);
        sort_range(&sort, 0, 0, rows);
    }
    pap_arena_free(&scratch);
    return sort.rows;
}
