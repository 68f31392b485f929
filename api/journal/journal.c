#include "api/journal/journal.h"

#include "api/outputs.h"

static pap_status trust_policy(pap_journal *journal, const char *path, pap_error *err)
{
    const json_t *keys = json_object_get(journal->policy, "trust");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        pap_verifier_key key;
        if (!pap_verifier_key_parse(json_string_value(json_array_get(keys, i)), &key))
            return pap_fail(err, PAP_EINPUT,
                            "%s: trust[%zu] is not a registry's verifier key. Its registrar gets "
                            "that from `pap init`",
                            path, i);
        pap_trust_add(&journal->trust, &key, PAP_TRUST_VOUCHED);
    }
    return PAP_OK;
}

pap_status pap_journal_open(pap_call *call, bool fetches, pap_journal *out, pap_error *err)
{
    *out = (pap_journal){.call = call, .session.call = call};
    const pap_names keys = pap_call_texts(call, "trust");
    const char *policy = pap_call_text(call, "policy");
    const bool asks = !fetches && pap_call_has(call, "registry");
    pap_status status = policy ? pap_policy_read(policy, &out->policy, err) : PAP_OK;
    if (status == PAP_OK)
        status = trust_policy(out, policy, err);
    for (size_t i = 0; status == PAP_OK && i < keys.count; i++)
        status = pap_trust_vouch(&out->trust, keys.items[i], err);
    if (status == PAP_OK && (fetches || asks))
        status = pap_session_client(&out->session, err);
    out->registry = asks ? out->session.client : NULL;
    /* A policy that lists registries accepts those alone. */
    if (status == PAP_OK && !json_object_get(out->policy, "trust"))
        status = pap_session_trust_own(&out->session, &out->trust, err);
    return status;
}

void pap_journal_close(pap_journal *journal)
{
    pap_session_close(&journal->session);
    pap_trust_free(&journal->trust);
    json_decref(journal->policy);
}

pap_status pap_journal_judge(const pap_journal *journal, pap_record *record, pap_paper *paper,
                             pap_error *err)
{
    const pap_status status =
        paper->claims_path ? pap_claims_read(paper->claims_path, &paper->claims, err) : PAP_OK;
    if (status != PAP_OK)
        return status;
    pap_verify_request request = {.record = record,
                                  .trust = &journal->trust,
                                  .data = paper->data,
                                  .claims = paper->claims,
                                  .policy = journal->policy,
                                  .registry = journal->registry,
                                  .services = pap_call_services(journal->call),
                                  .anonymous = pap_call_has(journal->call, "anonymous")};
    if (pap_call_has(journal->call, "batch"))
        request.services.progress = NULL; /* the bar counts papers */
    return pap_verify(&request, &paper->verdict, err);
}

void pap_paper_free(pap_paper *paper)
{
    pap_verdict_free(paper->verdict);
    pap_claims_free(paper->claims);
}
