/* Finding out, before data are logged, whether the analysis will refuse them. */
#ifndef PAP_REHEARSAL_H
#define PAP_REHEARSAL_H

#include "study/run/inputs.h"

/* Runs the analysis with a quick learner in place of each slow one, few draws and no script, and
 * keeps only its status. */
PAP_MUST_USE pap_status pap_rehearse(const pap_inputs *inputs, pap_error *err);

#endif
