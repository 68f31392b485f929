/* A formula's absorbed effects, as the regressions take them. */
#ifndef PAP_FORMULA_EFFECTS_H
#define PAP_FORMULA_EFFECTS_H

#include "estimators/models/formula/model_matrix.h"
#include "estimators/regression/effect.h"

/* One for each of the formula's `effects`. */
PAP_MUST_USE pap_status pap_model_sample_effects(pap_arena *arena, const pap_model_sample *sample,
                                                 const pap_effect_spec **out, pap_error *err);

#endif
