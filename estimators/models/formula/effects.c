#include "estimators/models/formula/effects.h"

pap_status pap_model_sample_effects(pap_arena *arena, const pap_model_sample *sample,
                                    const pap_effect_spec **out, pap_error *err)
{
    const pap_formula *formula = sample->model->formula;
    pap_effect_spec *effects = PAP_NEW(arena, pap_effect_spec, formula->effect_count);
    *out = effects;
    for (size_t e = 0; e < formula->effect_count; e++) {
        const pap_grouping cells =
            pap_model_sample_cells(arena, sample, &formula->effects[e].group);
        pap_model_matrix slopes;
        if (pap_model_matrix_build(arena, sample, &formula->effects[e].terms, NULL,
                                   PAP_INTERCEPT_ABSORBED, &slopes, err) != PAP_OK)
            return PAP_EINPUT;
        effects[e] = (pap_effect_spec){
            cells.codes, cells.count,
            (const double *const *)pap_model_matrix_dense(arena, sample, &slopes), slopes.count};
    }
    return PAP_OK;
}
