#include "data/expression/groups.h"

#include <stdlib.h>

/* Numbers rows as their keys first appear. */
typedef struct {
    uint32_t *of_row, *first;
    size_t count;
} numbering;

/* A slot holds a group's number plus one. */
static inline uint32_t number_row(numbering *out, uint32_t *slot, size_t row)
{
    if (!*slot) {
        out->first[out->count++] = (uint32_t)row;
        *slot = (uint32_t)out->count;
    }
    return *slot - 1;
}

/* How many whole numbers span the key, with one more for missing values; or 0 if it has others. */
static double whole_span(const double *key, size_t rows, double *least)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        const double value = key[row];
        if (isnan(value))
            continue;
        if (!(fabs(value) < 1e15) || (double)(int64_t)value != value)
            return 0;
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    *least = low;
    return high < low ? 1 : high - low + 2;
}

/* Splits the groups so far by a key of few whole numbers, which index a table directly. */
static void split_by_index(const double *key, size_t rows, double least, size_t span,
                           numbering *out)
{
    uint32_t *slots = pap_alloc(out->count * span, sizeof *slots);
    out->count = 0;
    for (size_t row = 0; row < rows; row++) {
        const size_t place = isnan(key[row]) ? span - 1 : (size_t)(int64_t)(key[row] - least);
        out->of_row[row] = number_row(out, &slots[out->of_row[row] * span + place], row);
    }
    free(slots);
}

typedef struct {
    uint64_t word;
    uint32_t before, number; /* the group so far; the new one, plus one */
} hashed_key;

static hashed_key *find_slot(hashed_key *slots, size_t size, uint64_t word, uint32_t before)
{
    uint64_t hash =
        (word ^ word >> 32 ^ before * UINT64_C(0xD6E8FEB86659FD93)) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    size_t at = (size_t)(hash >> 32) & (size - 1);
    while (slots[at].number && (slots[at].word != word || slots[at].before != before))
        at = (at + 1) & (size - 1);
    return &slots[at];
}

static void split_by_hash(const double *key, size_t rows, numbering *out)
{
    size_t size = 1024;
    hashed_key *slots = pap_alloc(size, sizeof *slots);
    out->count = 0;
    for (size_t row = 0; row < rows; row++) {
        if (2 * out->count >= size) {
            hashed_key *wider = pap_alloc(4 * size, sizeof *wider);
            for (size_t at = 0; at < size; at++)
                if (slots[at].number)
                    *find_slot(wider, 4 * size, slots[at].word, slots[at].before) = slots[at];
            free(slots);
            slots = wider;
            size *= 4;
        }
        const uint64_t word = pap_value_word(key[row]);
        hashed_key *slot = find_slot(slots, size, word, out->of_row[row]);
        slot->word = word;
        slot->before = out->of_row[row];
        out->of_row[row] = number_row(out, &slot->number, row);
    }
    free(slots);
}

pap_groups pap_groups_find(pap_arena *arena, const double *const *keys, size_t key_count,
                           size_t rows)
{
    numbering out = {PAP_NEW(arena, uint32_t, rows),
                     PAP_NEW(arena, uint32_t, key_count ? rows + 1 : 1), 1};
    for (size_t k = 0; k < key_count; k++) {
        double least = 0;
        const double span = whole_span(keys[k], rows, &least);
        if (span > 0 && span * (double)out.count <= 4.0 * (double)rows + 64)
            split_by_index(keys[k], rows, least, (size_t)span, &out);
        else
            split_by_hash(keys[k], rows, &out);
    }
    return (pap_groups){out.count, out.of_row, out.first};
}
