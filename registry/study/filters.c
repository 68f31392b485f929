#include "registry/study/filters.h"

#include <stdlib.h>
#include <string.h>

pap_study_summary pap_study_summary_of(const pap_study *study)
{
    const pap_entry *first = study->entries.items[0];
    return (pap_study_summary){first->time.text, pap_study_stage(study), study->embargoed,
                               first->statement.until};
}

static bool is_at(const pap_study_summary *study, const char *stage)
{
    return strcmp(study->stage, stage) == 0;
}

static bool is_old(const char *time, const pap_time *now)
{
    char *day, *today;
    const long years = strtol(now->text, &today, 10) - strtol(time, &day, 10);
    return years - (strcmp(today, day) < 0) >= PAP_SILENT_YEARS;
}

bool pap_filter_passes(pap_filter filter, const pap_study_summary *study, const pap_time *now)
{
    switch (filter) {
    case PAP_FILTER_PUBLISHED:
        return is_at(study, "published");
    case PAP_FILTER_UNREPORTED:
        return is_at(study, "data logged") || is_at(study, "analysed");
    case PAP_FILTER_SILENT:
        return (is_at(study, "registered") || is_at(study, "assigned")) && is_old(study->time, now);
    case PAP_FILTER_OVERDUE:
        return study->embargoed && study->until &&
               strncmp(study->until, now->text, strlen(study->until)) < 0;
    case PAP_FILTER_WITHDRAWN:
        return is_at(study, "withdrawn");
    default:
        return true;
    }
}
