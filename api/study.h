/* What the commands on a study share: opening it, their flags, and their receipts. */
#ifndef PAP_CLI_STUDY_H
#define PAP_CLI_STUDY_H

#include "api/session.h"
#include "study/run/study_data.h"

#define PAP_FLAG_ATTACH                                                                            \
    {                                                                                              \
        .name = "attach", .value = "FILE", .repeats = true,                                        \
        .help = "first take in a colleague's bundle or private file"                               \
    }
#define PAP_FLAG_OUTPUT(what, kind)                                                                \
    {                                                                                              \
        .name = "output", .value = "FILE", .letter = 'o', .required = true, .help = (what),        \
        .writes = (kind)                                                                           \
    }
#define PAP_FLAG_DATASET                                                                           \
    {                                                                                              \
        .name = "dataset", .value = "NAME", .help = "which of the plan's datasets this is"         \
    }
#define PAP_FLAG_YES                                                                               \
    {                                                                                              \
        .name = "yes", .letter = 'y', .help = "do not ask before logging"                          \
    }
#define PAP_FLAGS_OF_DATA                                                                          \
    PAP_FLAG_DATASET,                                                                              \
        {.name = "reason",                                                                         \
         .value = "TEXT",                                                                          \
         .help = "why these data differ from those logged before; it is public"},                  \
        PAP_FLAG_YES

typedef pap_status (*pap_study_work)(pap_call *call, pap_workspace *workspace, pap_error *err);

/* Checks --output and --reason, opens the study that the first operand names, takes in --attach,
 * and does the work. Only the first asks for the secret key. */
PAP_MUST_USE pap_status pap_study_act(pap_call *call, pap_study_work work, pap_error *err);
PAP_MUST_USE pap_status pap_study_read(pap_call *call, pap_study_work work, pap_error *err);

/* Opens a workspace with the session's key, if that is open. Close the workspace before the
 * session. */
PAP_MUST_USE pap_status pap_session_workspace(pap_session *session, const char *study,
                                              pap_workspace *out, pap_error *err);

/* The last result that was logged, if it and its plan are at hand. */
PAP_MUST_USE pap_status pap_study_latest_result(pap_call *call, pap_workspace *workspace,
                                                const pap_logged_result **out, pap_error *err);

/* A study's id, and its first 8 characters. */
const char *pap_study_name(pap_call *call, const pap_workspace *workspace);
const char *pap_study_prefix(pap_call *call, const pap_workspace *workspace);

/* {"study", "kind", "index", "time"}, with "plan" for a version of the plan. */
json_t *pap_step_json(const pap_entry *entry);

/* "Logged the roster as entry 3, at …", or that the log had it already. */
void pap_step_print(pap_step receipt, const char *what);

/* The receipt as JSON, or for people with the study's next step. */
void pap_step_give(pap_call *call, const pap_workspace *workspace, pap_step receipt,
                   const char *what);
void pap_study_print_next(pap_call *call, const pap_workspace *workspace);

/* Whether to ask before a step that cannot be taken back. */
bool pap_call_asks(const pap_call *call);

/* The files of the later operands, with the call's flags. */
pap_study_data pap_call_study_data(const pap_call *call, pap_purpose purpose);

/* Shows data that are about to be logged and, on a terminal, asks. A "no" is bad input. */
PAP_MUST_USE pap_status pap_study_data_confirm(pap_call *call, const pap_study_data *study_data,
                                               pap_error *err);

#endif
