/* Whether something differs between two arms by more than a draw would make it. Given how many
 * clusters of each block are treated, a draw picks them at random; this is the randomisation test
 * of that, on each cluster's mean. */
#ifndef PAP_GAP_H
#define PAP_GAP_H

#include "estimators/redraw/draws.h"

/* Some rows of two arms. */
typedef struct {
    uint32_t *rows;
    size_t count;
    double *values; /* for each of `rows`: the caller puts here what is to be compared */

    const uint32_t *cluster; /* of each row of the table */
    const uint32_t *block;   /* of each cluster */
    size_t clusters;
    pap_redraw redraw;
    unsigned char *arms;
    double *sizes, *centred; /* for each cluster */
} pap_two_arms;

/* The rows that are `chosen`, and for which `d` is 1 or 0. */
pap_two_arms pap_two_arms_take(pap_arena *arena, const pap_layout *layout, const double *d,
                               const bool *chosen);

typedef struct {
    double chance; /* of a gap as wide, in either direction, or an upper bound on that */
    double width;  /* in standard deviations within blocks */
} pap_gap;

/* Of the values as they now stand. The chance is sharpest where it is near `level`. */
pap_gap pap_gap_measure(const pap_two_arms *two, double level);

/* False if pap_gap_measure would find nothing in values that are 1 at these places among `rows`,
 * and 0 elsewhere. It takes time for those places and the blocks alone. */
bool pap_gap_may_be_wide(const pap_two_arms *arms, const uint32_t *ones, size_t count);

#endif
