/* A journal's submissions, from their files to verdicts. `common` is what the journal brings to
 * every one: a request with no record, data, claims or paper. */
#ifndef PAP_SUBMISSION_H
#define PAP_SUBMISSION_H

#include "verifier/verifier.h"

/* Vouches for the registries that a policy lists. It may be NULL; `path` is its file. */
PAP_MUST_USE pap_status pap_policy_trust(const json_t *policy, const char *path, pap_trust *trust,
                                         pap_error *err);

/* The history in a bundle that holds together, whoever's registry it is from. The caller frees
 * `record`, which starts as {0}, after the history. */
PAP_MUST_USE pap_status pap_bundle_history(const char *path, pap_record *record, pap_history **out,
                                           pap_error *err);

/* One paper. Starts with its paths set; `claims_path` may be NULL. */
typedef struct {
    pap_names data, manuscripts;
    const char *claims_path;
    pap_claims *claims;
    pap_paper *manuscript;
    pap_verdict *verdict;
} pap_submitted;

/* Gives the paper its verdict, which borrows the record. Thread-safe without a registry. */
PAP_MUST_USE pap_status pap_submitted_judge(const pap_verify_request *common, pap_record *record,
                                            pap_submitted *paper, pap_error *err);
void pap_submitted_free(pap_submitted *paper);

typedef struct {
    json_t *verdicts; /* a list, which the caller releases */
    pap_status worst;
} pap_batch_verdicts;

/* Judges each row of the table at `path` or, with a `shard` "I/N", every Nth from row I. */
PAP_MUST_USE pap_status pap_batch_judge(const pap_verify_request *common, const char *path,
                                        const char *shard, pap_batch_verdicts *out, pap_error *err);

#endif
