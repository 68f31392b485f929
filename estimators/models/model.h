/* Typed models: a table in, named coefficients out. Each file in rows/ defines one type, named
 * pap_model_FILE. Fitting reads no file, clock or global, and is thread-safe.
 *
 * The analysis takes the model's sample, calls the row's `fit`, and estimates each hypothesis's
 * term from the fit (terms/term.h). A term reaches the row as its gradient: a value for each of
 * the fit's parameters. Its variance is the first of these that exists: the row's `covariance`;
 * the fit's `covariance`; the sandwich of the row's `influence`. */
#ifndef PAP_MODEL_H
#define PAP_MODEL_H

#include "estimators/estimator.h"
#include "estimators/models/formula/model_matrix.h"

typedef struct {
    const pap_model *model;         /* its options are model->options, resolved */
    const pap_model_sample *sample; /* with a row or more, and the frame and plan */
    const void *prepared;           /* from the row's `prepare` */
    const pap_folds *folds;         /* NULL unless the row says `uses_folds` */
    pap_digest seed;                /* the dataset's; key streams by it and model->seed_key */
    pap_digest fold_seed;
    const pap_services *services;
    bool wants_units;
} pap_model_job;

typedef struct {
    pap_coefficient_name name;
    double estimate;
    const char *cause; /* if set, why it has no estimate: a term in it is unreported */
    bool has_no_error; /* as a median has none: a term in it has an estimate alone */
} pap_coefficient;

/* The result of a model that is a test, and has no coefficients. */
typedef struct {
    double statistic;
    double df1;  /* of a chi-square; or NaN */
    double p[3]; /* by pap_alternative; NaN for a side that the table does not allow */
    double sign; /* positive where the evidence is for `greater`; 0 if it has no side */
} pap_model_test;

/* A column for --units, named MODEL_suffix. */
typedef struct {
    const char *suffix;
    const double *values; /* for each row of the table; NaN for an empty cell */
} pap_unit_values;

/* Arrives with `job`, `sample`, the row's promise, an empty `details`, and `df` infinite. */
typedef struct {
    const pap_model_job *job;
    const pap_model_sample *sample; /* a row that drops more rows points it to their subset */
    const char *cause;              /* if set, why the whole fit is unreported */
    pap_coefficient *coefficients;  /* see pap_fit_add */
    size_t count, capacity;
    size_t ancillary;         /* parameters after the coefficients, which only gradients have */
    const double *covariance; /* of the coefficients, count by count; or NULL */
    double df;
    pap_model_test test;

    /* For `average`: the columns of the first coefficients, and each row's linear predictor. */
    const pap_model_matrix *matrix;
    bool is_recoded; /* the matrix codes the levels of `sample`, and not those of the job's */
    const double *predictor;

    /* Of a model that compares arms which no formula names: 1 or 0 for each row. The first is set
     * if its coefficient is their difference, and the second if its terms weight the rows
     * otherwise. */
    const double *arms, *sides;

    pap_promise promise;
    json_t *details; /* further keys of each of its findings */
    const pap_unit_values *units;
    size_t unit_count;
    const void *state; /* the row's own */
    pap_arena arena;   /* freed once its terms are estimated */
} pap_model_fit;

/* The estimates of q terms: one, or those of a joint test. */
typedef struct {
    size_t q;
    double *values;
    double *gradients;  /* q by pap_fit_parameters; across models, theirs in turn */
    double *covariance; /* q by q; NaN where there is none */
    double df;          /* of the t, or of the F's denominator; INFINITY for normal inference */
    double f_scale;     /* F is this times Wald's statistic over q; it starts as 1 */
    const char *cause;  /* if set, why it is unreported */
} pap_term_estimate;

/* What the guard judges a term by. Zeroed, it changes nothing. */
typedef struct {
    pap_correction correction;
    pap_instrument_test instruments;
    /* Room for each row's residual under the null, unweighted, if the term compares two arms of a
     * trial; otherwise NULL. A row that has none to give sets it to NULL. */
    double *residuals;
    /* Room, or NULL, for what each row's weighted residual is multiplied by in the term. */
    double *loadings;
} pap_term_guard;

typedef enum {
    PAP_CLUSTERS_TWO_WAY, /* `cluster` names up to two columns; by default the design's */
    PAP_CLUSTERS_ONE_WAY,
    PAP_CLUSTERS_REFUSED, /* a design's clusters, or several rows a unit, need "cluster": [] */
    PAP_CLUSTERS_IGNORED  /* its own errors serve, and it takes no `cluster` */
} pap_cluster_use;

/* How an effect moves the outcome, for a diagnosis to give it one. */
typedef enum {
    PAP_LAW_SHIFT,
    PAP_LAW_RISK, /* the chance of a 1 moves by the effect */
    PAP_LAW_LOGIT,
    PAP_LAW_PROBIT,
    PAP_LAW_LOG,
    PAP_LAW_ORDERED,
    PAP_LAW_HAZARD
} pap_outcome_law;

typedef struct {
    const char *name, *help;
    const pap_option *options; /* beside id, type, table, dataset and those implied below */
    const pap_method_output *const *outputs; /* the keys that it adds to a finding; may be NULL */
    bool has_formula;       /* it takes `formula`, `reference`, `contrasts` and `missing` */
    unsigned formula_parts; /* pap_formula_part bits */
    pap_outcome_kind outcome;
    pap_outcome_law law;
    bool categorical; /* every regressor is a category, as the arm of a test or a curve is */
    bool own_names;   /* its coefficients are not named by the formula */
    bool is_test;     /* its hypotheses have no term */
    bool takes_weights;
    bool settles_loosely; /* other programs stop its search early, so their digits differ */
    pap_cluster_use clusters;
    bool uses_folds;
    bool uses_scores; /* it works on each unit's effect score: varying/scores.h */

    /* Optional. Refuses what the options' types cannot, and writes in defaults that depend on the
     * plan. Doing it twice changes nothing. The formula is parsed and the clusters are known. The
     * columns of COLUMN and COLUMNS options are read as controls; add others by pap_model_reads. */
    pap_status (*resolve)(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err);

    /* Optional. Weakens what is guaranteed before any data, which starts as exact. */
    void (*promise)(const pap_plan *plan, const pap_model *model, pap_promise *promise);

    /* Optional. The work that does not read the outcome. It is done once for all the models that
     * have the same rows and differ in their outcome alone. */
    pap_status (*prepare)(const pap_model_job *job, pap_arena *arena, const void **out,
                          pap_error *err);

    /* Data that cannot be fitted sets fit->cause. An error is for bad input or a failed script. */
    pap_status (*fit)(const pap_model_job *job, pap_model_fit *fit, pap_error *err);

    /* Optional. Sets each row's influence on a term: the gradient times the inverse information
     * times the row's score. It also gives terms across models, and the findings' correlation. */
    void (*influence)(const pap_model_fit *fit, const double *gradient, double *by_row);

    /* Optional. Sets the estimate's `covariance`, `df` and `f_scale`. */
    void (*covariance)(const pap_model_fit *fit, pap_term_estimate *estimate);

    /* Optional. Sets its `df` alone, once the covariance is known. */
    void (*degrees_of_freedom)(const pap_model_fit *fit, pap_term_estimate *estimate);

    /* Optional, for `average`: the mean at a linear predictor, and its slope there. */
    double (*inverse_link)(double predictor, double *slope);

    /* Optional, in its place: a mean that is not over the rows, given the values of the formula's
     * variables once the average's columns are set. It sets the mean's gradient. */
    double (*mean)(const pap_model_fit *fit, const pap_values *setting, double *gradient);

    /* Optional. Adds to the gradient of an average what its absorbed intercepts contribute, given
     * the average's slope in each row's linear predictor. Without it they are taken as known. */
    void (*absorbed_gradient)(const pap_model_fit *fit, const double *slopes, double *gradient);

    /* Optional. May replace the statistic, p and interval of a reported finding, which are Wald's
     * and are not yet exponentiated, and may add details. A test has no `estimate`. */
    pap_status (*infer)(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err);

    /* Optional, for a row that takes `inference`. Called for a guarded term that has an error. */
    void (*guard)(const pap_model_fit *fit, const pap_term_estimate *estimate,
                  const pap_guard_test *test, pap_term_guard *out);
} pap_model_type;

/* For a type with no formula. Its sample then has `y`. */
#define PAP_OUTCOME_OPTION                                                                         \
    {                                                                                              \
        "outcome", PAP_OPTION_TEXT, .help = "the outcome's column", .required = true               \
    }

/* All rows, by name; the list ends with NULL. */
extern const pap_model_type *const pap_model_types[];
const pap_model_type *pap_model_type_find(const char *name);

/* Declares a column, or an expression in columns, that the model reads. `use` has the bits of
 * design/uses.h: its role, and how it is wanted. */
void pap_model_reads(pap_arena *arena, pap_model *model, const pap_node *node, unsigned use);
void pap_model_reads_column(pap_arena *arena, pap_model *model, const char *column, unsigned use);

/* Adds the coefficient `variable[level]`, or `variable` if the level is NULL; both are borrowed.
 * The pointer holds until the next is added. */
pap_coefficient *pap_fit_add(pap_model_fit *fit, const char *variable, const char *level,
                             double estimate);

/* Adds a coefficient for each column, with an estimate of NaN, and sets fit->matrix if
 * they are the first. */
void pap_fit_add_matrix(pap_model_fit *fit, const pap_model_matrix *matrix);

static inline size_t pap_fit_parameters(const pap_model_fit *fit)
{
    return fit->count + fit->ancillary;
}

/* Starts a fit and runs the row's `fit`, and first its `prepare` if the job lacks that. Free it
 * whatever the status. */
PAP_MUST_USE pap_status pap_model_fit_run(const pap_model_job *job, pap_model_fit *fit,
                                          pap_error *err);
void pap_model_fit_free(pap_model_fit *fit);

#endif
