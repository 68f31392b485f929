/* Survival curves as the plain data from which reports draw a plot. */
#ifndef PAP_SURVIVAL_PLOT_H
#define PAP_SURVIVAL_PLOT_H

#include "base/json.h"
#include "estimators/survival/curves.h"

/* The curves, with their numbers at risk. A result may be public, so each curve is read at round
 * times, at most 200, and shows no patient's own. `horizon` is marked unless it is NaN. */
json_t *pap_survival_plot(const pap_survival_curve *curves, const char *const *names, size_t count,
                          const char *time_label, double horizon);

#endif
