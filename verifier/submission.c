#include "verifier/submission.h"

pap_status pap_policy_trust(const json_t *policy, const char *path, pap_trust *trust,
                            pap_error *err)
{
    const json_t *keys = json_object_get(policy, "trust");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        pap_verifier_key key;
        if (!pap_verifier_key_parse(json_string_value(json_array_get(keys, i)), &key))
            return pap_fail(err, PAP_EINPUT,
                            "%s: trust[%zu] is not a registry's verifier key. Its registrar gets "
                            "that from `pap init`",
                            path, i);
        pap_trust_add(trust, &key, PAP_TRUST_VOUCHED);
    }
    return PAP_OK;
}

pap_status pap_submitted_judge(const pap_verify_request *common, pap_record *record,
                               pap_submitted *paper, pap_error *err)
{
    const pap_status status =
        paper->claims_path ? pap_claims_read(paper->claims_path, &paper->claims, err) : PAP_OK;
    if (status != PAP_OK)
        return status;
    pap_verify_request request = *common;
    request.record = record;
    request.data = paper->data;
    request.claims = paper->claims;
    return pap_verify(&request, &paper->verdict, err);
}

void pap_submitted_free(pap_submitted *paper)
{
    pap_verdict_free(paper->verdict);
    pap_claims_free(paper->claims);
}
