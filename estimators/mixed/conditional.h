/* The random effects given the data: their mean and each row's variance.
 *
 * A vector over the effects has the lead levels' first, in the design's order, and then each
 * component's. N is now the conditional covariance of them all, Λ (I + Λ'Z'W Z Λ)⁻¹ Λ'. */
#ifndef PAP_CONDITIONAL_H
#define PAP_CONDITIONAL_H

#include "estimators/mixed/elimination.h"

size_t pap_effect_count(const pap_random_design *design);

/* Z'v for a value of each row, and rows += Z b. */
double *pap_effects_from_rows(pap_arena *arena, const pap_random_design *design,
                              const double *rows);
void pap_effects_add_to_rows(const pap_random_design *design, const double *effects, double *rows);

/* N times a vector over the effects. The design has no B. */
double *pap_effects_solve(pap_arena *arena, const pap_elimination *system, const double *effects);

/* The diagonal of Z N Z'. The design has no B. */
double *pap_effects_row_variances(pap_arena *arena, const pap_elimination *system);

/* Adds u'G_a v to out[a], for each entry. */
void pap_effects_add_forms(const pap_random_design *design, const double *u, const double *v,
                           double *out);

#endif
