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

/* The parts that also serve for a study. `counted` is NULL, or marks the hypotheses that count. */
bool pap_policy_accepts(const json_t *policy, const char *key, const char *value);
bool pap_policy_requires(const json_t *policy, pap_evidence evidence);
void pap_policy_check_guarantee(const json_t *policy, const char *id, pap_guarantee guarantee,
                                pap_check *check);
void pap_policy_check_levels(const json_t *policy, const pap_plan *plan, const bool *counted,
                             pap_check *check);

#endif
