/* Each rule holds its level, and hiding a statistic never helps. */
#include "verifier/verification.h"

#include "mechanism/rules/rules.h"

void pap_check_size(pap_verification *verification, pap_check *check)
{
    pap_tests_prove(verification->verdict->plan, verification->verdict->result, check);
}
