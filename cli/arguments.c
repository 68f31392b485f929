#include "cli/arguments.h"

#include <string.h>

#include "api/command.h"

typedef struct {
    char **words; /* ends with NULL */
    const pap_command *command;
    json_t *arguments, *options;
    pap_arena arena;
} command_line;

static const pap_flag *flag_named(const pap_command *command, const char *word)
{
    const pap_flag *flag;
    return pap_flag_find(command, word, &flag, &(pap_error){0}) == PAP_OK ? flag : NULL;
}

/* The first word, from this one, that is no flag, nor the value of one that every command has. */
static char **next_word(char **words)
{
    for (; *words && **words == '-'; words++) {
        const pap_flag *flag = flag_named(NULL, *words);
        words += flag && flag->value && words[1];
    }
    return words;
}

static pap_status find_command(command_line *line, pap_error *err)
{
    char **first = next_word(line->words);
    if (!*first)
        return PAP_OK;
    const char *second = *next_word(first + 1);
    const char *both = pap_arena_printf(&line->arena, "%s %s", *first, second ? second : "");
    return pap_command_find(both, &line->command, &(pap_error){0}) == PAP_OK
               ? PAP_OK
               : pap_command_find(*first, &line->command, err);
}

/* `attached` is a value in the flag's own word, or NULL. A flag is spelt in full, since a later
 * one could make an abbreviation ambiguous. */
static pap_status take_flag(command_line *line, const char *word, const char *attached,
                            pap_error *err)
{
    const pap_flag *flag;
    if (pap_flag_find(line->command, word, &flag, err) != PAP_OK)
        return PAP_EINPUT;
    if (!flag->value) {
        json_object_set_new(line->options, flag->name,
                            attached ? json_string_nocheck(attached) : json_true());
        return PAP_OK;
    }
    const char *value = attached ? attached : *line->words ? *line->words++ : "";
    const bool forgotten = strncmp(value, "--", 2) == 0 && flag_named(line->command, value);
    if (!json_object_get(line->options, flag->name))
        json_object_set_new(line->options, flag->name, json_array());
    json_array_append_new(json_object_get(line->options, flag->name),
                          json_string_nocheck(forgotten ? "" : value));
    return PAP_OK;
}

/* As in -yo FILE and -oFILE. */
static pap_status take_letters(command_line *line, const char *letters, pap_error *err)
{
    for (; *letters; letters++) {
        const char word[] = {'-', *letters, '\0'};
        const pap_flag *flag = flag_named(line->command, word);
        if (!flag)
            return take_flag(line, pap_arena_printf(&line->arena, "-%s", letters), NULL, err);
        const pap_status status =
            take_flag(line, word, flag->value && letters[1] ? letters + 1 : NULL, err);
        if (status != PAP_OK || flag->value)
            return status;
    }
    return PAP_OK;
}

static pap_status take_words(command_line *line, pap_error *err)
{
    size_t naming = !line->command ? 0 : strchr(line->command->name, ' ') ? 2 : 1;
    bool flags_ended = false;
    pap_status status = PAP_OK;
    while (*line->words && status == PAP_OK) {
        const char *word = *line->words++;
        const size_t length = strcspn(word, "=");
        if (flags_ended || word[0] != '-' || !word[1]) {
            if (naming)
                naming--;
            else
                json_array_append_new(line->arguments, json_string_nocheck(word));
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (word[1] == '-') {
            status = take_flag(line, pap_arena_printf(&line->arena, "%.*s", (int)length, word),
                               word[length] ? word + length + 1 : NULL, err);
        } else {
            status = take_letters(line, word + 1, err);
        }
    }
    return status;
}

pap_status pap_arguments_read(int argc, char **argv, json_t *request, pap_error *err)
{
    const bool helps = argc > 1 && strcmp(argv[1], "help") == 0;
    command_line line = {argv + (argc > 0) + helps, .arguments = json_array(),
                         .options = json_object()};
    json_object_set_new(request, "arguments", line.arguments);
    json_object_set_new(request, "options", line.options);
    if (helps || argc < 2)
        json_object_set_new(line.options, "help", json_true());
    pap_status status = find_command(&line, err);
    if (line.command)
        json_object_set_new(request, "command", json_string(line.command->name));
    if (status == PAP_OK)
        status = take_words(&line, err);
    pap_arena_free(&line.arena);
    return status;
}
