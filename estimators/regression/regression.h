/* What the regressions and the estimators for observational data share: their rows and weights,
 * the options that name further columns, and how a variance enters the finding. */
#ifndef PAP_REGRESSION_H
#define PAP_REGRESSION_H

#include "estimators/design/sample.h"
#include "estimators/inference.h"
#include "estimators/regression/correction.h"

#define PAP_WEIGHTS_OPTION                                                                         \
    {                                                                                              \
        "weights", PAP_OPTION_COLUMN, .help = "A column of sampling weights"                       \
    }
#define PAP_FIXED_EFFECTS_OPTION                                                                   \
    {                                                                                              \
        "fixed_effects", PAP_OPTION_COLUMNS,                                                       \
            .labels = true, .help = "Columns with an intercept for each of their values"           \
    }
#define PAP_SE_OPTION                                                                              \
    {                                                                                              \
        "se", PAP_OPTION_CHOICE,                                                                   \
            .choices = pap_sandwich_names,                                                         \
            .help = "The standard error: hc2, or cr2 with clusters; hc1 and cr1 are Stata's"       \
    }
#define PAP_INSTRUMENT_OPTIONS                                                                     \
    {"endogenous", PAP_OPTION_COLUMN,                                                              \
     .help = "The column whose effect is estimated, such as take-up; by default the treatment"},   \
    {                                                                                              \
        "instruments", PAP_OPTION_COLUMNS,                                                         \
            .help = "Columns that move the outcome only through it; by default the treatment"      \
    }

typedef struct {
    const pap_job *job;
    const json_t *options;
    const pap_layout *layout;
    pap_pool *pool;
    pap_view view; /* its subgroup leaves out rows that lack a weight, an instrument or take-up */
    pap_sample sample;
    const double *weights;  /* for each row of the frame, or NULL */
    const double *exposure; /* likewise: the endogenous column, or else the treatment */
    const char *exposure_name;
    size_t arm_clusters[2]; /* of a binary treatment */
    pap_arena arena;
} pap_regression;

typedef pap_status (*pap_regression_estimator)(pap_regression *model, pap_fit *fit, pap_error *err);

/* Takes the job's rows by `flags` and its subgroup, and hands them to `estimator`. Rows in which
 * the treatment does not vary are bad input. */
PAP_MUST_USE pap_status pap_regression_run(const pap_job *job, unsigned flags,
                                           pap_regression_estimator estimator, pap_fit *fit,
                                           pap_error *err);

/* A column that an option names. One that is absent or empty is bad input. */
PAP_MUST_USE pap_status pap_regression_column(const pap_regression *model, const char *name,
                                              const pap_column **out, pap_error *err);

/* Whether the options exempt this covariate from selection. */
bool pap_regression_keeps(const pap_regression *model, const char *covariate);

/* The pool, unless work on this many columns of the sample is too little to share. */
pap_pool *pap_regression_pool(const pap_regression *model, size_t columns);

/* Adds a sentence to the finding's `warnings`. */
void pap_regression_warn(pap_fit *fit, const char *sentence);

/* The terms of the `instruments` option. */
pap_features pap_regression_instruments(pap_regression *model);

/* New scores, all 0, for each cluster; or the totals of `values`, one for each row of the sample.
 */
double *pap_regression_scores(pap_regression *model, const double *values);

/* Gives the fit, which has its estimate, a standard error or the reason that it has none; and its
 * scores, if they are wanted. `scores` may be NULL if they are not. */
void pap_regression_report(const pap_regression *model, pap_spread spread, const double *scores,
                           pap_fit *fit);

/* The sandwich that the `se` option asks for, which also gives the fit its correction. Adds to
 * `scores` unless that is NULL. */
pap_spread pap_regression_sandwich(const pap_regression *model, const pap_piece *pieces,
                                   size_t count, double *scores, pap_fit *fit);

/* Gives a guarded fit its correction. `usual` is the pieces' sandwich, of that kind. */
void pap_regression_correct(const pap_regression *model, const pap_piece *pieces, size_t count,
                            pap_sandwich_kind kind, pap_spread usual, pap_fit *fit);

/* Gives the fit its guard, if it is redrawn. For each row of the sample, `residuals` has the
 * outcome less its fit without the treatment; the null's effect is taken off here. */
void pap_regression_guard(pap_regression *model, const double *residuals, pap_fit *fit);

/* For a row's `resolve`. The first checks the columns that options name. The second writes in the
 * default `se`; the third, the default `endogenous` and `instruments`. */
PAP_MUST_USE pap_status pap_resolve_columns(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                            const char *path, pap_error *err);
PAP_MUST_USE pap_status pap_resolve_se(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                       const char *path, pap_error *err);
PAP_MUST_USE pap_status pap_resolve_instruments(const pap_hypothesis *hypothesis, const char *path,
                                                pap_error *err);

/* Whether the treatment is the only instrument. */
bool pap_instrument_is_treatment(const pap_hypothesis *hypothesis);

/* For a row's `promise`: what instruments must be assumed to do. */
void pap_promise_instruments(const pap_plan *plan, const pap_hypothesis *hypothesis,
                             pap_promise *promise);

#endif
