/* A basis that absorbs any number of effects. */
#ifndef PAP_ABSORB_H
#define PAP_ABSORB_H

#include "estimators/regression/basis.h"

/* Refuses effects that pass a limit, which is lower where `leverage` is needed. */
PAP_MUST_USE pap_status pap_effects_check(const pap_effect_spec *effects, size_t count,
                                          bool leverage, pap_error *err);

/* `rows` and `weights` are as for pap_basis_start. With no effects the basis has one intercept.
 * Only with `leverage` may it go to pap_basis_leverage, or to a sandwich that needs that. */
pap_basis pap_basis_of_effects(pap_arena *arena, const uint32_t *rows, size_t n,
                               const double *weights, const pap_effect_spec *effects, size_t count,
                               bool leverage);

/* A basis of no columns, not even an intercept. */
pap_basis pap_basis_empty(pap_arena *arena, size_t n, const double *weights);

#endif
