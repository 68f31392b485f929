/* Runs an external learner's script. */
#ifndef PAP_SCRIPT_H
#define PAP_SCRIPT_H

#include "estimators/estimator.h"

/* Runs `command TRAIN TEST OUT` in a new private folder that holds the learner's files, with
 * PAP_SEED set and within its time limit, and appends OUT to `out`. A script that cannot start,
 * fails or overruns gives PAP_UNPROVEN, with the end of what it printed. Its process group
 * ends with the call, or with pap. Thread-safe. */
PAP_MUST_USE pap_status pap_script_run(const pap_script *script, pap_buffer *out, pap_error *err);

#endif
