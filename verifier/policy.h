/* A journal's demands, and the strength of the evidence that a plan came first. */
#ifndef PAP_POLICY_H
#define PAP_POLICY_H

#include "base/check.h"
#include "schema/result.h"

/* From the weakest to the strongest. */
typedef enum { PAP_SELF_DECLARED, PAP_CUSTODIAN, PAP_RANDOMIZED } pap_evidence;

/* Their names in JSON, ending with NULL; an editor's words for each; and what each means. */
extern const char *const pap_evidences[], *const pap_evidence_words[],
                                              *const pap_evidence_meanings[];

extern const pap_option pap_policy_options[];

/* A policy is a JSON object that fits pap_policy_options. */
PAP_MUST_USE pap_status pap_policy_read(const char *path, json_t **out, pap_error *err);

/* Whether a plan can meet the policy, before there is data. */
void pap_policy_check_plan(const json_t *policy, const pap_plan *plan, pap_check *check);

/* Whether a study meets it. `evidence` has a value for each hypothesis. */
void pap_policy_check_result(const json_t *policy, const pap_result *result,
                             const pap_evidence *evidence, pap_check *check);

#endif
