/* What the lasso methods share: the outcome and the exposure, each cleared of the controls that a
 * lasso selects for it; their options; and their errors. */
#ifndef PAP_PARTIAL_H
#define PAP_PARTIAL_H

#include "estimators/regression/slope.h"
#include "estimators/sparse/post_lasso.h"

#define PAP_LASSO_OPTIONS                                                                          \
    {"penalty", PAP_OPTION_CHOICE, .fallback = "\"plugin\"",                                       \
     .choices = PAP_CHOICES("plugin", "cv", "sqrt"),                                               \
     .help = "The lasso's penalty: by formula, cross-validated, or the square-root lasso"},        \
        {"keep", PAP_OPTION_COLUMNS, .help = "Covariates that are always controlled for"},         \
        PAP_FIXED_EFFECTS_OPTION

typedef struct {
    pap_candidates candidates;
    double *y, *d; /* cleared of the kept controls alone */
    pap_post_lasso outcome, exposure;
    bool *selected; /* for each candidate: whether any lasso so far chose it */
} pap_partial;

/* `instruments` may be NULL. Controls that determine the exposure are bad input. */
PAP_MUST_USE pap_status pap_partial_out(pap_regression *model, const pap_features *instruments,
                                        pap_partial *out, pap_error *err);

/* As pap_post_lasso_fit, noting what it selects. */
PAP_MUST_USE pap_status pap_partial_fit(pap_partial *partial, size_t width, const double *y,
                                        const char *name, pap_post_lasso *out, pap_error *err);

/* Sets the fit's estimate, error and `selected`. The residuals are those of `basis`. For units the
 * variance is White's times (n - spared)/(n - regressors of `basis`); for clusters it is CR2. */
void pap_partial_report(const pap_partial *partial, const pap_basis *basis,
                        const pap_residuals *residuals, double spared, pap_fit *fit);

/* A row's `resolve` and `promise`. */
PAP_MUST_USE pap_status pap_resolve_lasso(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                          const char *path, pap_error *err);
void pap_promise_lasso(const pap_plan *plan, const pap_hypothesis *hypothesis,
                       pap_promise *promise);

#endif
