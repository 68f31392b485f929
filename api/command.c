#include "api/command.h"

#include <string.h>

#define ROW(name) extern const pap_command pap_command_##name;
#include "commands.inc"
#undef ROW

#define ROW(name) &pap_command_##name,
const pap_command *const pap_commands[] = {
#include "commands.inc" // NOLINT(readability-duplicate-include)
    NULL};

const pap_flag pap_common_flags[] = {
    {.name = "json", .help = "print one JSON object, for programs"},
    {.name = "reply", .help = "print it inside the API's reply, with any error's fields"},
    {.name = "threads", .value = "N", .help = "use N threads (default: all cores)"},
    {.name = "registry", .value = "FILE|URL", .help = "use this registry (or set PAP_REGISTRY)"},
    {.name = "key", .value = "FILE", .help = "sign with this secret key (or set PAP_KEY)"},
    {.name = "help", .letter = 'h', .help = "explain the command"},
    {0}};

pap_status pap_command_find(const char *name, const pap_command **out, pap_error *err)
{
    for (const pap_command *const *command = pap_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            *out = *command;
            return PAP_OK;
        }
    }
    pap_arena arena = {0};
    pap_names all = {0}, family = {0};
    const char *stem = pap_arena_printf(&arena, "%s ", name);
    for (const pap_command *const *command = pap_commands; *command; command++)
        pap_names_add(&arena, strncmp((*command)->name, stem, strlen(stem)) ? &all : &family,
                      (*command)->name);
    if (family.count)
        pap_error_set(err, "say which: %s", pap_names_join(&arena, &family));
    else
        pap_error_set(err, "\"%s\" is not a command. %s", name,
                      pap_names_advice(&arena, &all, name));
    pap_error_locate(err, PAP_AT(.code = "usage"));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_flag_find(const pap_command *command, const char *word, const pap_flag **out,
                         pap_error *err)
{
    const pap_flag *const lists[] = {command ? command->flags : NULL, pap_common_flags};
    pap_arena arena = {0};
    pap_names names = {0};
    *out = NULL;
    for (size_t i = 0; i < PAP_COUNT(lists); i++) {
        for (const pap_flag *flag = lists[i]; flag && flag->name; flag++) {
            const char *spelt = pap_arena_printf(&arena, "--%s", flag->name);
            pap_names_add(&arena, &names, spelt);
            if (strcmp(word, spelt) == 0 ||
                (flag->letter && strcmp(word, (const char[]){'-', flag->letter, '\0'}) == 0))
                *out = flag;
        }
    }
    const pap_status status = *out ? PAP_OK
                                   : pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "usage"),
                                                 "%s is not a flag of this command. %s", word,
                                                 pap_names_advice(&arena, &names, word));
    pap_arena_free(&arena);
    return status;
}
