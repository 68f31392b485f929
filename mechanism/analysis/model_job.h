/* Gets a typed model ready to be fitted: its sample, folds and preparation. */
#ifndef PAP_ANALYSIS_MODEL_JOB_H
#define PAP_ANALYSIS_MODEL_JOB_H

#include "estimators/models/model.h"
#include "mechanism/analysis/analysis.h"

typedef struct {
    const pap_model *model;
    const pap_hypothesis *hypothesis; /* whose term it gives; NULL if several share the fit */
    const pap_frame *frame;           /* a completed one; NULL for that of the model's table */
} pap_model_request;

PAP_MUST_USE pap_status pap_model_job_start(const pap_analysis *analysis,
                                            const pap_model_request *request, pap_arena *arena,
                                            pap_model_job *job, pap_error *err);

/* Puts the model's name before an error, and returns the status. */
pap_status pap_blame_model(const pap_model *model, pap_status status, pap_error *err);

#endif
