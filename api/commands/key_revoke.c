#include <inttypes.h>

#include "api/session.h"
#include "report/terminal/print.h"

static void tell(pap_call *call, const pap_entry *entry)
{
    const pap_key_text key = pap_public_key_text(&entry->statement.key);
    if (call->json) {
        pap_call_answer(call, json_pack("{sssIss}", "revoked", key.text, "index",
                                        (json_int_t)entry->index, "time", entry->time.text));
        return;
    }
    pap_print_folded("",
                     "The key %s is revoked in %s, by entry %" PRIu64 ". What it signed before "
                     "stays valid.",
                     key.text, entry->statement.origin, entry->index);
    pap_print_next("revoke it in any other registry that you use, then pap keygen -o FILE");
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    pap_draft draft = {
        .statement = {.kind = PAP_KIND_REVOKE, .reason = pap_call_text(call, "reason")}};
    const pap_entry *entry;
    pap_status status = pap_session_key(&session, err);
    if (status == PAP_OK)
        status = pap_session_client(&session, err);
    if (status == PAP_OK && !call->json && pap_is_interactive() &&
        !pap_confirm("A revoked key can never add to its studies again, nor name a successor as "
                     "`pap key rotate` does. Revoke it?"))
        status = pap_fail(err, PAP_EINPUT, "the key was left as it is");
    if (status == PAP_OK)
        status = pap_client_append(session.client, session.key, NULL, &draft, &entry, err);
    if (status == PAP_OK)
        tell(call, entry);
    pap_draft_free(&draft);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_key_revoke = {
    .name = "key revoke",
    .summary = "End your key, with no successor",
    .about =
        "The key can add nothing more to this registry, and the verdict on each of its studies "
        "says that it was revoked. To go on with those studies, use `pap key rotate` instead.",
    .example = "pap key revoke --reason \"The laptop was stolen\"",
    .audience = PAP_FOR_SETUP,
    .flags =
        (const pap_flag[]){{.name = "reason", .value = "TEXT", .help = "why, for the public log"},
                           {0}},
    .run = run};
