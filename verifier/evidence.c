/* What stands behind "the plan came first", for each hypothesis. */
#include "verifier/verification.h"

#include <string.h>

#include "mechanism/plan/columns.h"
#include "study/files/manifest.h"
#include "study/plan/changes.h"

/* For each hypothesis, whether it has stood since this entry; none has if there is no entry. */
static const bool *standing_since(const pap_verification *verification, const pap_entry *entry)
{
    const pap_plan *plan = verification->verdict->plan;
    bool *stood = PAP_NEW(verification->arena, bool, plan->hypothesis_count);
    if (!entry)
        return stood;
    const pap_change *changes = pap_hypothesis_changes(
        verification->arena, pap_history_version_at(verification->history, entry)->plan, plan);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        stood[i] = changes[i] == PAP_UNCHANGED;
    return stood;
}

bool pap_is_custodians(const pap_history *history, const pap_entry *entry)
{
    return entry->capacities & PAP_AS_CUSTODIAN &&
           !pap_study_ever_author(history->study, &entry->statement.key);
}

static bool is_custodians_seal(const pap_history *history, const pap_entry *entry)
{
    return entry->statement.sealed && pap_is_custodians(history, entry);
}

/* The first entry by which someone other than a custodian may have seen the data: of the dataset
 * of `data`, or of any if that is NULL. */
static const pap_entry *first_exposure(const pap_history *history, const pap_data *data)
{
    const pap_entries *entries = &history->study->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const pap_entry *entry = entries->items[i];
        const pap_kind kind = entry->statement.kind;
        const pap_data *about = NULL;
        if (kind == PAP_KIND_RELEASE || kind == PAP_KIND_RESULT)
            about = pap_history_data(history, &entry->statement.data);
        else if (kind == PAP_KIND_DATA && !is_custodians_seal(history, entry))
            about = pap_history_data(history, &entry->id);
        if (about && (!data || about->first == data->first))
            return entry;
    }
    return NULL;
}

/* Whether the hypothesis's columns are as a custodian sealed them before anyone else saw them. */
static bool was_sealed(const pap_verification *verification, const pap_hypothesis *h,
                       const pap_data *data)
{
    const pap_history *history = verification->history;
    const pap_names used =
        pap_hypothesis_columns(verification->arena, verification->verdict->plan, h);
    for (const pap_data *seal = history->data; seal < history->data + history->data_count; seal++)
        if (seal->first == data->first && pap_data_was_unseen(history, seal) &&
            !pap_manifest_changes(verification->arena, seal->manifest, data->manifest, &used).count)
            return true;
    return false;
}

static bool has_drawn_treatment(const pap_plan *plan, const pap_hypothesis *h)
{
    for (size_t i = 0; i < h->part_count; i++)
        if (!has_drawn_treatment(plan, &plan->hypotheses[h->parts[i].hypothesis]))
            return false;
    return !pap_hypothesis_reads_data(h) || pap_design_of(&plan->design, h->treatment);
}

/* Whether the replay found this data's treatment to be a draw that preceded all of the data. */
static bool follows_draw(const pap_attempt *attempt, const pap_history *history,
                         const pap_data *data)
{
    for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
        if (attempt->logged->rests_on[k] == data)
            return attempt->inputs[k] && attempt->inputs[k]->drawn && history->data[0].roster_count;
    return false;
}

void pap_judge_evidence(pap_verification *verification)
{
    const pap_history *history = verification->history;
    pap_verdict *verdict = verification->verdict;
    if (!verdict->vouched)
        return;
    const bool *since_draw =
        standing_since(verification, history->roster_count ? history->rosters[0].entry : NULL);
    const bool *since_release = standing_since(verification, first_exposure(history, NULL));
    verdict->evidence = PAP_RANDOMIZED;
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &verdict->plan->hypotheses[i];
        const pap_data *own = pap_verification_data(verification, h);
        const pap_data *data = own ? own : verdict->logged->data; /* a pending one's, so far */
        if (since_draw[i] && has_drawn_treatment(verdict->plan, h) &&
            follows_draw(verification->chosen, history, data))
            verdict->evidences[i] = PAP_RANDOMIZED;
        else if (since_release[i] && (own ? was_sealed(verification, h, data)
                                          : is_custodians_seal(history, data->first->entry)))
            verdict->evidences[i] = PAP_CUSTODIAN;
        if (verdict->evidences[i] < verdict->evidence)
            verdict->evidence = verdict->evidences[i];
    }
}

bool pap_data_was_unseen(const pap_history *history, const pap_data *data)
{
    const pap_entry *exposure = first_exposure(history, data);
    return exposure && data->entry->index < exposure->index;
}
