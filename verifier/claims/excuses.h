/* Misses that an honest paper can have, since another program does the planned analysis otherwise.
 */
#ifndef PAP_EXCUSES_H
#define PAP_EXCUSES_H

#include "schema/claims.h"
#include "schema/result.h"

/* A sentence on how the claim's number could miss the plan's `value` by as much; or NULL. */
const char *pap_excuse_for(const pap_result *result, const pap_claim *claim, pap_claim_field field,
                           double value);

#endif
