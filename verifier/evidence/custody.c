/* What a custodian's seal shows. */
#include "verifier/evidence/evidence.h"

#include "study/files/manifest.h"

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

bool pap_data_was_unseen(const pap_history *history, const pap_data *data)
{
    const pap_entry *exposure = first_exposure(history, data);
    return exposure && data->entry->index < exposure->index;
}

const bool *pap_judge_custody(const pap_verification *verification)
{
    const pap_history *history = verification->history;
    const pap_verdict *verdict = verification->verdict;
    const bool *since_release = pap_standing_since(verification, first_exposure(history, NULL));
    bool *sealed = PAP_NEW(verification->arena, bool, verdict->plan->hypothesis_count);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &verdict->plan->hypotheses[i];
        const pap_data *own = pap_verification_data(verification, h);
        /* A pending hypothesis is judged by the data so far. */
        sealed[i] = since_release[i] &&
                    (own ? was_sealed(verification, h, own)
                         : is_custodians_seal(history, verdict->logged->data->first->entry));
    }
    return sealed;
}
