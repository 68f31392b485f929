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

pap_status pap_bundle_history(const char *path, pap_record *record, pap_history **out,
                              pap_error *err)
{
    const pap_status status = pap_bundle_read(path, &record->bundle, err);
    if (status != PAP_OK)
        return status;
    pap_check checks[PAP_RECORD_CHECKS] = {0};
    pap_arena arena = {0};
    const bool whole = pap_record_check(record, &(pap_trust){0}, checks) &&
                       !pap_record_lacks(&arena, record).count;
    pap_arena_free(&arena);
    for (size_t i = 0; i < PAP_RECORD_CHECKS; i++)
        pap_buffer_free(&checks[i].detail);
    if (!whole)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = path),
                           "%s is not a whole record of a study. Verify it to learn why", path);
    return pap_history_read(record, out, err);
}

pap_status pap_submitted_judge(const pap_verify_request *common, pap_record *record,
                               pap_submitted *paper, pap_error *err)
{
    pap_status status =
        paper->claims_path ? pap_claims_read(paper->claims_path, &paper->claims, err) : PAP_OK;
    if (status == PAP_OK && paper->manuscripts.count)
        status =
            pap_paper_read(&paper->manuscripts, common->services.pool, &paper->manuscript, err);
    if (status != PAP_OK)
        return status;
    pap_verify_request request = *common;
    request.record = record;
    request.data = paper->data;
    request.claims = paper->claims;
    request.paper = paper->manuscript;
    return pap_verify(&request, &paper->verdict, err);
}

void pap_submitted_free(pap_submitted *paper)
{
    pap_verdict_free(paper->verdict);
    pap_claims_free(paper->claims);
    pap_paper_free(paper->manuscript);
}
