/* How the groups of a regression's first effect meet the columns D of those that cross it. With Q
 * the first effect's columns and B = Q'D, row i of Z is d_i - q_i B, which is 0 outside the columns
 * that its group meets. */
#ifndef PAP_REGRESSION_OVERLAP_H
#define PAP_REGRESSION_OVERLAP_H

#include "estimators/regression/crossed.h"

/* One group at a time. */
typedef struct {
    const pap_crossed *crossed;
    uint32_t *order, *starts; /* the rows, by group */

    const uint32_t *rows; /* the group's */
    size_t n;
    uint32_t *met; /* the columns that it meets */
    size_t count;
    uint32_t *place; /* of each such column in `met` */
    double *b;       /* b[place * the first effect's width + k] */
} pap_overlap;

pap_overlap pap_overlap_start(pap_arena *arena, const pap_crossed *crossed);
void pap_overlap_move(pap_overlap *overlap, size_t group);

/* Row i of D: `crossed->entries` columns and values. */
static inline void pap_crossed_row(const pap_crossed *crossed, size_t i, uint32_t *columns,
                                   double *values)
{
    for (size_t e = 0; e < crossed->count; e++) {
        const pap_effect *effect = &crossed->effects[e];
        const size_t at = crossed->offsets[e] + effect->group[i] * (1 + effect->slope_count);
        *columns++ = (uint32_t)at;
        *values++ = effect->root ? effect->root[i] * crossed->scales[at] : crossed->scales[at];
        for (size_t k = 0; k < effect->slope_count; k++) {
            *columns++ = (uint32_t)(at + 1 + k);
            *values++ = effect->slopes[k][i];
        }
    }
}

/* The most entries in a row of D. */
enum { PAP_MAX_CROSSED_ENTRIES = 256 };

/* Sets the lower triangle of S = Z'Z, which arrives as zeros. */
void pap_overlap_gram(const pap_crossed *crossed, double *gram);

/* Adds each row's leverage on Z. */
void pap_overlap_leverage(const pap_crossed *crossed, double *leverage);

/* Sorts the positions 0 to n - 1 by their group; group g's are order[starts[g]] up to
 * order[starts[g + 1]]. The group of position i is codes[rows[i]], where a NULL array gives its
 * index. */
void pap_sort_by_group(pap_arena *arena, const uint32_t *codes, const uint32_t *rows, size_t n,
                       size_t groups, uint32_t **order, uint32_t **starts);

#endif
