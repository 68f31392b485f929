/* Why ReadStat stopped: at one of its limits, in a sound file, or at damage. */
#ifndef PAP_STATFILE_FAULTS_H
#define PAP_STATFILE_FAULTS_H

#include "data/read/statfile/send.h"

/* PAP_OK only if `word` is an END without an error. */
PAP_MUST_USE pap_status pap_statfile_ended(const pap_statfile_stream *stream, uint64_t word,
                                           pap_error *err);

#endif
