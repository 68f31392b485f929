/* Callaway and Sant'Anna's averages of a panel's cells, weighted by the cohorts' sizes. */
#ifndef PAP_EVENT_STUDY_H
#define PAP_EVENT_STUDY_H

#include "estimators/panel/panel.h"

typedef struct {
    double time; /* since the start of treatment; NaN for the average of all treated cells */
    double estimate;
    double *influence; /* of each unit */
    const char *cause; /* if set, why it has no estimate */
} pap_event_effect;

typedef struct {
    pap_event_effect *effects; /* the average of all, and then by rising time */
    size_t count;
    double *covariance; /* count by count */
} pap_event_study;

PAP_MUST_USE pap_status pap_event_study_of(pap_arena *arena, const pap_panel *panel, bool not_yet,
                                           pap_pool *pool, pap_event_study *out, pap_error *err);

/* As a finding's "plot". */
json_t *pap_event_study_plot(const pap_event_study *study, const char *time, const char *outcome);

#endif
