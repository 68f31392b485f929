/* Learners predict an outcome from covariates. Each file in rows/ defines one row, named
 * pap_learner_FILE.
 *
 * A learner cannot leak, because no step is handed what it must not use: `prepare` gets the
 * covariates, `summarise` one batch of one fold, and `predict` the training folds and the numbers
 * of the rows to predict. Every step is thread-safe, and gives the same bits whatever the threads,
 * the instruction set, and the other targets and rows that are predicted. */
#ifndef PAP_LEARNER_H
#define PAP_LEARNER_H

#include "estimators/estimator.h"

/* What is fixed before treatment, for all rows of the frame. */
typedef struct {
    const pap_features *features; /* there may be none */
    const pap_layout *layout;     /* the number of rows, and each row's id, cluster and block */
    const pap_folds *folds;
    const uint32_t *batch; /* of each row; a fold's batches are numbered together */
    size_t batch_count;
    const bool *whole; /* for each block, whether it lies in one batch */
    pap_pool *pool;
} pap_covariates;

/* Training rows from one fold, or from several tiny ones, with the values of every target that
 * shares their weights. A cluster lies in one batch, so batches can serve as inner folds. None is
 * empty. */
typedef struct {
    size_t count;
    const uint32_t *rows;
    const double *weight, *treated;
    const double *const *targets;
    size_t target_count;
    const void *summary; /* from `summarise` */
} pap_batch;

/* One fit. Its arrays have a value for each training row, batch after batch. */
typedef struct {
    const pap_covariates *covariates;
    const void *prepared;
    const json_t *options; /* resolved */

    size_t count; /* at least 1: with no training rows, the prediction is 0 without a call */
    const uint32_t *rows;
    const double *y;          /* the outcome, less its block's entry in `means` */
    const double *outcome;    /* as it stands, for a `probability`; otherwise NULL */
    const double *weight;     /* positive, on no particular scale */
    const double *means;      /* the weighted training mean of each block, or else of all blocks */
    const double *unevenness; /* as in pap_fold_cells; or NULL */
    bool probability;         /* the outcome is 0 or 1, and its chance is wanted, as a propensity */
    size_t averaged;          /* a row's prediction is a mean over so many fits; or 0 */
    bool rough;               /* as in pap_services */

    const pap_batch *batches;
    size_t batch_count, target; /* `target` is this fit's position in a batch's `targets` */

    pap_digest key; /* for pap_random_start: from the seed, the target and the folds left out */
    const pap_plan *plan;
    pap_status (*run_script)(const pap_script *script, pap_buffer *out, pap_error *err);
} pap_training;

/* Predictions are of `y`: the caller adds the block's entry in `means`. The arrays arrive zeroed.
 */
typedef struct {
    size_t count;
    const uint32_t *rows;
    double *out;
    double *held_out; /* NULL, or for each training row a prediction made without its cluster */
    bool *seen;       /* with `held_out`: set where that would cost too much, and it saw the row */
} pap_query;

typedef struct {
    const char *name;
    const char *help;
    const pap_option *options; /* beside pap_learner_options; may be NULL */
    int version; /* the latest; a change that moves any bit raises it, and the old one stays */
    bool only_probability; /* it cannot predict other targets */
    bool quick;            /* it can afford the many fits of leaving out each cluster */
    bool by_batch;         /* it reads the batches, so a fit's arrays for each row are left NULL */

    /* Optional. Refuses what the options' types cannot. Doing it twice changes nothing. */
    pap_status (*resolve)(json_t *options, const char *path, pap_error *err);

    /* Optional. Bins, scales and the like, once for all fits and all rows that have this very
     * function. The result lives in `arena`. */
    const void *(*prepare)(const pap_covariates *covariates, pap_arena *arena);

    /* Optional. What fits can add up, such as a Gram matrix. The result lives in `arena`. */
    const void *(*summarise)(const pap_covariates *covariates, const void *prepared,
                             const pap_batch *batch, pap_arena *arena);

    /* Fits and predicts. Only the members of a stack are asked for `held_out`. If NULL, the
     * prediction is 0, without even the block's mean. */
    pap_status (*predict)(const pap_training *training, const pap_query *query, pap_error *err);
} pap_learner;

/* All rows, by name; the list ends with NULL. */
extern const pap_learner *const pap_learners[];

/* The keys that every learner has: `type`, `version` and `by_arm`. */
extern const pap_option pap_learner_options[];

/* Replaces the member `key` of `owner`, a learner's name or object, by the object with every
 * default written in. `path` names that member, as in "hypotheses[0].estimator.learner". An absent
 * member stays absent. Doing it twice changes nothing. */
PAP_MUST_USE pap_status pap_learner_resolve(json_t *owner, const char *key, const char *path,
                                            pap_error *err);

/* The row of a resolved learner. */
const pap_learner *pap_learner_of(const json_t *options) __attribute__((returns_nonnull));

/* Refuses a resolved learner that predicts only chances, unless the target is a `probability`. */
PAP_MUST_USE pap_status pap_learner_check_target(const json_t *options, bool probability,
                                                 const char *path, pap_error *err);

/* Whether the hypothesis's `learner` or `propensity` is of this type. */
bool pap_hypothesis_learns_by(const pap_hypothesis *hypothesis, const char *type);

#endif
