/* Rows, grouped or sorted by the values of some keys. All missing values are one value. */
#ifndef PAP_GROUPS_H
#define PAP_GROUPS_H

#include "data/expression/series.h"

typedef struct {
    size_t count;
    const uint32_t *of_row;
    const uint32_t *first; /* each group's first row */
} pap_groups;

/* Groups are numbered as they first appear. With no keys there is one, even of no rows. */
pap_groups pap_groups_find(pap_arena *arena, const double *const *keys, size_t key_count,
                           size_t rows);

/* The rows in ascending order of the first key, then of the second, and so on; missing values come
 * last. Rows that tie in every key are in no particular order. */
uint32_t *pap_rows_sort(pap_arena *arena, const double *const *keys, size_t key_count, size_t rows);

/* A word that orders and equals as the value does. */
static inline uint64_t pap_value_word(double value)
{
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? UINT64_MAX : bits ^ ((0 - (bits >> 63)) | UINT64_C(1) << 63);
}

#endif
