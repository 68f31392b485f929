/* From a data file to a logged result. */
#ifndef PAP_RUN_H
#define PAP_RUN_H

#include "study/run/study_data.h"

/* Starts as {.study_data = {…}}, with `wants_units` if the caller does. */
typedef struct {
    pap_study_data study_data;
    bool wants_units;
    pap_step data, receipt; /* of the data, and of the result */
    pap_result *result;
    json_t *json; /* as logged; borrowed from the history */
} pap_run;

/* Makes again the lost manifests and results that this key logged for this very file. */
PAP_MUST_USE pap_status pap_run_restore(pap_workspace *workspace, pap_study_data *study_data,
                                        pap_error *err);

/* Restores likewise, and does all that can be done with nothing logged and no estimate seen. */
PAP_MUST_USE pap_status pap_run_prepare(pap_workspace *workspace, pap_run *run, pap_error *err);

/* Logs the data and the result, unless they are logged. Once it has logged the data, a failure is
 * never PAP_EINPUT. */
PAP_MUST_USE pap_status pap_run_finish(pap_workspace *workspace, pap_run *run, pap_error *err);
void pap_run_free(pap_run *run);

#endif
