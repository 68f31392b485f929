/* A version of the plan as a statement and its files, and back. The logged plan has every default
 * written in, and `pinned`: the SHA-256 of each of its files as stored, by name. */
#ifndef PAP_PLAN_FILES_H
#define PAP_PLAN_FILES_H

#include "registry/study/files.h"
#include "schema/plan.h"

/* Refuses a key under `people` that is malformed, or that a list repeats. */
PAP_MUST_USE pap_status pap_plan_check_people(const pap_plan *plan, pap_error *err);

/* Gives the draft the plan's people, datasets, folds and files. Under `embargo` all files are
 * private; a fold file always is. Any `pinned` of the plan is replaced. */
PAP_MUST_USE pap_status pap_plan_draft(pap_plan *plan, const pap_secret_key *key, bool embargo,
                                       pap_draft *draft, pap_error *err);

/* The statement's plan, which must be resolved already and agree with the statement. `out` is left
 * alone if `files` lacks the plan. */
PAP_MUST_USE pap_status pap_plan_unpack(const pap_statement *statement, const pap_files *files,
                                        const char *source, pap_plan **out, pap_error *err);

/* Gives the plan's files the bytes that they lack and `files` has. */
void pap_plan_fill(pap_plan *plan, const pap_statement *statement, const pap_files *files);

#endif
