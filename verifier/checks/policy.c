/* The journal's demands are met. */
#include "verifier/verification.h"

void pap_check_policy(pap_verification *verification, pap_check *check)
{
    pap_policy_check_result(verification->request->policy, verification->verdict->result,
                            verification->verdict->evidences, check);
}
