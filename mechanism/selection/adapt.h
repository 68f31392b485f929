/* Adapting to misspecification (Armstrong, Kline and Sun): an unbiased estimate is combined with
 * restricted ones that may be biased, so that whatever the bias, the mean squared error is as near
 * as can be to that of someone who knew a bound on it. Deterministic and thread-safe. */
#ifndef PAP_ADAPT_H
#define PAP_ADAPT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum { PAP_ADAPT_MAX_RESTRICTED = 3 };

typedef struct {
    size_t count;             /* the unbiased estimate and the restricted ones */
    const double *estimates;  /* the unbiased one, then the others from most to least credible */
    const double *covariance; /* count by count */
    double risk_cap; /* the most mean squared error, over the unbiased one's variance; 0 for none */
    bool first_grid; /* with one restricted estimate, do not refine the prior: a plan's version 1 */
} pap_adapt_problem;

typedef struct {
    double estimate;
    double regret;   /* the worst excess of its risk over the oracle's, as a share of that */
    double max_risk; /* its worst mean squared error, over the unbiased estimate's variance */
} pap_adapted;

/* The optimally adaptive estimate. A restricted estimate that is the unbiased one over again
 * changes nothing. An impossible covariance, or a cap not above 1, is bad input. */
PAP_MUST_USE pap_status pap_adapt(const pap_adapt_problem *problem, pap_adapted *out,
                                  pap_error *err);

#endif
