/* Solving V = W⁻¹ + Z G Z' in two stages, by Woodbury's identity.
 *
 * A lead level has A = Z₁'W Z₁ and C = Z₁'W [Z₂ B]. With Λ the root of its G, its effects have the
 * conditional covariance N = Λ (I + Λ'A Λ)⁻¹ Λ', given the crossed ones. Taking C'N C from the
 * component's products leaves S = [Z₂ B]' V₁⁻¹ [Z₂ B], where V₁ has the lead effects alone. Then
 * the crossed effects have N₂ = Λ₂ (I + Λ₂'S₂₂ Λ₂)⁻¹ Λ₂'. No G is inverted, so any may be singular.
 */
#ifndef PAP_ELIMINATION_H
#define PAP_ELIMINATION_H

#include "estimators/mixed/design.h"

typedef struct {
    const pap_random_design *design;
    double log_determinant; /* of I + Λ'Z'W Z Λ */
    double *lead;           /* N, for each lead level */
    pap_dense *reduced;     /* N C, for each panel */
    pap_dense *schur;       /* the rows of S for Z₂, for each component */
    pap_dense *crossed;     /* N₂, likewise */
    pap_dense explained;    /* B'W B − B'V⁻¹B */
} pap_elimination;

/* False if rounding leaves a system singular, as only absurd roots do. */
bool pap_eliminate(pap_arena *arena, const pap_random_design *design, const double *roots,
                   pap_elimination *out);

/* Adds what pap_covariance_slopes describes. `pairs` receives M_ab at a (a + 1) / 2 + b, for b ≤ a,
 * or its transpose. If it is NULL, only the traces are wanted. */
void pap_elimination_slopes(const pap_elimination *system, const pap_covariance_slopes *out,
                            pap_dense *pairs);

/* Multiplies each run of `size` rows by a square of that side: the same one, or with a `step` of
 * size², each by the next. */
pap_dense pap_by_blocks(pap_arena *arena, const double *squares, size_t step, size_t size,
                        pap_dense rows);

/* The same for the rows of one factor in a component. Adds them to those rows of `out`. */
void pap_add_factor_rows(const pap_component *component, size_t factor, pap_dense square,
                         pap_dense rows, pap_dense out);

/* Adds `scale` times a square over a panel's crossed effects and B to one over its component's. */
void pap_panel_scatter(const pap_effects_panel *panel, double scale, pap_dense part,
                       pap_dense whole);

/* The part of a square over a component's crossed effects that concerns a panel's. */
pap_dense pap_panel_gather(pap_arena *arena, const pap_effects_panel *panel, pap_dense whole);

#endif
