/* What became of a study, as a list of studies marks and filters it. */
#ifndef PAP_FILTERS_H
#define PAP_FILTERS_H

#include "registry/study/study.h"

enum { PAP_SILENT_YEARS = 2 };

typedef enum {
    PAP_FILTER_ALL,
    PAP_FILTER_PUBLISHED,
    PAP_FILTER_UNREPORTED, /* its latest data have no public result */
    PAP_FILTER_SILENT,     /* it has no data, PAP_SILENT_YEARS after it was registered */
    PAP_FILTER_OVERDUE,    /* it is under embargo past the day that its authors promised */
    PAP_FILTER_WITHDRAWN,
    PAP_FILTERS
} pap_filter;

/* A study as the catalogue has it. */
typedef struct {
    const char *time;  /* of its registration */
    const char *stage; /* from pap_study_stage */
    bool embargoed;
    const char *until; /* NULL or "" if no end was promised */
} pap_study_summary;

pap_study_summary pap_study_summary_of(const pap_study *study);

bool pap_filter_passes(pap_filter filter, const pap_study_summary *study, const pap_time *now);

#endif
