/* A stable sort. The C library's may leave equal items in any order, which differs between
 * systems, and replay must not. */
#ifndef PAP_SORT_H
#define PAP_SORT_H

#include <stddef.h>

/* As qsort, but equal items keep their order. `items` may be NULL if there are none. */
void pap_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
