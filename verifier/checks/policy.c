/* The journal's demands are met. */
#include "verifier/verification.h"

static bool has_evidence(const pap_verification *verification, size_t index, pap_evidence evidence)
{
    return evidence == PAP_SELF_DECLARED || verification->verdict->evidences[index] == evidence ||
           (evidence == PAP_CUSTODIAN && verification->sealed[index]);
}

/* Those with none of the kinds of evidence that the policy accepts, and those without one that it
 * requires. */
static void judge_evidence(pap_verification *verification, const bool *counted, pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    const json_t *policy = verification->request->policy;
    pap_names unaccepted[PAP_RANDOMIZED + 1] = {0}, unmet[PAP_RANDOMIZED + 1] = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const char *id = verdict->plan->hypotheses[i].id;
        bool accepted = !counted[i];
        for (pap_evidence kind = 0; counted[i] && kind <= PAP_RANDOMIZED; kind++) {
            const bool has = has_evidence(verification, i, kind);
            accepted =
                accepted || (has && pap_policy_accepts(policy, "evidence", pap_evidences[kind]));
            if (!has && pap_policy_requires(policy, kind))
                pap_names_add(verification->arena, &unmet[kind], id);
        }
        if (!accepted)
            pap_names_add(verification->arena, &unaccepted[verdict->evidences[i]], id);
    }
    for (pap_evidence kind = 0; kind <= PAP_RANDOMIZED; kind++) {
        pap_say_of(verification, check, PAP_CHECK_UNPROVEN, NULL,
                   pap_arena_printf(verification->arena,
                                    "The policy does not accept the evidence %s (%s), of",
                                    pap_evidences[kind], pap_evidence_words[kind]),
                   unaccepted[kind]);
        pap_say_of(verification, check, PAP_CHECK_UNPROVEN, NULL,
                   pap_arena_printf(verification->arena,
                                    "The policy requires the evidence %s (%s), which these lack",
                                    pap_evidences[kind], pap_evidence_words[kind]),
                   unmet[kind]);
    }
}

static void judge_completeness(pap_verification *verification, pap_check *check)
{
    if (!pap_json_flag(verification->request->policy, "complete"))
        return;
    if (!verification->request->claims)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors for the paper's claims, and give them with --claims.",
                       "The policy demands every primary hypothesis, and no paper was checked.");
    pap_say_of(verification, check, PAP_CHECK_UNPROVEN,
               "Ask the authors to report them, or to say under `elsewhere` in the claims where "
               "they are reported.",
               "The policy demands every primary hypothesis, and the paper omits",
               verification->verdict->omitted_primaries);
}

void pap_check_policy(pap_verification *verification, pap_check *check)
{
    const pap_verdict *verdict = verification->verdict;
    const json_t *policy = verification->request->policy;
    const double most_lost = pap_json_double(policy, "attrition");
    bool *counted = PAP_NEW(verification->arena, bool, verdict->plan->hypothesis_count);
    pap_names depleted = {0};
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_finding *finding = &verdict->result->findings[i];
        const char *id = verdict->plan->hypotheses[i].id;
        counted[i] = verdict->standings[i] != PAP_EXPLORATORY;
        if (counted[i] && finding->status == PAP_REPORTED)
            pap_policy_check_guarantee(policy, id, finding->promise.guarantee, check);
        if (counted[i] && verification->shares_lost[i] > most_lost)
            pap_names_add(verification->arena, &depleted,
                          pap_arena_printf(verification->arena, "%s (%.1f%%)", id,
                                           100 * verification->shares_lost[i]));
    }
    judge_evidence(verification, counted, check);
    judge_completeness(verification, check);
    pap_say_of(
        verification, check, PAP_CHECK_UNPROVEN, NULL,
        pap_arena_printf(verification->arena,
                         "The policy allows the loss of %g%% of the units, and these lose more",
                         100 * most_lost),
        depleted);
    pap_policy_check_levels(policy, verdict->plan, counted, check);
    if (check->grade == PAP_CHECK_PASS)
        pap_check_say(check, PAP_CHECK_PASS, "The study meets the policy.");
}
