#include "api/request.h"

#include <string.h>

#include "api/pap.h"
#include "base/platform/system.h"

enum { MAX_THREADS = 1024 };

#define USAGE PAP_AT(.code = "usage")

static pap_status check_form(const json_t *request, pap_arena *arena, pap_error *err)
{
    static const struct {
        const char *name, *kind;
        json_type type;
    } keys[] = {{"api", "a whole number", JSON_INTEGER}, {"command", "text", JSON_STRING},
                {"arguments", "a list", JSON_ARRAY},     {"options", "an object", JSON_OBJECT},
                {"answer", "text", JSON_STRING},         {"wording", "an object", JSON_OBJECT}};
    if (pap_json_double(request, "api") != PAP_API_VERSION)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "api_version", .path = "api"),
                           "this pap takes requests with \"api\": %d", PAP_API_VERSION);
    pap_names known = {0};
    for (size_t i = 0; i < PAP_COUNT(keys); i++)
        pap_names_add(arena, &known, keys[i].name);
    json_t *object = (json_t *)request;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        const size_t i = pap_names_find(&known, name);
        if (i == known.count)
            return pap_fail_at(err, PAP_EINPUT, USAGE, "\"%s\" is not a key of a request. %s", name,
                               pap_names_advice(arena, &known, name));
        if (json_typeof(json_object_iter_value(at)) != keys[i].type)
            return pap_fail_at(err, PAP_EINPUT, USAGE, "the request's \"%s\" must be %s", name,
                               keys[i].kind);
    }
    if (json_object_get(request, "answer") && !pap_json_is(request, "answer", "json") &&
        !pap_json_is(request, "answer", "text"))
        return pap_fail_at(err, PAP_EINPUT, USAGE,
                           "the request's \"answer\" must be \"json\" or \"text\"");
    return PAP_OK;
}

/* A string or a number, as it would be typed. NULL for any other value. */
static const char *typed(pap_arena *arena, const json_t *value)
{
    if (!json_is_number(value))
        return json_string_value(value);
    pap_buffer digits = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &digits);
    return pap_arena_adopt(arena, digits.data);
}

static pap_status take_values(pap_call *call, const pap_flag *flag, const json_t *value,
                              pap_error *err)
{
    json_t *values = json_array();
    json_object_set_new(call->given, flag->name, values);
    if (!flag->value)
        return json_is_true(value)
                   ? PAP_OK
                   : pap_fail_at(err, PAP_EINPUT, USAGE, "--%s takes no value", flag->name);

    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (count > 1 && !flag->repeats)
        return pap_fail_at(err, PAP_EINPUT, USAGE, "--%s is given twice. Give it once", flag->name);
    for (size_t i = 0; i < count; i++) {
        const char *text =
            typed(&call->arena, json_is_array(value) ? json_array_get(value, i) : value);
        if (!text || !*text)
            return pap_fail_at(err, PAP_EINPUT, USAGE, "--%s needs a value: --%s %s", flag->name,
                               flag->name, flag->value);
        json_array_append_new(values, json_string_nocheck(text));
    }
    return PAP_OK;
}

/* An option that is false, null or an empty list is not given. */
static pap_status take_options(pap_call *call, json_t *options, pap_error *err)
{
    pap_status status = PAP_OK;
    for (void *at = json_object_iter(options); at && status == PAP_OK;
         at = json_object_iter_next(options, at)) {
        const json_t *value = json_object_iter_value(at);
        const pap_flag *flag = NULL;
        status = pap_flag_find(call->command,
                               pap_arena_printf(&call->arena, "--%s", json_object_iter_key(at)),
                               &flag, err);
        if (status == PAP_OK && !json_is_false(value) && !json_is_null(value) &&
            !(json_is_array(value) && !json_array_size(value)))
            status = take_values(call, flag, value, err);
    }
    return status;
}

static pap_status take_arguments(pap_call *call, const json_t *arguments, pap_error *err)
{
    const size_t count = json_array_size(arguments);
    call->operands = (pap_names){PAP_NEW(&call->arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++) {
        call->operands.items[i] = typed(&call->arena, json_array_get(arguments, i));
        if (!call->operands.items[i])
            return pap_fail_at(err, PAP_EINPUT, USAGE, "the request's \"arguments\" must be texts");
    }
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
        return pap_fail_at(err, PAP_EINPUT, USAGE, "something is missing. Type: pap %s %s",
                           command->name, form);
    if (call->operands.count > most && !strstr(form, "..."))
        return pap_fail_at(err, PAP_EINPUT, USAGE,
                           "\"%s\" is one argument too many. Type: pap %s %s, as in: %.*s",
                           call->operands.items[most], command->name, form,
                           (int)strcspn(command->example, "\n"), command->example);
    for (const pap_flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->required && !pap_call_has(call, flag->name))
            return pap_fail_at(err, PAP_EINPUT, USAGE, "--%s %s is missing: %s", flag->name,
                               flag->value, flag->help);
    return PAP_OK;
}

pap_status pap_request_read(const json_t *request, pap_call *call, pap_error *err)
{
    const char *name = pap_json_text(request, "command");
    pap_status status = check_form(request, &call->arena, err);
    if (status == PAP_OK && name)
        status = pap_command_find(name, &call->command, err);
    if (status == PAP_OK)
        status = take_options(call, json_object_get(request, "options"), err);
    if (status == PAP_OK)
        status = take_arguments(call, json_object_get(request, "arguments"), err);
    if (status != PAP_OK || pap_call_has(call, "help"))
        return status;
    if (!call->command)
        return pap_fail_at(err, PAP_EINPUT, USAGE, "name a command. `pap --help` lists them");

    size_t threads = pap_core_count();
    call->json = !pap_json_is(request, "answer", "text") || pap_call_has(call, "json") ||
                 pap_call_has(call, "reply");
    status = check_usage(call, err);
    if (status == PAP_OK)
        status = pap_call_count(call, "threads", 1, MAX_THREADS, &threads, err);
    if (status == PAP_OK)
        call->pool = pap_pool_new(threads);
    return status;
}
