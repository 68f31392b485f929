#include "api/backups.h"

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_call_backup(call, true, err);
}

const pap_command pap_command_restore = {
    .name = "restore",
    .operands = "FILE",
    .summary = "Add a backup's key and private files to yours",
    .about = "Opens a file from `pap backup`, or from pap in the browser. Nothing in PAP_HOME is "
             "lost: if it has another key or registry, nothing is restored.",
    .example = "pap restore pap-backup.zip",
    .audience = PAP_FOR_SETUP,
    .run = run};
