/* For a coefficient whose test is not Wald's, as a correlation's and a difference in risks' are
 * not. */
#ifndef PAP_OWN_SCALE_H
#define PAP_OWN_SCALE_H

#include "estimators/models/model.h"

/* The coefficient that the hypothesis's term is, with nothing done to it; or fit->count. */
size_t pap_lone_coefficient(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                            const pap_term_estimate *estimate);

/* A normal statistic against any null value. */
typedef struct {
    double (*at)(const void *context, double null);
    const void *context;
} pap_own_statistic;

/* Replaces the finding's statistic, p and z. Under equivalence it tries both margins anew, since on
 * this scale the nearer need not have the larger p. */
void pap_finding_retest(pap_finding *finding, const pap_model_fit *fit,
                        const pap_hypothesis *tested, pap_own_statistic statistic);

#endif
