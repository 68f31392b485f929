#include <string.h>

#include "api/help.h"
#include "base/version.h"

/* A request, then text in which nothing is taken for one. */
static void add_line(pap_buffer *page, const char *request, const char *text)
{
    pap_buffer_printf(page, "%s\\&", request);
    for (const char *c = text; *c; c++) {
        const char *escape = *c == '\\'   ? "\\e"
                             : *c == '-'  ? "\\-"
                             : *c == '`'  ? "\\(ga"
                             : *c == '\'' ? "\\(aq"
                             : *c == '"'  ? "\\(dq"
                             : *c == '\n' ? "\n\\&"
                                          : NULL;
        pap_buffer_add(page, escape ? escape : c, escape ? strlen(escape) : 1);
    }
    pap_buffer_puts(page, "\n");
}

static void add_item(pap_buffer *page, const char *term, const char *text)
{
    add_line(page, ".TP\n.B ", term);
    add_line(page, "", text);
}

static void add_flags(pap_arena *arena, const pap_flag *flags, pap_buffer *page)
{
    for (; flags && flags->name; flags++)
        add_item(page, pap_flag_usage(arena, flags), flags->help);
}

static void add_command(pap_arena *arena, const pap_command *command, pap_buffer *page)
{
    add_line(page, ".SS ", pap_command_usage(arena, command));
    add_line(page, "", pap_arena_printf(arena, "%s.", command->summary));
    if (command->about)
        add_line(page, "", command->about);
    add_flags(arena, command->flags, page);
    add_line(page, ".PP\n.EX\n", command->example);
    pap_buffer_puts(page, ".EE\n");
}

static const char opening[] =
    ".TH PAP 1 \"\" \"pap " PAP_VERSION "\" \"User Commands\"\n"
    ".SH NAME\npap \\- register a pre-analysis plan, and verify a paper by it\n"
    ".SH SYNOPSIS\n.B pap\n.I command\n.RI [ flags ]\n"
    ".SH DESCRIPTION\nA researcher signs and logs a plan that a machine can run, before seeing "
    "data. A journal replays it on the data, and learns whether the reported numbers are the "
    "planned ones. A study is named by its id, or by a prefix of 8 or more characters.\n"
    ".SH FLAGS OF EVERY COMMAND\n";

static const char *const variables[][2] = {
    {"PAP_HOME", "Your key, private files and embedded registry (default: $XDG_DATA_HOME/pap)."},
    {"PAP_REGISTRY", "A registry's file or URL, as --registry."},
    {"PAP_KEY", "A secret key's file, as --key."},
    {"PAP_PASSWORD_FILE", "A file that holds the key's password."},
    {"NO_COLOR", "Turns colour off."}};

static const char *const statuses[][2] = {{"0", "Done, or verified."},
                                          {"1", "Refuted."},
                                          {"2", "Bad input or usage. Nothing was logged."},
                                          {"3", "Unproven."},
                                          {"4", "The disk, memory or network failed."}};

static pap_status run(pap_call *call, pap_error *err)
{
    (void)err;
    pap_buffer page = {0};
    pap_buffer_puts(&page, opening);
    add_flags(&call->arena, pap_common_flags, &page);
    for (size_t audience = 0; pap_audiences[audience]; audience++) {
        add_line(&page, ".SH ", pap_audiences[audience]);
        for (const pap_command *const *command = pap_commands; *command; command++)
            if ((*command)->audience == audience)
                add_command(&call->arena, *command, &page);
    }
    pap_buffer_puts(&page, ".SH ENVIRONMENT\n");
    for (size_t i = 0; i < PAP_COUNT(variables); i++)
        add_item(&page, variables[i][0], variables[i][1]);
    pap_buffer_puts(&page, ".SH EXIT STATUS\n");
    for (size_t i = 0; i < PAP_COUNT(statuses); i++)
        add_item(&page, statuses[i][0], statuses[i][1]);
    pap_buffer_puts(&page, ".SH SEE ALSO\nThe guides and the plan's reference, installed in "
                           "share/doc/pap;\n.BR minisign (1).\n");
    pap_call_answer_text(call, "manual", &page);
    return PAP_OK;
}

const pap_command pap_command_manual = {.name = "manual",
                                        .summary = "Print the man page",
                                        .example = "pap manual | man -l -",
                                        .audience = PAP_FOR_SETUP,
                                        .run = run};
