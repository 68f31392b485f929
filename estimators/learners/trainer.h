/* Hands a learner its training folds and nothing else. Every cross-fit goes through here. */
#ifndef PAP_TRAINER_H
#define PAP_TRAINER_H

#include "estimators/learners/learner.h"

/* The most targets that share summaries. */
enum { PAP_MAX_TARGETS = 32 };

#define PAP_TOO_LARGE                                                                              \
    "its numbers are too large to compute with. Look for a code of missing values, or rescale "    \
    "the columns"

/* What a row's residual is multiplied by in the estimate. Learners weight rows by its square. */
static inline double pap_arm_weight(double treated, double share)
{
    return (treated - share) / (share * (1 - share));
}

/* A learner, prepared for a job's covariates. */
typedef struct {
    const pap_job *job;
    const pap_learner *learner;
    pap_covariates covariates;
    const void *state;
} pap_prepared_learner;

pap_prepared_learner pap_learner_prepare(pap_arena *arena, const pap_job *job,
                                         const pap_learner *learner);

/* The same, with each fold cut into so many batches. */
pap_prepared_learner pap_learner_prepare_in_batches(pap_arena *arena, const pap_job *job,
                                                    const pap_learner *learner, uint32_t each);

typedef struct {
    const char *hypothesis, *name; /* these key its random streams */
    const double *values;          /* for every row of the frame */
    bool probability;
} pap_training_target;

/* What to learn, and from which rows. */
typedef struct {
    const json_t *options; /* the learner's */
    const uint32_t *rows;  /* rising */
    size_t count;
    const double *treated; /* for every row of the frame */
    const double *share;   /* treated, in each block, which sets the weights; NULL for equal ones */
    const pap_training_target *responses;
    size_t response_count;
    const double *unevenness; /* as in pap_fold_cells; or NULL */
    size_t averaged;          /* as in pap_training */
} pap_training_set;

/* Borrows the prepared learner and the responses. Once built it is only read, so threads may share
 * it. */
typedef struct pap_trainer pap_trainer;

/* Cuts the rows into batches, and has the learner summarise each. */
pap_trainer *pap_trainer_new(const pap_prepared_learner *prepared, const pap_training_set *set);
void pap_trainer_free(pap_trainer *trainer);

/* As the second fold to do without: all that follow the first. As both: none. */
#define PAP_LATER_FOLDS UINT32_MAX

/* Learns a response without the two folds, which may be one, and sets the query's `out`. */
PAP_MUST_USE pap_status pap_trainer_predict(const pap_trainer *trainer, size_t response,
                                            const uint32_t without[2], const pap_query *query,
                                            pap_error *err);

/* Refuses more fits than a learner can make in reasonable time, and announces the rest. */
PAP_MUST_USE pap_status pap_learner_expect_fits(const pap_prepared_learner *prepared, size_t fits,
                                                size_t responses, pap_error *err);
void pap_learner_count_fit(const pap_prepared_learner *prepared);

/* Rows by group: those of group g are rows[starts[g]] up to rows[starts[g + 1]], in their order. */
typedef struct {
    uint32_t *rows;
    size_t *starts;
} pap_fold_grouping;

pap_fold_grouping pap_group_rows(pap_arena *arena, const uint32_t *rows, size_t count,
                                 const uint32_t *group_of_row, size_t groups);

#endif
