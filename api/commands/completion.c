#include <string.h>

#include "api/command.h"

static void add_flags(const pap_flag *flags, pap_buffer *script)
{
    for (; flags && flags->name; flags++)
        pap_buffer_printf(script, " --%s", flags->name);
}

/* Completes commands, their second words and their flags, and otherwise files. */
static void add_bash(pap_arena *arena, pap_buffer *script)
{
    pap_names firsts = {0};
    pap_buffer_puts(script, "_pap() {\n"
                            "    local word=${COMP_WORDS[COMP_CWORD]} words= flags=\n"
                            "    case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n");
    for (const pap_command *const *command = pap_commands; *command; command++) {
        const char *name = (*command)->name;
        pap_names_add(arena, &firsts,
                      pap_arena_printf(arena, "%.*s", (int)strcspn(name, " "), name));
        pap_buffer_printf(script, "    '%s '*) flags='", name);
        add_flags((*command)->flags, script);
        pap_buffer_puts(script, "' ;;\n");
    }
    pap_buffer all = {0};
    for (size_t i = 0; i < firsts.count; i++) {
        const size_t length = strlen(firsts.items[i]);
        pap_buffer seconds = {0};
        for (const pap_command *const *command = pap_commands; *command; command++)
            if (strncmp((*command)->name, firsts.items[i], length) == 0 &&
                (*command)->name[length] == ' ')
                pap_buffer_item(&seconds, " ", "%s", (*command)->name + length + 1);
        if (seconds.size)
            pap_buffer_printf(script, "    '%s ') words='%s' ;;\n", firsts.items[i], seconds.data);
        pap_buffer_item(&all, " ", "%s", firsts.items[i]);
        pap_buffer_free(&seconds);
    }
    pap_buffer_printf(script,
                      "    ' ') words='%s' ;;\n    esac\n    [[ $word != -* ]] || words=\"$flags",
                      pap_buffer_text(&all));
    add_flags(pap_common_flags, script);
    pap_buffer_puts(script, "\"\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
                            "complete -o default -F _pap pap\n");
    pap_buffer_free(&all);
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *shell = call->operands.count ? call->operands.items[0] : "bash";
    const bool zsh = strcmp(shell, "zsh") == 0;
    if (!zsh && strcmp(shell, "bash") != 0)
        return pap_fail(err, PAP_EINPUT, "there is no completion for \"%s\". Choose bash or zsh",
                        shell);
    pap_buffer script = {0};
    if (zsh)
        pap_buffer_puts(&script, "autoload -U +X bashcompinit && bashcompinit\n");
    add_bash(&call->arena, &script);
    pap_call_answer_text(call, "script", &script);
    return PAP_OK;
}

const pap_command pap_command_completion = {.name = "completion",
                                            .operands = "[SHELL]",
                                            .summary = "Print completion for bash or zsh",
                                            .example = "source <(pap completion bash)",
                                            .audience = PAP_FOR_SETUP,
                                            .run = run};
