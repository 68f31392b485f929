/* The planned number of units, against the number there is. A sample that is free to end anywhere
 * can end on a lucky p. */
#ifndef PAP_SAMPLE_SIZE_H
#define PAP_SAMPLE_SIZE_H

#include "study/history/history.h"

/* design.units as it stood at the first roster or data entry, or stands now if there is neither;
 * 0 if it was not given. */
size_t pap_units_planned(const pap_history *history);

/* Whether a number was planned, and this one is more than a tenth from it. */
bool pap_units_are_off(size_t planned, size_t actual);

/* Whether one roster listed every unit of these data before the draw. */
bool pap_roster_fixed_sample(const pap_history *history, const pap_data *data);

#endif
