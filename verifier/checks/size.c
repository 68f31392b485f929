/* Each rule holds its level, hiding a statistic never helps, and no finding rests on a p that is
 * far too small. */
#include "verifier/verification.h"

#include "mechanism/rules/rules.h"
#include "verifier/replay/guarded.h"
#include "verifier/replay/placebo.h"

void pap_check_size(pap_verification *verification, pap_check *check)
{
    pap_tests_prove(verification->verdict->plan, verification->verdict->result, check);
    pap_judge_unguarded(verification, check);
    pap_judge_placebo(verification, check);
}
