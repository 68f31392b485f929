#include "study/draw/advice.h"

#include "mechanism/plan/conditioning.h"
#include "study/draw/pins.h"

static pap_names lacking(pap_arena *arena, const pap_names *wanted, const pap_names *pinned)
{
    pap_names names = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (!pap_names_has(pinned, wanted->items[i]))
            pap_names_add(arena, &names, wanted->items[i]);
    return names;
}

static void advise_on_controls(pap_arena *arena, const pap_plan *plan, const pap_names *pinned,
                               pap_names *out)
{
    pap_names subgroups = {0}, others = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_conditioning controls = pap_conditioning_of(arena, plan, &plan->hypotheses[i]);
        pap_conditioning_sources(arena, plan, &controls.subgroup, &subgroups);
        pap_conditioning_sources(arena, plan, &controls.covariates, &others);
        pap_conditioning_sources(arena, plan, &controls.weights, &others);
        pap_conditioning_sources(arena, plan, &controls.fixed_effects, &others);
    }
    subgroups = lacking(arena, &subgroups, pinned);
    others = lacking(arena, &others, pinned);
    if (subgroups.count)
        pap_names_add(arena, out,
                      pap_arena_printf(arena,
                                       "A subgroup counts as randomized only if its column is "
                                       "pinned, and the roster lacks: %.600s.",
                                       pap_names_join(arena, &subgroups)));
    if (others.count && !plan->custodian)
        pap_names_add(arena, out,
                      pap_arena_printf(arena,
                                       "A finding will count as randomized only if it also holds "
                                       "without these, which the roster does not pin: %.600s.",
                                       pap_names_join(arena, &others)));
}

pap_names pap_roster_advice(pap_arena *arena, const pap_roster *rosters, size_t count)
{
    const pap_roster *roster = &rosters[count - 1];
    const pap_plan *plan = roster->version->plan;
    const pap_names pinned = pap_roster_pinned(arena, roster);
    bool varies = false;
    for (size_t i = 0; !varies && i < pinned.count; i++)
        varies = roster->layout.rows == 1 || pap_pin_varies(rosters, count, pinned.items[i]);
    pap_names advice = {0};
    if (!varies)
        pap_names_add(
            arena, &advice,
            "The roster pins no column that varies, beside the ids, blocks and clusters, "
            "so the evidence will not be `randomized`. Add a baseline measure, or a salted "
            "hash of each name, and keep it in the data.");
    if (roster->of_clusters && !plan->custodian)
        pap_names_add(arena, &advice,
                      "The roster lists only clusters, so the evidence will not be `randomized`. "
                      "List the units, or have a custodian seal the data.");
    advise_on_controls(arena, plan, &pinned, &advice);
    if (count == 1 && !plan->design.units &&
        (plan->design.block || plan->design.type == PAP_BERNOULLI))
        pap_names_add(arena, &advice,
                      "The plan has no design.units, so with a further roster any finding would be "
                      "unproven. If you will enrol more, first add the planned number with `pap "
                      "amend`.");
    return advice;
}
