/* The restricted wild cluster bootstrap of a t statistic (Cameron, Gelbach and Miller 2008), with
 * the interval that inverts it (Roodman, MacKinnon, Nielsen and Webb 2019). */
#ifndef PAP_LINEAR_WILD_H
#define PAP_LINEAR_WILD_H

#include "estimators/models/linear/least_squares.h"

/* Replaces the p and interval of a single term that has an error. */
PAP_MUST_USE pap_status pap_wild_bootstrap(const pap_model_fit *fit,
                                           const pap_hypothesis *hypothesis,
                                           const pap_term_estimate *estimate, pap_finding *finding,
                                           pap_error *err);

#endif
