/* Gives a pilot's outcomes an effect on the scale of a model, such as an odds ratio. Each outcome
 * keeps its rank in its own distribution, which a model of the controls supplies, and that
 * distribution moves. So a shift of 0 changes nothing. */
#ifndef PAP_TREATED_OUTCOMES_H
#define PAP_TREATED_OUTCOMES_H

#include "base/random.h"
#include "estimators/likelihood/glm.h"
#include "estimators/models/model.h"

typedef struct {
    pap_outcome_law law;
    size_t rows;
    const double *y;         /* for PAP_LAW_ORDERED, every code from 0 up */
    const double *predictor; /* a row each; NULL if the outcomes have no spread to model */
    const double *cuts;      /* of PAP_LAW_ORDERED */
    size_t cut_count;
    double theta; /* of the negative binomial */
} pap_untreated;

/* For any law but PAP_LAW_HAZARD. `controls` has no intercept, and its response is ignored. */
pap_untreated pap_untreated_fit(pap_arena *arena, pap_outcome_law law, const pap_glm *controls);

/* The mean outcome, were every row's predictor to move by `shift`. */
double pap_untreated_mean(const pap_untreated *base, double shift);

/* The outcomes, once each row's predictor has moved by its shift. */
double *pap_treat_outcomes(pap_arena *arena, const pap_untreated *base, const double *shifts,
                           pap_random *random);

#endif
