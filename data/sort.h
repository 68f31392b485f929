/* Sorts strings as bytes, by radix. */
#ifndef PAP_TABLE_SORT_H
#define PAP_TABLE_SORT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/pool.h"

/* The positions of the strings in sorted order, equal ones as they came. Release with free.
 * `*repeats` says whether any two are equal. */
uint32_t *pap_sort_strings(const char *const *strings, size_t count, pap_pool *pool, bool *repeats);

#endif
