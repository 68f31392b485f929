/* The study stands, and its authors have no other plan for the same trial that they keep quiet. */
#include "verifier/verification.h"

static void judge_withdrawal(pap_verification *verification, pap_check *check)
{
    const pap_entry *withdrawal = verification->history->study->withdrawal;
    const char *ask = "Ask the authors why they present a study that they withdrew.";
    if (withdrawal && verification->request->anonymous)
        verification->foremost = pap_reason_say(verification, check, PAP_CHECK_UNPROVEN, ask,
                                                "The study was withdrawn.");
    else if (withdrawal)
        verification->foremost =
            pap_reason_say(verification, check, PAP_CHECK_UNPROVEN, ask,
                           "The study was withdrawn on %.10s: \"%s\".", withdrawal->time.text,
                           withdrawal->statement.reason);
}

void pap_check_complete(pap_verification *verification, pap_check *check)
{
    judge_withdrawal(verification, check);
}
