/* The parts of the check `order`: what second tries could have done for a claimed finding. */
#ifndef PAP_ORDER_ORDER_H
#define PAP_ORDER_ORDER_H

#include "verifier/verification.h"

/* Amendments: hypotheses that were added or changed, and findings that need an amended test. */
void pap_judge_standings(pap_verification *verification, pap_check *order);
void pap_judge_amended_tests(pap_verification *verification, pap_check *order);

/* Earlier and later versions of the data. It gives the standing `corrected`. */
void pap_judge_corrections(pap_verification *verification, pap_check *order);

/* Findings on a dataset while an earlier one has not been run. */
void pap_judge_pending(pap_verification *verification, pap_check *order);

/* Whether a later version of the data only fills in missing outcomes, at most a fifth of a column,
 * and leaves those columns with none missing. */
bool pap_is_completion(const pap_frame *first, const pap_frame *later);

#endif
