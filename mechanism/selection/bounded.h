/* The mean b of t ~ N(b, 1), when |b| is known to be at most a bound. Thread-safe. */
#ifndef PAP_BOUNDED_H
#define PAP_BOUNDED_H

#include "base/error.h"

/* The least worst mean squared error that any rule has: the oracle's. It is exactly 0 at 0, and
 * tends to 1. The curve is solved once, on first use. */
double pap_bounded_risk(double bound);

/* The minimax estimate of b. */
PAP_MUST_USE pap_status pap_bounded_estimate(double bound, double t, double *out, pap_error *err);

#endif
