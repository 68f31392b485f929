/* The effect that a diagnosis gives a hypothesis about a typed model: what it means, and who gets
 * it. An effect is held on the scale of the standard error, so a ratio is held as its log. */
#ifndef PAP_TERM_EFFECT_H
#define PAP_TERM_EFFECT_H

#include "base/random.h"
#include "estimators/models/model.h"

/* Whether a hypothesis about a term compares drawn arms, so that fresh draws give it no effect. */
bool pap_term_is_contrast(const pap_hypothesis *hypothesis);

/* Whether the effect of any hypothesis is given, and shown, as a ratio. */
bool pap_effect_is_ratio(const pap_hypothesis *hypothesis);

/* Whether its estimate is of its effect. That of a Kaplan-Meier curve is not: the effect there is a
 * hazard ratio. */
bool pap_effect_is_estimated(const pap_hypothesis *hypothesis);

/* The effect that moves a contrast up by so many standard deviations of its outcome, or of the
 * latent outcome that its model supposes. */
double pap_term_effect_of_size(const pap_hypothesis *hypothesis, const pap_model_sample *sample,
                               double deviations);

/* Gives the effect to the outcomes of a sample of one of the contrast's models. */
PAP_MUST_USE pap_status pap_term_effect_give(pap_arena *arena, const pap_hypothesis *hypothesis,
                                             double effect, pap_random *random,
                                             pap_model_sample *sample, pap_error *err);

#endif
