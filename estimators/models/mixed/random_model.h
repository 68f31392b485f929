/* What the rows with random effects or repeated measures share. */
#ifndef PAP_RANDOM_MODEL_H
#define PAP_RANDOM_MODEL_H

#include "estimators/mixed/mixed.h"
#include "estimators/models/likelihood/setup.h"

extern const pap_option pap_reml_options[];

/* The `resolve` of a row that needs a bracket of random effects, and the `promise` of them all. */
pap_status pap_brackets_resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                                const char *path, pap_error *err);
void pap_covariance_model_promise(const pap_plan *plan, const pap_model *model,
                                  pap_promise *promise);

typedef struct {
    pap_random_design *design;  /* NULL if the fit has a cause */
    pap_model_matrix *matrices; /* of each bracket */
} pap_random_brackets;

/* The formula's brackets in fit->sample. With a `residual` variance, a bracket needs more rows than
 * it has effects. `root_weight` may be NULL. */
PAP_MUST_USE pap_status pap_fit_brackets(pap_model_fit *fit, const double *root_weight,
                                         bool residual, pap_random_brackets *out, pap_error *err);

/* Puts the effects' standard deviations in the details: those at the roots, times `scale`. */
void pap_fit_describe_brackets(pap_model_fit *fit, const pap_random_brackets *brackets,
                               const double *roots, double scale);

/* Refuses values of pap_reml_options that do not go together. */
PAP_MUST_USE pap_status pap_reml_model_check(const pap_model *model, const char *path,
                                             pap_error *err);

/* Adds the regressors and prepares them for REML, unless the fit gets a cause. */
PAP_MUST_USE pap_status pap_reml_model_start(pap_model_fit *fit, const double *root_weight,
                                             pap_reml_basis *basis, pap_error *err);

/* The method that the model's `df` names. Kenward and Roger's comes in two forms. */
pap_small_sample pap_reml_model_method(const pap_model *model, pap_small_sample kenward_roger);

/* Takes the coefficients and their covariance, and says whether the fit converged. */
bool pap_reml_model_take(pap_model_fit *fit, const pap_reml_fit *reml);

void pap_reml_model_df(const pap_model_fit *fit, pap_term_estimate *estimate);

#endif
