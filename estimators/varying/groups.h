/* Groups of units by predicted effect, within each fold. */
#ifndef PAP_VARYING_GROUPS_H
#define PAP_VARYING_GROUPS_H

#include "estimators/varying/regression.h"

/* For each row of the table its group, from 0; that of a row which is not a later one is 0. */
uint32_t *pap_effect_groups(pap_model_fit *fit, const pap_effect_scores *scores,
                            const double *predicted, size_t groups);

/* Each covariate's mean in the first and the last group. */
json_t *pap_groups_profile(const pap_effect_scores *scores, const uint32_t *group, size_t groups);

/* The groups' effects, as report/plot/from_json.c reads a plot. */
json_t *pap_groups_plot(const pap_score_regression *means, const pap_layout *layout,
                        const char *outcome);

#endif
