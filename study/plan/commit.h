/* Logging a plan, and its later versions. */
#ifndef PAP_COMMIT_H
#define PAP_COMMIT_H

#include "study/workspace.h"

/* Refuses a plan that may not be logged: one with a bad key is bad input, and one with a test that
 * breaks its size is PAP_REFUTED. */
PAP_MUST_USE pap_status pap_plan_check_fit(const pap_plan *plan, pap_error *err);

typedef struct {
    bool embargo;
    const char *until; /* or NULL */
} pap_privacy;

/* Starts a study from a plan that is fit. The entry lasts as long as the client. */
PAP_MUST_USE pap_status pap_commit(pap_client *client, const pap_secret_key *key, pap_plan *plan,
                                   pap_privacy privacy, const pap_entry **out, pap_error *err);

/* The same plan and reason as an earlier amendment's give that amendment. */
PAP_MUST_USE pap_status pap_amend(pap_workspace *workspace, pap_plan *plan, const char *reason,
                                  pap_step *out, pap_error *err);

#endif
