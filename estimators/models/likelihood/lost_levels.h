/* A level of a category or fixed effect whose outcomes are all at an extreme has an infinite
 * coefficient, and in that limit its rows say nothing of the others. They are dropped, as in Stata.
 */
#ifndef PAP_LOST_LEVELS_H
#define PAP_LOST_LEVELS_H

#include "estimators/models/model.h"

typedef enum { PAP_LOSE_ZEROS, PAP_LOSE_ZEROS_OR_ONES } pap_extremes;

/* Points fit->sample at the rows that remain, or sets the fit's cause if there are none. The
 * outcome is the event, where the model has one. */
void pap_fit_drop_lost_levels(pap_model_fit *fit, pap_extremes extremes);

/* Once the regressors have their estimates: withholds each coefficient in a category that lost a
 * level, or whose meaning rests on that level, and adds those that the lost levels would have had.
 */
PAP_MUST_USE pap_status pap_fit_withhold_lost_levels(pap_model_fit *fit, pap_intercept intercept,
                                                     pap_error *err);

#endif
