/* Restricted or plain maximum likelihood, for any covariance structure, by Newton's method on the
 * exact information. */
#ifndef PAP_REML_H
#define PAP_REML_H

#include "estimators/likelihood/newton.h"
#include "estimators/mixed/structure.h"

/* A regression in the form that rounds least: orthogonal regressors, and then the outcome's least
 * squares residual, each with a mean square of 1. These columns are the structures' B. */
typedef struct {
    size_t rows, rank;
    const double *const *columns; /* rank + 1 of them */
    pap_dense whitener;           /* each of the regressors in terms of the model's own */
    double *least_squares;        /* the coefficients, on these regressors */
    double residual_sd;           /* 0 if the fit is perfect, when REML has no maximum */
    bool unrestricted;            /* the likelihood is the outcome's, not the residuals' */
} pap_reml_basis;

/* Each row is multiplied by its `root_weight`, which may be NULL. */
pap_reml_basis pap_reml_basis_of(pap_arena *arena, const double *const *x, size_t count,
                                 const double *y, const double *root_weight, size_t rows);

typedef enum {
    PAP_SATTERTHWAITE,
    PAP_KENWARD_ROGER_EXPECTED, /* with the expected information, as pbkrtest has it */
    PAP_KENWARD_ROGER_OBSERVED  /* with the observed, as SAS and mmrm have it */
} pap_small_sample;

/* A regressor that the earlier ones determine has zeros throughout. */
typedef struct {
    pap_convergence state;
    pap_small_sample method;
    double *coefficients;
    pap_dense covariance; /* with Kenward and Roger's correction, if that is the method */
    pap_dense plain;      /* without it */

    /* The derivatives of `plain` in the variance parameters, and those parameters' covariance. */
    pap_dense *slopes, uncertainty;

    double *roots; /* in units of residual_sd */
    double residual_sd, residual_df;
} pap_reml_fit;

pap_reml_fit pap_reml_maximise(pap_arena *arena, const pap_reml_basis *basis,
                               const pap_covariance_structure *structure, pap_small_sample method);

/* The degrees of freedom for the sum of the coefficients times `gradient`. */
double pap_reml_df(const pap_reml_fit *fit, const double *gradient);

/* For a joint test of independent such sums, a row each: the denominator's degrees of freedom, and
 * the factor that multiplies F = Wald / q. */
typedef struct {
    double df, scale;
} pap_joint_reference;

pap_joint_reference pap_reml_joint(const pap_reml_fit *fit, pap_dense gradients);

#endif
