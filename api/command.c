#include "api/command.h"

#define ROW(name) extern const pap_command pap_command_##name;
#include "commands.inc"
#undef ROW

#define ROW(name) &pap_command_##name,
const pap_command *const pap_commands[] = {
#include "commands.inc" // NOLINT(readability-duplicate-include)
    NULL};

const pap_flag pap_common_flags[] = {
    {.name = "json", .help = "print one JSON object, for programs"},
    {.name = "threads", .value = "N", .help = "use N threads (default: all cores)"},
    {.name = "registry", .value = "FILE|URL", .help = "use this registry (or set PAP_REGISTRY)"},
    {.name = "key", .value = "FILE", .help = "sign with this secret key (or set PAP_KEY)"},
    {.name = "help", .letter = 'h', .help = "explain the command"},
    {0}};
