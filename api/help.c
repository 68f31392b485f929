#include "api/help.h"

#include "report/terminal/print.h"

const char *const pap_audiences[] = {[PAP_FOR_PLANNING] = "Writing a plan",
                                     [PAP_FOR_STUDIES] = "Running a study",
                                     [PAP_FOR_CUSTODY] = "Custodians and analysts",
                                     [PAP_FOR_EDITORS] = "Editors and readers",
                                     [PAP_FOR_SELECTION] = "Adapting, and correcting for selection",
                                     [PAP_FOR_REGISTRIES] = "Keeping a registry",
                                     [PAP_FOR_SETUP] = "Keys and set-up",
                                     NULL};

const char *pap_command_usage(pap_arena *arena, const pap_command *command)
{
    const char *usage = pap_arena_printf(arena, "pap %s", command->name);
    if (command->operands && *command->operands)
        usage = pap_arena_printf(arena, "%s %s", usage, command->operands);
    for (const pap_flag *flag = command->flags; flag && flag->name; flag++) {
        if (flag->required && flag->letter)
            usage = pap_arena_printf(arena, "%s -%c %s", usage, flag->letter, flag->value);
        else if (flag->required)
            usage = pap_arena_printf(arena, "%s --%s %s", usage, flag->name, flag->value);
    }
    return pap_arena_printf(arena, "%s [flags]", usage);
}

const char *pap_flag_usage(pap_arena *arena, const pap_flag *flag)
{
    return pap_arena_printf(arena, "%s--%s%s%s",
                            flag->letter ? pap_arena_printf(arena, "-%c, ", flag->letter) : "",
                            flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
}

static void print_heading(const char *heading)
{
    pap_print("\n");
    pap_print_toned(PAP_TONE_BOLD, heading);
    pap_print("\n");
}

static void print_item(pap_arena *arena, const char *name, const char *text)
{
    pap_print_folded(pap_arena_printf(arena, "  %-22s ", name), "%s", text);
}

void pap_help_overview(void)
{
    pap_arena arena = {0};
    pap_print("pap registers a pre-analysis plan that a machine can run, and verifies a paper by "
              "it.\n\nUsage: pap COMMAND [flags]\n");
    for (size_t audience = 0; pap_audiences[audience]; audience++) {
        print_heading(pap_audiences[audience]);
        for (const pap_command *const *command = pap_commands; *command; command++)
            if ((*command)->audience == audience)
                print_item(&arena, (*command)->name, (*command)->summary);
    }
    pap_print("\nExit status: 0 done or verified, 1 refuted, 2 bad input, 3 unproven, 4 disk or "
              "network.\n");
    pap_print_next("start with `pap new plan.json`, or read `pap COMMAND --help`");
    pap_arena_free(&arena);
}

static void print_flags(pap_arena *arena, const char *heading, const pap_flag *flags)
{
    if (flags)
        print_heading(heading);
    for (const pap_flag *flag = flags; flag && flag->name; flag++)
        print_item(
            arena, pap_flag_usage(arena, flag),
            pap_arena_printf(arena, "%s%s", flag->help, flag->repeats ? " (may repeat)" : ""));
}

void pap_help_command(const pap_command *command)
{
    pap_arena arena = {0};
    pap_print("%s.\n\nUsage: %s\n", command->summary, pap_command_usage(&arena, command));
    if (command->about) {
        pap_print("\n");
        pap_print_folded("", "%s", command->about);
    }
    print_flags(&arena, "Flags", command->flags);
    if (command->input)
        print_heading("Keys of the JSON input");
    for (const pap_option *key = command->input; key && key->name; key++)
        print_item(&arena, key->name,
                   key->fallback
                       ? pap_arena_printf(&arena, "%s (default: %s)", key->help, key->fallback)
                       : key->help);
    print_flags(&arena, "Flags of every command", pap_common_flags);
    print_heading("Example");
    pap_print_lines("  ", command->example);
    pap_arena_free(&arena);
}
