/* Finding out, before data are logged, whether the analysis will refuse them. */
#ifndef PAP_REHEARSAL_H
#define PAP_REHEARSAL_H

#include "mechanism/analysis/analysis.h"

/* Runs the analysis with a quick learner in place of each slow one, few draws and no script, and
 * keeps only its status. */
PAP_MUST_USE pap_status pap_rehearse(const pap_analysis *real, pap_error *err);

#endif
