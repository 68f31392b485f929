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
