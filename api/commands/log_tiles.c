#include <inttypes.h>

#include "api/session.h"
#include "registry/mirror.h"
#include "report/terminal/print.h"

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    const char *folder = call->operands.items[0];
    pap_mirrored size;
    pap_status status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = pap_mirror_write(session.client, folder, &size, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{sosIsI}", "folder", pap_json_string(folder), "entries",
                                        (json_int_t)size.after, "added",
                                        (json_int_t)(size.after - size.before)));
    } else if (status == PAP_OK) {
        pap_print("%s holds the log of %s: %" PRIu64 " entr%s, %" PRIu64 " new.\n", folder,
                  pap_client_key(session.client)->name, size.after, size.after == 1 ? "y" : "ies",
                  size.after - size.before);
        pap_print_next("pap audit --registry %s, and put the folder on any web host", folder);
    }
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_log_tiles = {
    .name = "log tiles",
    .operands = "DIR",
    .summary = "Copy the log to a folder of static files",
    .about = "Writes C2SP tiles, the public files, the key and the checkpoint. Run it again to add "
             "what is new. The folder holds nothing secret, and `pap audit` reads it.",
    .example =
        "pap log tiles /var/www/log\npap log tiles mirror --registry https://registry.example.org",
    .audience = PAP_FOR_REGISTRIES,
    .run = run};
