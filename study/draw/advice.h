/* What a verdict would later hold against a roster, while it can still be mended. */
#ifndef PAP_ROSTER_ADVICE_H
#define PAP_ROSTER_ADVICE_H

#include "study/history/history.h"

/* Sentences on the last of these rosters, which is not yet logged. */
pap_names pap_roster_advice(pap_arena *arena, const pap_roster *rosters, size_t count);

#endif
