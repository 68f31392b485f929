/* Analysts' predictions, as the `analysts` learner takes them. */
#ifndef PAP_PREDICTIONS_H
#define PAP_PREDICTIONS_H

#include "study/run/inputs.h"

/* The ids of the dataset's hypotheses that need predictions. */
pap_names pap_predicted_hypotheses(pap_arena *arena, const pap_plan *plan, const char *dataset);

/* Checks that every column but the ids is full of numbers. */
PAP_MUST_USE pap_status pap_predictions_check(const pap_table *table, pap_error *err);

/* Refuses a plan with analysts whose folds are not those released: under other folds, an analyst
 * has seen outcomes of the fold that they predict. */
PAP_MUST_USE pap_status pap_plan_check_releases(const pap_history *history, const pap_plan *plan,
                                                pap_error *err);

/* Sets `predictions` and `unpredicted` of inputs that have their frame and folds. A unit that no
 * analyst was shown is predicted as 0. One that has changed folds since is bad input. */
PAP_MUST_USE pap_status pap_predictions_gather(const pap_history *history, const pap_data *data,
                                               pap_inputs *inputs, pap_error *err);

#endif
