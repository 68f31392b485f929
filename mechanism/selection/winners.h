/* Inference on the largest of several jointly normal estimates, given that it is the largest
 * (Andrews, Kitagawa and McCloskey). For the smallest, negate them. Deterministic, thread-safe. */
#ifndef PAP_WINNERS_H
#define PAP_WINNERS_H

#include <stdbool.h>

#include "base/pool.h"
#include "mechanism/selection/truncated.h"

typedef struct {
    size_t count;
    const double *estimates, *se;
    const double *correlation; /* count by count, and it may be singular; NULL if independent */
    double level;              /* of the two-sided intervals, such as 0.95 */
    pap_pool *pool;            /* may be NULL */
} pap_contest;

typedef struct {
    size_t winner; /* the first of the largest; for pap_positives, how many were chosen */
    double estimate, se;
    pap_corrected usual;       /* as if it had not been chosen */
    pap_corrected conditional; /* valid given the choice; NaN if `tied` */
    pap_corrected projection;  /* valid for all choices at once; the median is the estimate */
    pap_corrected hybrid;      /* valid on average over choices; if `tied`, the projection */
    bool tied;                 /* the least change of the estimates would change the choice */
    bool close;                /* so nearly tied that the conditional interval says little */
} pap_winner;

/* Bad input: no estimates, one that is not finite, a standard error that is not positive, or an
 * impossible correlation. */
PAP_MUST_USE pap_status pap_winners(const pap_contest *contest, pap_winner *out, pap_error *err);

/* The same for the weighted mean of the estimates above `threshold` standard errors, given that
 * just those are. `weights` are positive, or NULL for equal ones. It is bad input if none is. */
PAP_MUST_USE pap_status pap_positives(const pap_contest *contest, const double *weights,
                                      double threshold, pap_winner *out, pap_error *err);

/* Whether pap_positives chooses this estimate. */
bool pap_is_positive(const pap_contest *contest, size_t index, double threshold);

#endif
