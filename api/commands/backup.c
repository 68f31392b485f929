#include "api/backups.h"

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_call_backup(call, false, err);
}

const pap_command pap_command_backup = {
    .name = "backup",
    .operands = "FILE",
    .summary = "Save your key and private files as one zip",
    .about = "It holds PAP_HOME: your secret key, your studies' private files, and your own "
             "registry if you have one. `pap restore` opens it, as does pap in the browser. It "
             "never overwrites a file.",
    .example = "pap backup pap-backup.zip",
    .audience = PAP_FOR_SETUP,
    .run = run};
