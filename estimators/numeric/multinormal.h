/* Probabilities of jointly normal variables with unit variances. Deterministic, thread-safe. */
#ifndef PAP_MULTINORMAL_H
#define PAP_MULTINORMAL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/pool.h"

typedef struct {
    size_t count;
    const double *correlation; /* count by count; it must be possible, and may be singular */
    const bool *two_sided;     /* which count by their absolute value; NULL if all do */
    pap_pool *pool;            /* may be NULL */
    bool rough;                /* fewer points, for an error of a few percent */
} pap_multinormal;

/* Whether the matrix is symmetric and, but for rounding, positive semidefinite. */
bool pap_multinormal_possible(const double *correlation, size_t count);

/* `points` evenly spread draws, a row each and the same on every call. `points` is a power of
 * two. Release them with free. */
double *pap_multinormal_draws(const pap_multinormal *normal, size_t points);

/* For each k, the chance that one of the first k + 1 variables has a p-value below p[k]. The
 * relative error is about 0.1% for a dozen variables and 1% for hundreds, however small p[k] is. A
 * mix of one- and two-sided variables takes `count` times as long. */
void pap_multinormal_least_p(const pap_multinormal *normal, const double *p, double *chances);

/* The cuts that the largest absolute value exceeds with these chances; `two_sided` is not read. A
 * NULL correlation is taken for independent variables. */
void pap_multinormal_critical(const pap_multinormal *normal, const double *tails, size_t count,
                              double *cuts);

/* The draws that those two take for so many variables. */
size_t pap_multinormal_points(size_t count);

#endif
