/* What stands behind "the plan came first", for each hypothesis. */
#ifndef PAP_EVIDENCE_H
#define PAP_EVIDENCE_H

#include "verifier/verification.h"

/* For each hypothesis, whether it has stood since this entry; none has if there is no entry. */
const bool *pap_standing_since(const pap_verification *verification, const pap_entry *entry);

/* For each hypothesis, whether a custodian sealed its columns before anyone else had them. */
const bool *pap_judge_custody(const pap_verification *verification);

/* For each hypothesis, whether the registry's draw shows that the data could not have shaped it.
 * What is lacking goes into the verdict's `evidence_notes`. */
const bool *pap_judge_draw(pap_verification *verification, const bool *sealed);

/* The chosen result, with one dataset analysed again without the controls that come from these
 * columns of the file. NULL if that cannot be done. The caller frees it. */
pap_result *pap_result_unadjusted(pap_verification *verification, size_t step,
                                  const pap_names *columns);

#endif
