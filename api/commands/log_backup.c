#include <string.h>

#include "api/session.h"
#include "registry/store/store.h"
#include "report/terminal/print.h"

static pap_status back_up(const char *location, const char *path, pap_error *err)
{
    if (strstr(location, "://"))
        return pap_fail(err, PAP_EINPUT,
                        "only a registry's own file can be backed up. `pap log tiles` copies all "
                        "that is public from %s",
                        location);
    pap_registry *store;
    pap_status status = pap_store_open(location, &store, err);
    if (status != PAP_OK)
        return status;
    status = pap_store_backup(store, path, err);
    store->methods->close(store);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    const char *path = call->operands.items[0];
    pap_status status = pap_session_home(&session, err);
    if (status == PAP_OK)
        status = back_up(pap_session_location(&session), path, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{so}", "file", pap_json_string(path)));
    } else if (status == PAP_OK) {
        pap_print("%s is a copy of the registry. It holds the registrar's secret key.\n", path);
        pap_print_next("pap audit --registry %s, and keep it on another machine", path);
    }
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_log_backup = {
    .name = "log backup",
    .operands = "FILE",
    .summary = "Copy a registry's file, even while it is served",
    .about = "The copy is a registry itself, so only its owner may read it. It never overwrites.",
    .example = "pap log backup registry-2030-01-31.db",
    .audience = PAP_FOR_REGISTRIES,
    .run = run};
