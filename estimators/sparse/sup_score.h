/* The sup-score test of Belloni, Chen, Chernozhukov and Hansen (2012), which holds however weak and
 * however many the instruments are. It rejects an effect if some instrument is too correlated with
 * the outcome less that effect. */
#ifndef PAP_SUP_SCORE_H
#define PAP_SUP_SCORE_H

#include "estimators/regression/regression.h"

/* With a and b a cluster's totals of instrument times outcome and times exposure: their sums, and
 * the sums of their products. */
typedef struct {
    double a, b, aa, ab, bb;
} pap_moments;

typedef struct {
    double low, high; /* either may be infinite */
} pap_interval;

typedef struct {
    double p;          /* of no effect, two-sided */
    pap_interval *set; /* the effects not rejected at 5%: disjoint, rising, and perhaps none */
    size_t count;
} pap_sup_score;

/* All the vectors are residuals of `basis`. */
pap_moments pap_moments_of(const pap_regression *model, const pap_basis *basis,
                           const double *instrument, const double *outcome, const double *exposure);

/* How far the sums of squared scores fall short because the basis was fitted: at least 1. */
double pap_moments_shortfall(const pap_regression *model, const pap_basis *basis, size_t clusters);

/* Instruments whose moments are all 0 do not count. */
pap_sup_score pap_sup_score_test(pap_arena *arena, const pap_moments *moments, size_t count,
                                 double shortfall);

/* A list of pairs, with null for an infinite end. */
json_t *pap_sup_score_json(const pap_sup_score *test);

#endif
