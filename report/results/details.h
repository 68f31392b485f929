/* What the tables have no column for, in sentences. */
#ifndef PAP_DETAILS_H
#define PAP_DETAILS_H

#include "schema/result.h"

/* These add notes that begin with the id. Counts of nothing go unsaid. */
void pap_finding_details(pap_arena *arena, const pap_hypothesis *hypothesis,
                         const pap_finding *finding, pap_names *notes);
void pap_decision_details(pap_arena *arena, const pap_test *test, const pap_decision *decision,
                          pap_names *notes);

#endif
