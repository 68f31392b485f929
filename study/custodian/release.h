/* The custodian's steps. */
#ifndef PAP_RELEASE_H
#define PAP_RELEASE_H

#include "study/run/study_data.h"

/* Reads the file as pap_study_data_read does, for the custodian alone. */
PAP_MUST_USE pap_status pap_custody_read(pap_workspace *workspace, pap_study_data *study_data,
                                         pap_error *err);

typedef struct {
    pap_public_key recipient;
    size_t fold; /* from 1, the one whose outcomes and treatment are held back; or 0 */
    const char *output;
} pap_handover;

/* Logs the release of data that were read PAP_TO_RELEASE, and only then writes its file. `held`
 * gets the number of rows held back. */
PAP_MUST_USE pap_status pap_release_data(pap_workspace *workspace, const pap_study_data *study_data,
                                         const pap_handover *handover, pap_step *out, size_t *held,
                                         pap_error *err);

#endif
