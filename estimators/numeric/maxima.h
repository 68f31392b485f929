/* The inner loops of multinormal.c and multinormal_critical.c. */
#ifndef PAP_MAXIMA_H
#define PAP_MAXIMA_H

#include <stddef.h>

#include "base/isa.h"

/* Correlations shrink by this much, which parts variables that are copies of each other. */
#define PAP_SHRINK (1 - 1e-7)

enum { PAP_DRAW_BLOCK = 32 };

/* Multiplies each of the rows, in place, by an upper triangle of side n. `spare` has room for n. */
PAP_KERNEL_DECLARE(void, pap_rows_times_upper,
                   (const double *upper, size_t n, double *rows, size_t count, double *spare));

/* `block` has a row of PAP_DRAW_BLOCK draws for each variable. With the others' residuals on
 * variable j held, gives how far above 0, and then below, j must be to be the largest in size.
 * `row` has its correlations; `near` and `far` have 1 / (1 - r) and 1 / (1 + r), and 0 at j. */
PAP_KERNEL_DECLARE(void, pap_least_to_win,
                   (const double *block, size_t n, size_t j, const double *row, const double *near,
                    const double *far, double out[2][PAP_DRAW_BLOCK]));

#endif
