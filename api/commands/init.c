#include <inttypes.h>
#include <string.h>

#include "api/session.h"
#include "report/terminal/print.h"

static void tell(pap_call *call, const pap_client *client, uint64_t entries)
{
    const pap_verifier_key *key = pap_client_key(client);
    const pap_verifier_text text = pap_verifier_key_text(key);
    if (call->json) {
        pap_call_answer(call,
                        json_pack("{sssssosI}", "origin", key->name, "verifier_key", text.text,
                                  "location", pap_json_string(pap_client_location(client)),
                                  "entries", (json_int_t)entries));
        return;
    }
    pap_print("Registry  %s\nAt        %s\nEntries   %" PRIu64 "\nKey       %s\n\n", key->name,
              pap_client_location(client), entries, text.text);
    pap_print_folded("", "The key is public. An editor gives it to `pap verify --trust`.");
    pap_print_next("pap commit plan.json, or pap serve to open the registry to others");
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call,
                           .creates = true,
                           .creates_named = true,
                           .origin = pap_call_text(call, "origin")};
    pap_buffer note = {0};
    pap_checkpoint tree;
    pap_status status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = pap_client_checkpoint(session.client, &note, &tree, err);
    if (status == PAP_OK) {
        const char *name = pap_client_key(session.client)->name;
        if (session.origin && strcmp(session.origin, name) != 0)
            pap_warn("pap init: the registry exists, and keeps its name, %s. For a new one, add "
                     "--registry FILE\n",
                     name);
        tell(call, session.client, tree.size);
    }
    pap_buffer_free(&note);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_init = {
    .name = "init",
    .summary = "Create a registry, or print the key of one",
    .about = "A registry's name and key are signed into every entry, and never change.",
    .example = "pap init --origin registry.example.org\n"
               "pap init --registry https://registry.example.org",
    .audience = PAP_FOR_REGISTRIES,
    .flags = (const pap_flag[]){{.name = "origin",
                                 .value = "NAME",
                                 .help = "the new registry's name (default: a random one)"},
                                {0}},
    .run = run};
