#include "mechanism/selection/corrections.h"

#include <math.h>

pap_status pap_screen_read(const pap_selection_request *request, pap_screen *out, pap_error *err)
{
    const json_t *cutoffs = json_object_get(request->json, "cutoffs");
    const json_t *probabilities = json_object_get(request->json, "probabilities");
    *out = (pap_screen){json_array_size(cutoffs),
                        .symmetric = pap_json_flag(request->json, "symmetric")};
    if (out->count > PAP_SCREEN_MAX_CUTOFFS)
        return pap_fail(err, PAP_EINPUT, "there are %zu cutoffs, and the most is %d", out->count,
                        PAP_SCREEN_MAX_CUTOFFS);
    if (probabilities && json_array_size(probabilities) != out->count + 1)
        return pap_fail(err, PAP_EINPUT,
                        "the cutoffs make %zu cells, but there are %zu probabilities. Give one "
                        "for each, from the lowest z",
                        out->count + 1, json_array_size(probabilities));
    for (size_t i = 0; i < out->count; i++)
        out->cutoffs[i] = json_number_value(json_array_get(cutoffs, i));
    for (size_t i = 0; i <= out->count; i++)
        out->probabilities[i] =
            probabilities ? json_number_value(json_array_get(probabilities, i)) : 1;
    return pap_screen_check(out, err);
}

json_t *pap_screen_json(const pap_screen *screen, double level)
{
    return json_pack("{so sb so sf}", "cutoffs", pap_json_numbers(screen->cutoffs, screen->count),
                     "symmetric", screen->symmetric, "probabilities",
                     pap_json_numbers(screen->probabilities, screen->count + 1), "level", level);
}

enum { CHUNK = 256 };

static pap_status correct(const pap_corrections *all, size_t i, pap_error *err)
{
    const pap_status status = pap_screen_correct(
        all->screen, all->set->estimates[i], all->set->se[i], all->level, &all->corrected[i], err);
    if (status != PAP_OK)
        all->corrected[i] = (pap_corrected){NAN, NAN, NAN};
    return status;
}

static void correct_chunk(void *context, size_t chunk)
{
    const pap_corrections *all = context;
    pap_error err;
    for (size_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK && i < all->set->count; i++)
        correct(all, i, &err);
}

void pap_corrections_make(const pap_selection_request *request, pap_corrections *all)
{
    const pap_estimates *set = all->set;
    all->corrected = PAP_NEW(request->arena, pap_corrected, set->count);
    pap_pool_run(request->pool, (set->count + CHUNK - 1) / CHUNK, correct_chunk, all);
    for (size_t i = 0; i < set->count; i++) {
        if (!isnan(all->corrected[i].median) || all->failures++)
            continue;
        correct(all, i, &all->first_failure);
        if (set->lines)
            pap_error_prefix(&all->first_failure, "%s, line %u: ", request->table, set->lines[i]);
        else if (set->count > 1)
            pap_error_prefix(&all->first_failure, "%s: ", set->names[i]);
    }
}
