/* What a paper leaves out of what was registered. */
#include "verifier/claims/paper.h"

#include <string.h>

static bool has_row(const pap_claims *claims, const char *id)
{
    for (size_t i = 0; i < claims->count; i++)
        if (strcmp(claims->rows[i].id, id) == 0)
            return true;
    return false;
}

/* Taking a primary hypothesis out of the plan once there is data is one more way to omit it. */
static void add_removed_primaries(pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    const pap_plan *first = verification->history->data->version->plan;
    for (size_t i = 0; i < first->hypothesis_count; i++) {
        const pap_hypothesis *h = &first->hypotheses[i];
        if (h->primary && !pap_plan_hypothesis(verdict->plan, h->id) &&
            !has_row(verification->request->claims, h->id))
            pap_names_add(verification->arena, &verdict->omitted_primaries, h->id);
    }
}

/* As it stood before any data, since a role is as easy to amend as anything. */
static bool was_primary(const pap_verification *verification, size_t index)
{
    const pap_hypothesis *h = &verification->verdict->plan->hypotheses[index];
    const pap_hypothesis *first =
        pap_plan_hypothesis(verification->history->data->version->plan, h->id);
    return (first ? first : h)->primary &&
           verification->verdict->standings[index] != PAP_EXPLORATORY;
}

static void note_elsewhere(pap_verification *verification, pap_check *check)
{
    const pap_claims *claims = verification->request->claims;
    pap_names places = {0};
    for (const pap_claim *claim = claims->rows; claim < claims->rows + claims->count; claim++)
        if (claim->elsewhere)
            pap_names_add(verification->arena, &places,
                          verification->request->anonymous
                              ? claim->id
                              : pap_arena_printf(verification->arena, "%s (%s)", claim->id,
                                                 claim->elsewhere));
    pap_note_of(verification, check, "Said to be reported elsewhere, which was not checked",
                places);
}

void pap_judge_omissions(pap_verification *verification, const pap_report *report, pap_check *check)
{
    pap_verdict *verdict = verification->verdict;
    bool reports_primary = false;
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const char *id = verdict->plan->hypotheses[i].id;
        const pap_finding_status status = verdict->result->findings[i].status;
        if (report->omitted[i])
            pap_names_add(verification->arena, &verdict->omitted, id);
        if (!was_primary(verification, i) || status == PAP_PENDING)
            continue;
        if (report->omitted[i])
            pap_names_add(verification->arena, &verdict->omitted_primaries, id);
        else
            reports_primary = true;
    }
    add_removed_primaries(verification);
    if (!reports_primary)
        pap_say_of(
            verification, check, PAP_CHECK_UNPROVEN,
            "Ask the authors to report them, or to say under `elsewhere` in the claims where "
            "they are reported.",
            "The paper reports none of the primary hypotheses", verdict->omitted_primaries);
    pap_note_of(verification, check,
                "Registered but left out of the paper, so each test counts them as showing no "
                "effect",
                verdict->omitted);
    note_elsewhere(verification, check);
}
