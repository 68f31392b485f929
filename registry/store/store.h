/* A registry in one SQLite file. Any number of processes and threads may each open it. */
#ifndef PAP_STORE_H
#define PAP_STORE_H

#include "registry/registry.h"
#include "registry/study/filters.h"

/* Makes the file, whole or not at all, unless it exists. With NULL, the origin is random. */
PAP_MUST_USE pap_status pap_store_create(const char *path, const char *origin, pap_error *err);
PAP_MUST_USE pap_status pap_store_open(const char *path, pap_registry **out, pap_error *err);

/* For a server's writer: spends some memory and disk on writing less often. Fails if the
 * store cannot be written. */
PAP_MUST_USE pap_status pap_store_expect_many(pap_registry *store, pap_error *err);

/* What the registry's own pages ask beyond a search. */
typedef struct {
    pap_filter filter;
    size_t skipped; /* of the newest that pass it */
    pap_time now;
    size_t counts[PAP_FILTERS]; /* is filled: of all the studies that have the words */
} pap_browsing;

/* Gives a list as pap_client_search does. */
PAP_MUST_USE pap_status pap_store_browse(pap_registry *store, const pap_search *search,
                                         pap_browsing *browsing, json_t **out, pap_error *err);

/* Writes a new file with all that the store holds at one moment, its secret key included. */
PAP_MUST_USE pap_status pap_store_backup(pap_registry *store, const char *path, pap_error *err);

/* Gives the store the entries that a copy of it has gained. If both have gained some, or the copy
 * is of another registry, that is bad input and nothing changes. */
PAP_MUST_USE pap_status pap_store_catch_up(pap_registry *store, pap_registry *copy, pap_error *err);

/* A submission on its way in. Starts as {0}. */
typedef struct {
    pap_entry entry;
    const pap_files *files;
    struct pap_card *cards; /* for each of the statement's files */
    pap_arena arena;
    bool only_if_repeated; /* set it to have a new entry refused as PAP_UNPROVEN */

    /* What pap_store_admit leaves. */
    pap_status status;
    pap_error error;
    bool repeated; /* it was in the log already */
    pap_receipt receipt;
} pap_admission;

/* The checks that need no log, and most of the time: form, signature and files. Thread-safe.
 * Borrows the submission's files. */
PAP_MUST_USE pap_status pap_admission_prepare(const pap_verifier_key *registrar,
                                              const pap_submission *submission, pap_admission *out,
                                              pap_error *err);
void pap_admission_free(pap_admission *admission);

/* Logs those that the state machine allows, in order, with one write to the disk. */
void pap_store_admit(pap_registry *store, pap_admission *const *admissions, size_t count);

#endif
