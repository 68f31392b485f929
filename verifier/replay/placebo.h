/* Tries script models on fresh draws of treatment, which have no effect. */
#ifndef PAP_PLACEBO_H
#define PAP_PLACEBO_H

#include "verifier/verification.h"

/* Says in `check` how often each script's hypothesis rejects. Silent unless draws were asked for.
 */
void pap_judge_placebo(pap_verification *verification, pap_check *check);

#endif
