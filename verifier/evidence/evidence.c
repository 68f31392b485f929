#include "verifier/evidence/evidence.h"

void pap_judge_evidence(pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    const size_t count = verdict->plan->hypothesis_count;
    verdict->evidences = PAP_NEW(verification->arena, pap_evidence, count);
    verification->sealed = PAP_NEW(verification->arena, bool, count);
    if (!verdict->vouched)
        return;
    verification->sealed = pap_judge_custody(verification);
    const bool *drawn = pap_judge_draw(verification, verification->sealed);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const pap_evidence own = verdict->evidences[i] = drawn[i] ? PAP_RANDOMIZED
                                                         : verification->sealed[i]
                                                             ? PAP_CUSTODIAN
                                                             : PAP_SELF_DECLARED;
        if (verdict->standings[i] == PAP_EXPLORATORY)
            continue;
        verdict->evidence = !any || own < verdict->evidence ? own : verdict->evidence;
        any = true;
    }
}
