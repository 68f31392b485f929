/* Kaplan and Meier's curves, and the log-rank test between them. */
#ifndef PAP_SURVIVAL_CURVES_H
#define PAP_SURVIVAL_CURVES_H

#include "estimators/classical/outcome.h"
#include "estimators/survival/risk_sets.h"

/* An entry for each time at which a row has its event or is censored. */
typedef struct {
    size_t count;
    double *time, *at_risk, *events;
    double *survival; /* from that time until the next */
} pap_survival_curve;

/* A curve for each stratum. */
pap_survival_curve *pap_kaplan_meier(pap_arena *arena, const pap_follow_up *follow_up);

/* The share that outlives a horizon, and the mean time lived up to it, with Greenwood's variances.
 * All are NaN if the curve ends, above 0, before the horizon. */
typedef struct {
    double survival, restricted_mean;
    double survival_variance, mean_variance, covariance;
} pap_survival_summary;

pap_survival_summary pap_survival_at(const pap_survival_curve *curve, double horizon);

/* When the curve falls to a half, or the middle of any stretch there. NaN if it never does. */
double pap_survival_median(const pap_survival_curve *curve);

/* How many rows are still followed at a time. */
double pap_survival_at_risk(const pap_survival_curve *curve, double time);

/* Compares arms, coded from 0, within strata. Higher outcomes are higher hazards. */
pap_test_outcome pap_logrank(const pap_follow_up *follow_up, const uint32_t *arm, size_t arms);

#endif
