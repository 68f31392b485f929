/* The guard, for plans that lack it: those logged before it, and those that ask for the usual p. */
#ifndef PAP_REPLAY_GUARDED_H
#define PAP_REPLAY_GUARDED_H

#include "verifier/verification.h"

/* Says in `check` which claimed findings would not stand even on half the guarded p. The verdict's
 * numbers stay the plan's. */
void pap_judge_unguarded(pap_verification *verification, pap_check *check);

#endif
