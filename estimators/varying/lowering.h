/* The models of effects that vary work on the scores of an average effect: a cross-fit's in a
 * trial, and otherwise aipw's. This gives such a model the hypothesis about that average. */
#ifndef PAP_VARYING_LOWERING_H
#define PAP_VARYING_LOWERING_H

#include "estimators/models/model.h"

#define PAP_SCORE_OPTIONS                                                                          \
    PAP_OUTCOME_OPTION,                                                                            \
        {"treatment", PAP_OPTION_TEXT,                                                             \
         .help = "the treatment's column; by default data.treatment"},                             \
        {"contrast", PAP_OPTION_ANY, .help = "the arms that are compared, as [treated, control]",  \
         .schema = "{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2}"},                     \
        {"covariates", PAP_OPTION_COLUMNS,                                                         \
         .help = "columns that treatment cannot have changed; by default data.covariates"},        \
    {                                                                                              \
        "learner", PAP_OPTION_LEARNER, "what predicts the outcome", .fallback = "\"stack\""        \
    }

#define PAP_PROPENSITY_OPTIONS                                                                     \
    {"propensity", PAP_OPTION_LEARNER,                                                             \
     .help = "in an observational design, what predicts the treatment"},                           \
    {                                                                                              \
        "clip", PAP_OPTION_NUMBER,                                                                 \
            .help = "how far propensities are kept from 0 and 1; by default 0.01",                 \
            .min = 0.000001, .max = 0.25                                                           \
    }

/* Sets model->effect, and writes in the defaults. */
PAP_MUST_USE pap_status pap_scores_resolve(pap_plan *plan, pap_model *model, pap_error *err);

/* Resolves the learner under this key, and refuses one that is not built in. */
PAP_MUST_USE pap_status pap_built_in_learner_resolve(pap_arena *arena, const pap_model *model,
                                                     const char *key, pap_error *err);

/* Refuses any hypothesis of the model that is not about its one coefficient as it stands. */
PAP_MUST_USE pap_status pap_model_require_own_terms(const pap_plan *plan, const pap_model *model,
                                                    const char *coefficient, pap_error *err);

#endif
