#include "estimators/regression/absorb.h"

#include "estimators/regression/overlap.h"

static size_t columns_of(const pap_effect_spec *effect)
{
    return effect->groups * (1 + effect->slope_count);
}

static size_t widest_of(const pap_effect_spec *effects, size_t count)
{
    size_t widest = 0;
    for (size_t e = 1; e < count; e++)
        widest = columns_of(&effects[e]) > columns_of(&effects[widest]) ? e : widest;
    return widest;
}

pap_status pap_effects_check(const pap_effect_spec *effects, size_t count, bool leverage,
                             pap_error *err)
{
    const size_t widest = widest_of(effects, count);
    size_t columns = 0, entries = 0;
    for (size_t e = 0; e < count; e++) {
        columns += e == widest ? 0 : columns_of(&effects[e]);
        entries += 1 + effects[e].slope_count;
    }
    if (entries > PAP_MAX_CROSSED_ENTRIES)
        return pap_fail(err, PAP_EINPUT,
                        "%zu effects and slopes are absorbed, and the limit is %d. Use fewer",
                        entries, PAP_MAX_CROSSED_ENTRIES);
    if (leverage && columns > PAP_MAX_CROSSED_COLUMNS)
        return pap_fail(err, PAP_EINPUT,
                        "the fixed effects, apart from the largest, have %zu levels and slopes, "
                        "and the limit is %d for errors that need each row's leverage. Set \"se\" "
                        "to hc1, or with clusters to cr1",
                        columns, PAP_MAX_CROSSED_COLUMNS);
    return PAP_OK;
}

pap_basis pap_basis_of_effects(pap_arena *arena, const uint32_t *rows, size_t n,
                               const double *weights, const pap_effect_spec *effects, size_t count,
                               bool leverage)
{
    pap_basis basis = pap_basis_start(arena, rows, n, weights, NULL, 1);
    if (!count)
        return basis;
    const size_t widest = widest_of(effects, count);
    pap_basis_regroup(arena, &basis, weights, effects[widest].group, effects[widest].groups);
    pap_effect first = pap_basis_effect(&basis);
    basis.further = pap_effect_add_slopes(arena, &first, &effects[widest]);
    basis.slopes = first.slopes;
    basis.slope_count = first.slope_count;
    if (count == 1)
        return basis;
    pap_effect_spec *others = PAP_NEW(arena, pap_effect_spec, count - 1);
    for (size_t e = 0; e < count - 1; e++)
        others[e] = effects[e + (e >= widest)];
    basis.crossed = pap_crossed_build(arena, &first, others, count - 1, leverage);
    basis.further += basis.crossed->rank;
    return basis;
}

pap_basis pap_basis_empty(pap_arena *arena, size_t n, const double *weights)
{
    pap_basis basis = pap_basis_start(arena, NULL, n, weights, NULL, 1);
    basis.groups = basis.groups_used = 0;
    return basis;
}
