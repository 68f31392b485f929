/* --save TABLE=FILE: a plan's tables as CSV. */
#ifndef PAP_SAVING_H
#define PAP_SAVING_H

#include "api/command.h"
#include "estimators/design/frame.h"

#define PAP_FLAG_SAVE                                                                              \
    {                                                                                              \
        .name = "save", .value = "TABLE=FILE", .repeats = true, .writes = PAP_WRITES_DATA,         \
        .help = "write one of the plan's tables as CSV"                                            \
    }

/* Refuses a table that the plan lacks, or a file that could not be written. Call it before anything
 * is logged. */
PAP_MUST_USE pap_status pap_saving_check(pap_call *call, const pap_plan *plan, pap_error *err);

/* `frame` gives the default table its derived columns, and may be NULL. */
PAP_MUST_USE pap_status pap_saving_write(pap_call *call, const pap_tables *tables,
                                         const pap_frame *frame, pap_error *err);

#endif
