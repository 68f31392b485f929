/* A row that misses the plan's numbers may be what Stata or R prints by default. */
#ifndef PAP_CLAIM_VARIANTS_H
#define PAP_CLAIM_VARIANTS_H

#include "verifier/verification.h"

/* If all of the row's numbers hold under other errors, or with incomplete rows treated otherwise, a
 * sentence after a space that names the option; otherwise "". */
const char *pap_variant_words(const pap_verification *verification, const pap_claim *claim,
                              const pap_hypothesis *hypothesis);

#endif
