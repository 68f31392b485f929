#include "api/journal.h"

#include "api/outputs.h"

pap_status pap_journal_open(pap_call *call, bool fetches, pap_journal *out, pap_error *err)
{
    *out = (pap_journal){.call = call, .session.call = call};
    const pap_names keys = pap_call_texts(call, "trust");
    const char *policy = pap_call_text(call, "policy");
    const bool asks = !fetches && pap_call_has(call, "registry");
    pap_status status = policy ? pap_policy_read(policy, &out->policy, err) : PAP_OK;
    if (status == PAP_OK)
        status = pap_policy_trust(out->policy, policy, &out->trust, err);
    for (size_t i = 0; status == PAP_OK && i < keys.count; i++)
        status = pap_trust_vouch(&out->trust, keys.items[i], err);
    if (status == PAP_OK && (fetches || asks))
        status = pap_session_client(&out->session, err);
    out->common = (pap_verify_request){.trust = &out->trust,
                                       .policy = out->policy,
                                       .registry = asks ? out->session.client : NULL,
                                       .services = pap_call_services(call),
                                       .anonymous = pap_call_has(call, "anonymous")};
    if (status == PAP_OK)
        status = pap_call_count(call, "placebo", 20, 100000, &out->common.placebo, err);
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
