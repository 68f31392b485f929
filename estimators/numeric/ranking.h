/* Rows in order, in linear time. Equal rows keep the order that they had. */
#ifndef PAP_RANKING_H
#define PAP_RANKING_H

#include <stdint.h>

#include "base/memory.h"

/* The rows by rising value. None is NaN. */
uint32_t *pap_rows_by_value(pap_arena *arena, const double *values, size_t rows);

/* Group g has rows[starts[g]] up to, but not including, rows[starts[g + 1]]. */
typedef struct {
    uint32_t *rows;
    size_t *starts;
} pap_grouped_rows;

/* Takes those in `order`, or the first `rows` if it is NULL. A NULL `group` makes one group. */
pap_grouped_rows pap_rows_by_group(pap_arena *arena, const uint32_t *group, size_t groups,
                                   const uint32_t *order, size_t rows);

/* Ranks from 1, with equal values sharing their mean rank. `ties` receives the sum of t³ − t over
 * the runs of t equal values. */
double *pap_midranks(pap_arena *arena, const double *values, size_t rows, double *ties);

/* Codes from 0 in the order of the values, and how many there are. */
uint32_t *pap_value_codes(pap_arena *arena, const double *values, size_t rows, size_t *count);

#endif
