/* Least-squares means, as in SAS and emmeans: the prediction at every level of each other category
 * alike, and at each number's mean. */
#ifndef PAP_LEAST_SQUARES_MEANS_H
#define PAP_LEAST_SQUARES_MEANS_H

#include "estimators/models/model.h"

/* A row's `mean`. */
double pap_least_squares_mean(const pap_model_fit *fit, const pap_values *setting,
                              double *gradient);

#endif
