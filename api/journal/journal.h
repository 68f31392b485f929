/* What a journal brings to every paper: the keys that it trusts, its policy and its flags. */
#ifndef PAP_JOURNAL_H
#define PAP_JOURNAL_H

#include "api/session.h"
#include "verifier/verifier.h"

typedef struct {
    pap_call *call;
    pap_session session;
    pap_trust trust;
    json_t *policy;
    pap_client *registry; /* of --registry: asked whether a bundle is still current */
} pap_journal;

/* `fetches` says that a study will be read from the registry. Close it whatever the status. */
PAP_MUST_USE pap_status pap_journal_open(pap_call *call, bool fetches, pap_journal *out,
                                         pap_error *err);
void pap_journal_close(pap_journal *journal);

/* One paper. Starts with its paths set; `claims_path` may be NULL. */
typedef struct {
    pap_names data;
    const char *claims_path;
    pap_claims *claims;
    pap_verdict *verdict;
} pap_paper;

/* Gives the paper its verdict, which borrows the record. Thread-safe without a registry. */
PAP_MUST_USE pap_status pap_journal_judge(const pap_journal *journal, pap_record *record,
                                          pap_paper *paper, pap_error *err);
void pap_paper_free(pap_paper *paper);

/* `verify --batch`. Its status is that of the worst paper. */
PAP_MUST_USE pap_status pap_journal_batch(const pap_journal *journal, pap_error *err);

#endif
