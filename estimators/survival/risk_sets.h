/* Times to an event, some censored, and the order in which every survival method reads them. */
#ifndef PAP_RISK_SETS_H
#define PAP_RISK_SETS_H

#include <math.h>
#include <stdbool.h>

#include "estimators/numeric/ranking.h"

typedef struct {
    size_t rows;
    const double *time, *event; /* the event is 1, or 0 if the time is censored */
    const uint32_t *stratum;    /* may be NULL */
    size_t strata;
} pap_follow_up;

/* Rows by stratum and then by time. A moment is a run of them with one time: those at risk then are
 * its rows and the rest of its stratum. */
typedef struct {
    uint32_t *rows;
    size_t strata, moments;
    size_t *stratum_starts; /* among the moments, with the end after the last */
    size_t *moment_starts;  /* among the rows, likewise */
} pap_risk_sets;

/* Times that differ only by rounding, as 0.3 and 0.1 + 0.2 do, are one time. */
pap_risk_sets pap_risk_sets_of(pap_arena *arena, const pap_follow_up *follow_up);

/* Whether the time `later` is after `earlier` by more than rounding. */
static inline bool pap_time_is_after(double later, double earlier)
{
    return later - earlier > 1e-10 * fabs(later);
}

#endif
