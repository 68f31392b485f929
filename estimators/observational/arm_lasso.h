/* The outcome model of residual balancing: a lasso within one arm, with no refit. */
#ifndef PAP_ARM_LASSO_H
#define PAP_ARM_LASSO_H

#include "estimators/regression/regression.h"

typedef struct {
    pap_term *terms; /* those selected */
    double *slopes;
    size_t count;
} pap_arm_lasso;

/* Fits these rows on `features`, which cover the blocks too. The penalty `lambda` is on the scale
 * of glmnet, and NaN to cross-validate it. The result lives in the model's arena. */
PAP_MUST_USE pap_status pap_arm_lasso_fit(pap_regression *model, const pap_features *features,
                                          const uint32_t *rows, size_t count, double lambda,
                                          pap_arm_lasso *out, pap_error *err);

#endif
