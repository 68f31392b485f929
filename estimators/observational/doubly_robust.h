/* What aipw and tmle share: each arm's outcome model, the propensity, and the efficient score. */
#ifndef PAP_DOUBLY_ROBUST_H
#define PAP_DOUBLY_ROBUST_H

#include "estimators/observational/nuisance.h"
#include "estimators/observational/overlap.h"

extern const pap_option pap_doubly_robust_options[];

typedef struct {
    double
        *outcomes[2]; /* by arm, for each row of the frame; the att has no model of the treated */
    double *weights;  /* for each row of the sample: from its arm to the estimand's population */
} pap_doubly_robust;

/* Fits the models, and reports their fit, the overlap and the balance. */
PAP_MUST_USE pap_status pap_doubly_robust_fit(pap_regression *model, pap_doubly_robust *out,
                                              pap_fit *fit, pap_error *err);

/* The efficient score of row `i` of the sample. */
double pap_doubly_robust_score(const pap_regression *model, const pap_doubly_robust *models,
                               size_t i);

/* Solves the efficient score for the estimate. `factor` is as in pap_influence_report. */
void pap_doubly_robust_report(pap_regression *model, const pap_doubly_robust *models, double factor,
                              pap_fit *fit);

/* A row's `resolve` and `promise`. */
PAP_MUST_USE pap_status pap_doubly_robust_resolve(const pap_plan *plan,
                                                  const pap_hypothesis *hypothesis,
                                                  const char *path, pap_error *err);
void pap_doubly_robust_promise(const pap_plan *plan, const pap_hypothesis *hypothesis,
                               pap_promise *promise);

#endif
