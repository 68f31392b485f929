/* The out-of-fold predictions that dml, aipw and tmle rest on. */
#ifndef PAP_NUISANCE_H
#define PAP_NUISANCE_H

#include "estimators/learners/out_of_fold.h"
#include "estimators/regression/regression.h"

#define PAP_NUISANCE_OPTIONS                                                                       \
    PAP_GUARD_OPTION,                                                                              \
        {"learner", PAP_OPTION_LEARNER, "What predicts the outcome", .fallback = "\"stack\""},     \
    {                                                                                              \
        "propensity", PAP_OPTION_LEARNER,                                                          \
            .help = "What predicts the treatment; by default it follows the learner"               \
    }

/* A target with room for its predictions. It is a probability if all its values in the sample are
 * 0 or 1. */
pap_target pap_nuisance_target(pap_regression *model, const char *name, const double *values);

/* Predicts the first `outcomes` targets by the option `learner`, and the rest by `propensity`. */
PAP_MUST_USE pap_status pap_nuisance_predict(pap_regression *model, const pap_target *targets,
                                             size_t outcomes, size_t count, pap_error *err);

/* The share of the variance of `values` in the sample that `predictions` explain. */
double pap_nuisance_r2(const pap_regression *model, const double *values,
                       const double *predictions);

/* For a row's `resolve`. Without `propensity` the learner serves for both, but if `logistic` a
 * linear one gives way to the logit. */
PAP_MUST_USE pap_status pap_nuisance_resolve(const pap_hypothesis *hypothesis, bool logistic,
                                             const char *path, pap_error *err);

/* Gives the fit its error and correction from a piece and its clusters' `scores`.
 * Without clusters the variance is multiplied by `factor`. With them it is CR2's, or in version 1
 * the plain sum of their squared scores. */
void pap_piece_report(pap_regression *model, const pap_piece *piece, const double *scores,
                      double factor, pap_fit *fit);

/* The same for a difference of two weighted means. For each row of the sample, `weights` has its
 * outcome's weight in the estimate, to any scale, and `influence` its score. */
void pap_influence_report(pap_regression *model, const double *weights, const double *influence,
                          double factor, pap_fit *fit);

#endif
