/* Each unit's score, whose mean is the average effect and whose regression on the covariates is
 * the effect for such units. */
#ifndef PAP_VARYING_SCORES_H
#define PAP_VARYING_SCORES_H

#include "estimators/models/model.h"

/* Sets `out` to the job of the model's average effect, in the rows of its sample. */
PAP_MUST_USE pap_status pap_effect_job_of(pap_model_fit *fit, pap_job *out, pap_error *err);

/* Points fit->sample to these rows of its table, which it has. */
void pap_fit_keep_rows(pap_model_fit *fit, const uint32_t *rows, size_t count);

typedef struct {
    pap_job job;
    const uint32_t *rows; /* those that have a score, rising */
    size_t count;
    double *values;  /* for each row of the table; NaN without one */
    uint32_t *later; /* the rows that are not in the first fold to have any */
    size_t later_count;
    uint32_t first_fold;
} pap_effect_scores;

/* Also points fit->sample to the later rows, on which the terms rest. */
PAP_MUST_USE pap_status pap_effect_scores_of(pap_model_fit *fit, pap_effect_scores *out,
                                             pap_error *err);

/* A column of NaN, for each row of the table. */
double *pap_unit_column(pap_model_fit *fit);

/* A row's `resolve` and `promise`, if it judges each fold by the earlier ones. */
PAP_MUST_USE pap_status pap_sequential_resolve(const pap_plan *plan, pap_model *model,
                                               pap_arena *arena, const char *path, pap_error *err);
void pap_sequential_promise(const pap_plan *plan, const pap_model *model, pap_promise *promise);

#endif
