/* A dataset that was due earlier, and was never run, may be a disappointment kept off the log. */
#include "verifier/order/order.h"

static bool is_pending(const pap_result *result, const char *dataset)
{
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        if (result->findings[i].status == PAP_PENDING &&
            pap_same_dataset(result->plan->hypotheses[i].dataset, dataset))
            return true;
    return false;
}

static bool precedes(const pap_names *datasets, const char *earlier, const char *later)
{
    const size_t at = pap_names_find(datasets, later);
    return at < datasets->count && pap_names_find(datasets, earlier) < at;
}

void pap_judge_pending(pap_verification *verification, pap_check *order)
{
    const pap_verdict *verdict = verification->verdict;
    const pap_plan *plan = verdict->plan;
    for (size_t k = 0; k < plan->datasets.count; k++) {
        const char *skipped = plan->datasets.items[k];
        if (!is_pending(verdict->result, skipped))
            continue;
        pap_names ids = {0};
        for (size_t i = 0; i < plan->hypothesis_count; i++) {
            const pap_hypothesis *h = &plan->hypotheses[i];
            const pap_data *own = pap_verification_data(verification, h);
            /* The order as it stood when that data was logged: a later one could be convenient. */
            if (own && pap_is_claimed(verdict, i) &&
                precedes(&own->first->version->plan->datasets, skipped, h->dataset))
                pap_names_add(verification->arena, &ids, h->id);
        }
        pap_say_of(verification, order, PAP_CHECK_UNPROVEN,
                   "Ask the authors to run the earlier dataset, and for its file.",
                   pap_arena_printf(verification->arena,
                                    "The earlier dataset \"%s\" is still pending, while these "
                                    "findings come from a later one",
                                    skipped),
                   ids);
    }
}
