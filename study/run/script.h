/* Runs a plan's script: an external learner's, or a script model's. */
#ifndef PAP_SCRIPT_H
#define PAP_SCRIPT_H

#include "estimators/estimator.h"

/* Runs `command TRAIN TEST OUT`, or `command IN OUT`, in a new private folder that holds the
 * script's files, with PAP_SEED set and within its time limit, and appends OUT to `out`. It is
 * confined if pap_can_confine(). A script that cannot start, fails or overruns gives PAP_UNPROVEN,
 * with the end of what it printed. Thread-safe. */
PAP_MUST_USE pap_status pap_script_run(const pap_script *script, pap_buffer *out, pap_error *err);

/* The same for its author, who may want it to leave logs or caches in the temporary folder. */
PAP_MUST_USE pap_status pap_script_run_own(const pap_script *script, pap_buffer *out,
                                           pap_error *err);

#endif
