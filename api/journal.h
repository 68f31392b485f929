/* What a journal brings to every paper: the keys that it trusts, its policy and its flags. */
#ifndef PAP_JOURNAL_H
#define PAP_JOURNAL_H

#include "api/session.h"
#include "verifier/submission.h"

typedef struct {
    pap_call *call;
    pap_session session;
    pap_trust trust;
    json_t *policy;
    pap_verify_request common; /* borrows the above */
} pap_journal;

/* `fetches` says that a study will be read from the registry. Close it whatever the status. */
PAP_MUST_USE pap_status pap_journal_open(pap_call *call, bool fetches, pap_journal *out,
                                         pap_error *err);
void pap_journal_close(pap_journal *journal);

#endif
