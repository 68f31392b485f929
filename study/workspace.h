/* A person at work on one study: its record, every file that they can reach, and its history. */
#ifndef PAP_WORKSPACE_H
#define PAP_WORKSPACE_H

#include "registry/client.h"
#include "study/history/history.h"

/* Starts with the first four members set, which it borrows. */
typedef struct {
    pap_client *client;
    const pap_home *home;      /* NULL keeps nothing */
    const pap_secret_key *key; /* NULL for one who only reads */
    pap_pool *pool;
    pap_record record;
    pap_history *history;
    pap_arena arena;
} pap_workspace;

/* The entry that a step gave, and whether the log had it already. */
typedef struct {
    const pap_entry *entry;
    bool repeated;
} pap_step;

/* Close the workspace whatever the status. */
PAP_MUST_USE pap_status pap_workspace_open(pap_workspace *workspace, const char *study,
                                           pap_error *err);
void pap_workspace_close(pap_workspace *workspace);

/* Keeps those of the files that the study names, and ignores the rest. */
PAP_MUST_USE pap_status pap_workspace_restore(pap_workspace *workspace, const pap_files *files,
                                              pap_error *err);

/* The same for a colleague's private file or bundle, which must be of this study. */
PAP_MUST_USE pap_status pap_workspace_attach(pap_workspace *workspace, const char *path,
                                             pap_error *err);

/* These refuse to go on, saying how to get the file: one of an entry; and any of the sorts in
 * `holdings`, a set of PAP_HOLDING bits. */
#define PAP_HOLDING(holds) (1U << (holds))
PAP_MUST_USE pap_status pap_workspace_lacks(pap_workspace *workspace, const pap_entry *entry,
                                            pap_holding holds, pap_error *err);
PAP_MUST_USE pap_status pap_workspace_require(pap_workspace *workspace, unsigned holdings,
                                              pap_error *err);

/* Asks the state machine about a kind of entry by the workspace's key, and about a whole statement.
 */
PAP_MUST_USE pap_status pap_workspace_lets(const pap_workspace *workspace, pap_kind kind,
                                           pap_error *err);
PAP_MUST_USE pap_status pap_workspace_allows(const pap_workspace *workspace,
                                             pap_statement statement, pap_error *err);

/* What comes before a step that may be a repeat: turns a stranger away, and needs the plan's files.
 */
PAP_MUST_USE pap_status pap_workspace_admit(pap_workspace *workspace, pap_kind kind,
                                            pap_error *err);

/* Logs the draft, and takes it into the history. */
PAP_MUST_USE pap_status pap_workspace_log(pap_workspace *workspace, pap_draft *draft, pap_step *out,
                                          pap_error *err);

/* If the entry has the draft's file of this sort, restores the draft's files and gives the entry as
 * a repeated receipt. Otherwise leaves `out` alone. */
PAP_MUST_USE pap_status pap_workspace_recognise(pap_workspace *workspace, const pap_entry *entry,
                                                const pap_draft *draft, pap_holding holds,
                                                pap_step *out, pap_error *err);

/* Whether the key is the workspace's, or joined to it by rotations. */
bool pap_workspace_is_mine(const pap_workspace *workspace, const pap_public_key *key);

#endif
