/* Student's t at many points at once, with derivatives in its degrees of freedom. It is indexed by
 * eta = 1 / df, in which all is smooth up to and at the normal, eta = 0. Thread-safe. */
#ifndef PAP_TAILS_H
#define PAP_TAILS_H

#include <stddef.h>

#include "base/isa.h"

enum { PAP_TAIL_TERMS = 28, PAP_TAIL_BATCH = 64 };

/* The most eta that keeps ten digits. */
#define PAP_TAIL_MOST_ETA 2.5

/* For x >= 0, the upper tail is density(x) (1 + eta x^2) H(u) / (x + PAP_TAIL_KNEE), where H is
 * nearly flat in u = (x - PAP_TAIL_KNEE) / (x + PAP_TAIL_KNEE), and is a Chebyshev series. */
#define PAP_TAIL_KNEE 2.0

typedef struct {
    double eta;
    double log_peak, log_peak_slope; /* the log density at 0, and its derivative in eta */
    double terms[PAP_TAIL_TERMS], slopes[PAP_TAIL_TERMS];
} pap_tails;

pap_tails pap_tails_new(double eta);

typedef struct {
    double x[PAP_TAIL_BATCH];
    double log_density[PAP_TAIL_BATCH], log_density_slope[PAP_TAIL_BATCH];
    double density[PAP_TAIL_BATCH];
    double tail[PAP_TAIL_BATCH], tail_slope[PAP_TAIL_BATCH]; /* beyond |x| */
} pap_tail_batch;

/* From `x`, fills the log density and its slope; and all the rest. */
void pap_tails_log_density(const pap_tails *tails, pap_tail_batch *batch);
void pap_tails_evaluate(const pap_tails *tails, pap_tail_batch *batch);

/* The part of that which needs no logarithm: the tail, from the density. */
PAP_KERNEL_DECLARE(void, pap_tails_sum, (const pap_tails *tails, pap_tail_batch *batch));

#endif
