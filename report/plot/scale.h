/* An axis fitted to a plot's data, with round ticks. */
#ifndef PAP_SCALE_H
#define PAP_SCALE_H

#include "base/number.h"
#include "report/plot/plot.h"

typedef struct {
    double min, max;
    bool reversed, log;
    double tick[PAP_MAX_TICKS];
    size_t ticks;
    double step; /* between ticks; 0 if they are not evenly spaced */
} pap_scale;

/* The scale of the y axis or else the x axis, with about `ticks` ticks. */
pap_scale pap_scale_fit(const pap_plot *plot, bool vertical, size_t ticks);

/* Where a value stands, from 0 at the left or bottom to 1; one off the axis stands at its end. */
double pap_scale_share(const pap_scale *scale, double value);
bool pap_scale_holds(const pap_scale *scale, double value);

pap_numeral pap_scale_label(const pap_scale *scale, size_t tick);

#endif
