/* In place of commands/serve.c, for the targets that have no server. */
#include "api/command.h"

static pap_status run(pap_call *call, pap_error *err)
{
    (void)call;
    return pap_fail(err, PAP_EINPUT,
                    "a registry is served by pap on Linux. This build can use one that is served, "
                    "with --registry URL");
}

const pap_command pap_command_serve = {
    .name = "serve",
    .summary = "Open a registry to others (not in this build)",
    .about = "A registry is served by pap on Linux.",
    .example = "pap serve",
    .audience = PAP_FOR_REGISTRIES,
    .flags = (const pap_flag[]){{.name = "listen", .value = "HOST:PORT", .help = "where to listen"},
                                {0}},
    .run = run};
