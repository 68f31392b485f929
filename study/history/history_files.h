/* Reads a history's files. Whoever made them may have used another program. */
#ifndef PAP_HISTORY_FILES_H
#define PAP_HISTORY_FILES_H

#include "study/history/history.h"

/* Fills each member that is still NULL and whose file is there, with that of its plan. */
PAP_MUST_USE pap_status pap_history_read_files(pap_history *history, const pap_files *files,
                                               pap_error *err);

#endif
