/* What `run` and `estimate` share: their flags, the services that they lend the analysis, and how
 * they show and write a result. */
#ifndef PAP_OUTPUTS_H
#define PAP_OUTPUTS_H

#include "api/command.h"
#include "api/saving.h"
#include "estimators/estimator.h"
#include "study/history/history.h"

#define PAP_FLAG_ALLOW_EXEC                                                                        \
    {                                                                                              \
        .name = "allow-exec", .help = "let the plan's external scripts run on this machine"        \
    }
#define PAP_FLAGS_OF_RESULTS                                                                       \
    PAP_FLAG_SAVE,                                                                                 \
        {.name = "units",                                                                          \
         .value = "FILE",                                                                          \
         .help = "write each unit's fold and adjustment as CSV",                                   \
         .writes = PAP_WRITES_UNITS},                                                              \
    {                                                                                              \
        .name = "table", .value = "FILE", .repeats = true,                                         \
        .help = "write the results as .csv, .md, .tex, or .html or .docx with plots"               \
    }

/* The pool, the progress bar and, with --allow-exec, the running of scripts. */
pap_services pap_call_services(const pap_call *call);

/* Refuses a file of --html that could not be written, or whose name is not a page's. */
PAP_MUST_USE pap_status pap_call_check_page(pap_call *call, pap_error *err);

/* Refuses a file that could not be written, or that is one of the operands. Call it before
 * anything is logged. */
PAP_MUST_USE pap_status pap_outputs_check(pap_call *call, pap_error *err);

/* Writes the files asked for, then prints the result: `json`, which it releases, or a table for
 * people with no closing line. --units needs a result that kept its units. `history` is NULL for an
 * unregistered analysis. */
PAP_MUST_USE pap_status pap_outputs_give(pap_call *call, const pap_history *history,
                                         const pap_frame *frame, const pap_result *result,
                                         json_t *json, pap_error *err);

#endif
