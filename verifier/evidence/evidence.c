#include "verifier/evidence/evidence.h"

#include "study/plan/changes.h"

const bool *pap_standing_since(const pap_verification *verification, const pap_entry *entry)
{
    const pap_plan *plan = verification->verdict->plan;
    bool *stood = PAP_NEW(verification->arena, bool, plan->hypothesis_count);
    if (!entry)
        return stood;
    bool *late = PAP_NEW(verification->arena, bool, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        late[i] = verification->verdict->standings[i] == PAP_FOLLOW_UP;
    const pap_change *changes = pap_hypothesis_changes_apart(
        verification->arena, pap_history_version_at(verification->history, entry)->plan, plan,
        late);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        stood[i] = changes[i] == PAP_UNCHANGED && !late[i];
    return stood;
}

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
