#include "api/session.h"
#include "report/terminal/print.h"

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    pap_buffer note = {0};
    pap_checkpoint tree;
    pap_status status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = pap_client_checkpoint(session.client, &note, &tree, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call,
                        json_pack("{sssssIss}", "checkpoint", note.data, "origin",
                                  pap_client_key(session.client)->name, "entries",
                                  (json_int_t)tree.size, "root", pap_digest_hex(&tree.root).text));
    else if (status == PAP_OK)
        pap_print("%s", note.data);
    pap_buffer_free(&note);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_log_checkpoint = {
    .name = "log checkpoint",
    .summary = "Print the log's signed checkpoint",
    .about = "Keep it, or give it to someone else: a later audit shows that the log still starts "
             "with the same entries.",
    .example = "pap log checkpoint > seen.txt\npap audit --since seen.txt",
    .audience = PAP_FOR_REGISTRIES,
    .run = run};
