/* Questions that several checks ask of a study. */
#include "verifier/verification.h"

#include "estimators/script/script.h"
#include "mechanism/plan/columns.h"
#include "study/files/manifest.h"

const pap_data *pap_verification_data(const pap_verification *verification,
                                      const pap_hypothesis *hypothesis)
{
    return pap_result_data(verification->chosen->logged, hypothesis->dataset);
}

/* A column that an entry's plan did not read is absent from its manifest, and has not changed. */
static pap_names read_for(pap_arena *arena, const pap_data *data, const pap_names *columns)
{
    const pap_names all = pap_dataset_columns(arena, data->version->plan, data->dataset);
    pap_names read = {0};
    for (size_t i = 0; i < all.count; i++)
        if (pap_names_has(columns, all.items[i]))
            pap_names_add(arena, &read, all.items[i]);
    return read;
}

pap_names pap_verification_changed(const pap_verification *verification,
                                   const pap_hypothesis *hypothesis, const pap_data *before,
                                   const pap_data *after)
{
    pap_arena *arena = verification->arena;
    if (before == after)
        return (pap_names){0};
    const pap_names used = pap_hypothesis_columns(arena, verification->verdict->plan, hypothesis);
    const pap_names changed = pap_manifest_changes(arena, before->manifest, after->manifest, &used);
    if (!changed.count)
        return changed;
    const pap_names read_before = read_for(arena, before, &changed);
    return read_for(arena, after, &read_before);
}

bool pap_attempt_is_whole(const pap_attempt *attempt)
{
    return attempt->covered == attempt->logged->rests_on_count;
}

bool pap_plan_runs_script(const pap_plan *plan)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (pap_hypothesis_runs_script(h))
            return true;
    return false;
}
