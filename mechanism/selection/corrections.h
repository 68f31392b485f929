/* What `screen` and `publication` share: the rule's cells, and each study corrected by it. */
#ifndef PAP_CORRECTIONS_H
#define PAP_CORRECTIONS_H

#include "mechanism/selection/estimates.h"
#include "mechanism/selection/screen.h"

/* Without "probabilities", every cell has 1. */
PAP_MUST_USE pap_status pap_screen_read(const pap_selection_request *request, pap_screen *out,
                                        pap_error *err);

/* "cutoffs", "symmetric", "probabilities" and "level". */
json_t *pap_screen_json(const pap_screen *screen, double level);

typedef struct {
    const pap_estimates *set;
    const pap_screen *screen;
    double level;
    pap_corrected *corrected; /* NaN for a study that has no finite correction */
    size_t failures;
    pap_error first_failure; /* with its line */
} pap_corrections;

/* Fills in the last three members. */
void pap_corrections_make(const pap_selection_request *request, pap_corrections *all);

#endif
