/* Predictions of each unit's effect, by a learner that is fitted to the scores with equal weights
 * and no blocks. */
#ifndef PAP_VARYING_PREDICTIONS_H
#define PAP_VARYING_PREDICTIONS_H

#include "estimators/varying/scores.h"

/* Each has a value for every row of the table. */
typedef struct {
    double *sequential; /* from the earlier folds alone; NaN in the first */
    double *best; /* out of bag from a forest, and else out of fold; NULL unless units are wanted */
} pap_effect_predictions;

/* `learner` is resolved. */
PAP_MUST_USE pap_status pap_effects_predict(pap_model_fit *fit, const pap_effect_scores *scores,
                                            const json_t *learner, pap_effect_predictions *out,
                                            pap_error *err);

#endif
