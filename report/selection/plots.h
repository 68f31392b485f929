/* The plots of `adapt` and `publication`. */
#ifndef PAP_SELECTION_PLOTS_H
#define PAP_SELECTION_PLOTS_H

#include "mechanism/selection/comparison.h"
#include "mechanism/selection/estimates.h"
#include "mechanism/selection/publication.h"

/* Each rival's name for people, and its key in JSON. */
extern const char *const pap_rival_names[PAP_RIVALS], *const pap_rival_keys[PAP_RIVALS];

/* Risk against the bias of the last restricted estimate. Without a path, it is printed. */
PAP_MUST_USE pap_status pap_risk_plot(const char *path, const pap_adapt_comparison *comparison,
                                      pap_error *err);

/* A funnel plot, and a histogram of z. */
PAP_MUST_USE pap_status pap_literature_plot(const char *path, const pap_estimates *set,
                                            const pap_publication *fit, pap_error *err);

#endif
