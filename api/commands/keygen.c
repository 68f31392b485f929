#include "api/password.h"
#include "api/session.h"
#include "report/terminal/print.h"

static void tell(pap_call *call, const char *path, const pap_public_key *key)
{
    const pap_key_text text = pap_public_key_text(key);
    if (call->json) {
        pap_call_answer(
            call, json_pack("{ssso}", "public_key", text.text, "file", pap_json_string(path)));
        return;
    }
    pap_print("Public key  %s\nSecret key  %s\n\n", text.text, path);
    pap_print_folded("", "Give the public key to colleagues who name you in a plan. Keep a copy of "
                         "the secret key somewhere safe: only it can add to your studies.");
    pap_print_next("pap new plan.json");
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    const char *path = pap_call_text(call, "output");
    pap_status status = path ? PAP_OK : pap_session_home(&session, err);
    if (status == PAP_OK && !path) {
        path = pap_session_key_path(&session);
        if (path == session.home->key)
            status = pap_home_make(session.home, NULL, err);
    }
    if (status == PAP_OK)
        status = pap_key_make(path, !pap_call_has(call, "no-password"), &session.key, err);
    if (status == PAP_OK)
        tell(call, path, &session.key->public_key);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_keygen = {
    .name = "keygen",
    .summary = "Make the key with which you sign",
    .about = "Writes a minisign key pair, FILE and FILE.pub, and never overwrites one. A password "
             "is typed at the terminal, or read from the file that PAP_PASSWORD_FILE names.",
    .example = "pap keygen\npap keygen -o lab.key --no-password",
    .audience = PAP_FOR_SETUP,
    .flags = (const pap_flag[]){{.name = "output",
                                 .letter = 'o',
                                 .value = "FILE",
                                 .help = "where to write it (default: key in PAP_HOME)"},
                                {.name = "no-password", .help = "leave the secret key unencrypted"},
                                {0}},
    .run = run};
