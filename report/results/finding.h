/* One finding's numbers, as every table, plot and macro prints them. A number that the finding
 * lacks is "". */
#ifndef PAP_REPORT_FINDING_H
#define PAP_REPORT_FINDING_H

#include "schema/result.h"

typedef struct {
    const char *estimate, *se, *low, *high;
    const char *interval;  /* "[0.5, 1.5]"; an end that is unbounded is ∞ */
    const char *statistic; /* of a joint test or a test: "F(2, 98) = 5.20" */
    const char *p, *n;
} pap_finding_text;

pap_finding_text pap_finding_texts(pap_arena *arena, const pap_result *result, size_t index);

/* Whether the estimate is a ratio, whose error is in logs. */
bool pap_finding_is_ratio(const pap_result *result, size_t index);

/* The standard error on the estimate's own scale or, for a finding that has only an interval, the
 * one that would give it. NaN if it has neither. */
double pap_finding_scale(const pap_result *result, size_t index);

/* "95% interval", or "interval" if the levels of the listed hypotheses differ. */
const char *pap_interval_words(pap_arena *arena, const pap_plan *plan, const size_t *hypotheses,
                               size_t count);

/* 0 to count - 1. */
const size_t *pap_first_indices(pap_arena *arena, size_t count);

#endif
