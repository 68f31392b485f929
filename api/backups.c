#include "api/backups.h"

#include "api/session.h"
#include "report/terminal/print.h"
#include "study/backup.h"

static void tell(pap_call *call, const char *path, const pap_backup_contents *contents,
                 bool restored)
{
    if (call->json) {
        pap_call_answer(call, json_pack("{so sb sb sI}", "file", pap_json_string(path), "key",
                                        contents->key, "registry", contents->registry,
                                        "private_files", (json_int_t)contents->private_files));
        return;
    }
    pap_print_folded("", "%s %s: %s%s%zu private file%s.", restored ? "Restored" : "Wrote", path,
                     contents->key ? "your secret key, " : "",
                     contents->registry ? "your own registry, " : "", contents->private_files,
                     contents->private_files == 1 ? "" : "s");
    pap_print_next(restored ? "pap list" : "keep it on another machine, and give it to nobody");
}

pap_status pap_call_backup(pap_call *call, bool restores, pap_error *err)
{
    pap_session session = {.call = call};
    const char *path = call->operands.items[0];
    pap_backup_contents contents = {0};
    pap_status status = pap_session_home(&session, err);
    if (status == PAP_OK)
        status = restores ? pap_backup_restore(session.home, path, &contents, err)
                          : pap_backup_write(session.home, path, &contents, err);
    if (status == PAP_OK)
        tell(call, path, &contents, restores);
    pap_session_close(&session);
    return status;
}
