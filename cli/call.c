/* From the command line to a call of one command. */
#include "api/command.h"

#include <getopt.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FLAGS = 48, MAX_THREADS = 1024, FIRST_FLAG = 256 };

/* The position of the next argument, from `at`, that is no flag or value of a common one. */
static int next_word(int argc, char **argv, int at)
{
    for (; at < argc && argv[at][0] == '-'; at++)
        for (const pap_flag *flag = pap_common_flags; flag->name; flag++)
            if (flag->value && argv[at][1] == '-' && strcmp(argv[at] + 2, flag->name) == 0) {
                at++;
                break;
            }
    return at;
}

/* Sets `words` to the number of arguments that name the command. */
static pap_status find_command(int argc, char **argv, pap_call *call, size_t *words, pap_error *err)
{
    const int first = next_word(argc, argv, 1), second = next_word(argc, argv, first + 1);
    if (first >= argc)
        return PAP_OK;
    const char *stem = pap_arena_printf(&call->arena, "%s ", argv[first]);
    const char *both =
        pap_arena_printf(&call->arena, "%s%s", stem, second < argc ? argv[second] : "");
    pap_names all = {0}, family = {0};
    for (const pap_command *const *command = pap_commands; *command; command++) {
        const char *name = (*command)->name;
        if (strcmp(name, argv[first]) == 0 || strcmp(name, both) == 0) {
            call->command = *command;
            *words = strchr(name, ' ') ? 2 : 1;
            return PAP_OK;
        }
        pap_names_add(&call->arena, strncmp(name, stem, strlen(stem)) ? &all : &family, name);
    }
    if (family.count)
        return pap_fail(err, PAP_EINPUT, "say which: %s", pap_names_join(&call->arena, &family));
    return pap_fail(err, PAP_EINPUT, "\"%s\" is not a command. %s", argv[first],
                    pap_names_advice(&call->arena, &all, argv[first]));
}

/* The command's flags and the common ones, as getopt_long wants them. */
typedef struct {
    const pap_flag *flags[MAX_FLAGS];
    struct option options[MAX_FLAGS + 1];
    char letters[2 * MAX_FLAGS + 3];
    pap_names names;
} flag_set;

static void add_flags(pap_arena *arena, const pap_flag *flags, flag_set *set)
{
    for (const pap_flag *flag = flags; flag && flag->name && set->names.count < MAX_FLAGS; flag++) {
        const size_t at = set->names.count;
        set->flags[at] = flag;
        set->options[at] =
            (struct option){flag->name, flag->value != NULL, NULL, FIRST_FLAG + (int)at};
        pap_names_add(arena, &set->names, pap_arena_printf(arena, "--%s", flag->name));
        char *end = strchr(set->letters, '\0');
        end[0] = flag->letter;
        end[1] = flag->letter && flag->value ? ':' : '\0';
    }
}

/* The flag that `word` spells in full. An abbreviation is refused, since a later flag could make
 * it ambiguous. */
static const pap_flag *flag_spelt(const flag_set *set, const char *word, int letter)
{
    for (size_t i = 0; i < set->names.count; i++)
        if (word[1] == '-' ? strcmp(set->names.items[i], word) == 0
                           : set->flags[i]->letter == letter)
            return set->flags[i];
    return NULL;
}

static pap_status take_flag(pap_call *call, const flag_set *set, const char *argument, int code,
                            pap_error *err)
{
    const char *word =
        pap_arena_printf(&call->arena, "%.*s", (int)strcspn(argument, "="), argument);
    const pap_flag *flag = flag_spelt(set, word, code == ':' || code == '?' ? optopt : code);
    if (!flag)
        return pap_fail(err, PAP_EINPUT, "%s is not a flag of this command. %s", word,
                        pap_names_advice(&call->arena, &set->names, word));
    if (code == '?')
        return pap_fail(err, PAP_EINPUT, "--%s takes no value", flag->name);
    if (code == ':' || (flag->value && (!*optarg || pap_names_has(&set->names, optarg))))
        return pap_fail(err, PAP_EINPUT, "--%s needs a value: --%s %s", flag->name, flag->name,
                        flag->value);
    if (!json_object_get(call->given, flag->name))
        json_object_set_new(call->given, flag->name, json_array());
    else if (flag->value && !flag->repeats)
        return pap_fail(err, PAP_EINPUT, "--%s is given twice. Give it once", flag->name);
    if (flag->value)
        json_array_append_new(json_object_get(call->given, flag->name),
                              json_string_nocheck(optarg));
    return PAP_OK;
}

static pap_status read_arguments(int argc, char **argv, size_t words, pap_call *call,
                                 pap_error *err)
{
    flag_set set = {.letters = "-:"};
    add_flags(&call->arena, call->command->flags, &set);
    add_flags(&call->arena, pap_common_flags, &set);
    const char **operands = PAP_NEW(&call->arena, const char *, (size_t)argc);
    size_t count = 0;
    for (int at = optind, code;
         (code = getopt_long(argc, argv, set.letters, set.options, NULL)) >= 0; at = optind) {
        if (code == 1)
            operands[count++] = optarg;
        else if (take_flag(call, &set, argv[at], code, err) != PAP_OK)
            return PAP_EINPUT;
    }
    while (optind < argc)
        operands[count++] = argv[optind++];
    count = count > words ? count - words : 0;
    call->operands = (pap_names){operands + words, count, count};
    return PAP_OK;
}

static pap_status check_usage(const pap_call *call, pap_error *err)
{
    const pap_command *command = call->command;
    const char *form = command->operands ? command->operands : "";
    size_t least = 0, most = 0;
    for (const char *word = form; *word; word += strspn(word, " ")) {
        least += *word != '[';
        most++;
        word += strcspn(word, " ");
    }
    if (call->operands.count < least)
        return pap_fail(err, PAP_EINPUT, "something is missing. Type: pap %s %s", command->name,
                        form);
    if (call->operands.count > most && !strstr(form, "..."))
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" is one argument too many. Type: pap %s %s, as in: %.*s",
                        call->operands.items[most], command->name, form,
                        (int)strcspn(command->example, "\n"), command->example);
    for (const pap_flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->required && !pap_call_has(call, flag->name))
            return pap_fail(err, PAP_EINPUT, "--%s %s is missing: %s", flag->name, flag->value,
                            flag->help);
    return PAP_OK;
}

/* The cores that this process may use, which under a scheduler are fewer than the machine's. */
static size_t cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

pap_status pap_call_parse(int argc, char **argv, pap_call *call, pap_error *err)
{
    size_t words = 0, threads = cores();
    *call = (pap_call){.given = json_object()};
    pap_status status = find_command(argc, argv, call, &words, err);
    if (status != PAP_OK || !call->command)
        return status;
    status = read_arguments(argc, argv, words, call, err);
    call->json = pap_call_has(call, "json");
    if (status != PAP_OK || pap_call_has(call, "help"))
        return status;
    status = check_usage(call, err);
    if (status == PAP_OK)
        status = pap_call_count(call, "threads", 1, MAX_THREADS, &threads, err);
    if (status == PAP_OK)
        call->pool = pap_pool_new(threads);
    return status;
}

void pap_call_free(pap_call *call)
{
    pap_pool_free(call->pool);
    json_decref(call->given);
    pap_arena_free(&call->arena);
}

bool pap_call_has(const pap_call *call, const char *flag)
{
    return json_object_get(call->given, flag) != NULL;
}

const char *pap_call_text(const pap_call *call, const char *flag)
{
    return json_string_value(json_array_get(json_object_get(call->given, flag), 0));
}

pap_names pap_call_texts(pap_call *call, const char *flag)
{
    const json_t *values = json_object_get(call->given, flag);
    const size_t count = json_array_size(values);
    const pap_names texts = {PAP_NEW(&call->arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        texts.items[i] = json_string_value(json_array_get(values, i));
    return texts;
}

pap_status pap_call_number(const pap_call *call, const char *flag, double min, double max,
                           double *out, pap_error *err)
{
    const char *text = pap_call_text(call, flag);
    if (!text)
        return PAP_OK;
    char *end;
    const double value = strtod(text, &end);
    if (*end || !isfinite(value))
        return pap_fail(err, PAP_EINPUT, "--%s must be a number, such as 2 or 0.5, not \"%s\"",
                        flag, text);
    if (value < min || value > max)
        return pap_fail(err, PAP_EINPUT, "--%s must be from %.15g to %.15g, not %s", flag, min, max,
                        text);
    *out = value;
    return PAP_OK;
}

pap_status pap_call_count(const pap_call *call, const char *flag, size_t min, size_t max,
                          size_t *out, pap_error *err)
{
    double value = NAN;
    const pap_status status = pap_call_number(call, flag, (double)min, (double)max, &value, err);
    if (status != PAP_OK || isnan(value))
        return status;
    if (value != floor(value))
        return pap_fail(err, PAP_EINPUT, "--%s must be a whole number, not %s", flag,
                        pap_call_text(call, flag));
    *out = (size_t)value;
    return PAP_OK;
}

void pap_call_answer(pap_call *call, json_t *object)
{
    pap_buffer text = {0};
    pap_json_write(object, PAP_JSON_COMPACT, &text);
    pap_buffer_puts(&text, "\n");
    fwrite(text.data, 1, text.size, stdout);
    pap_buffer_free(&text);
    json_decref(object);
    call->printed = true;
}

void pap_call_answer_text(pap_call *call, const char *key, pap_buffer *text)
{
    if (call->json)
        pap_call_answer(call, json_pack("{ss}", key, pap_buffer_text(text)));
    else
        fputs(pap_buffer_text(text), stdout);
    pap_buffer_free(text);
}
