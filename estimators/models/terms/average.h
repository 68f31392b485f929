/* The mean prediction over a model's rows with a column set to each of two values, and their
 * difference, or the log of their ratio. The rows are taken as fixed. */
#ifndef PAP_AVERAGE_H
#define PAP_AVERAGE_H

#include "estimators/models/model.h"

/* Leaves the covariance to be filled in. */
PAP_MUST_USE pap_status pap_average_estimate(pap_arena *arena, const pap_model_fit *fit,
                                             const pap_model_term *term, pap_term_estimate *out,
                                             pap_error *err);

/* Refuses an average that the model cannot give. */
PAP_MUST_USE pap_status pap_average_check(pap_arena *arena, const pap_model *model,
                                          const pap_model_term *term, pap_error *err);

#endif
