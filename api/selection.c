#include "api/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "report/html/plot.h"

enum { MAX_TABLE_BYTES = 256 << 20, MAX_JSON_BYTES = 64 << 20 };

/* Numbers with commas or spaces between them; NULL if it is anything else. */
static json_t *numbers_in(const char *text)
{
    json_t *list = json_array();
    for (char *end;; text = end + (*end == ',')) {
        const double value = strtod(text, &end);
        if (end == text || !isfinite(value) || (*end && !strchr(", ", *end))) {
            json_decref(list);
            return NULL;
        }
        json_array_append_new(list, json_real(value));
        if (!end[strspn(end, " ")])
            return list;
    }
}

/* Objects are given as ESTIMATE,SE. */
static pap_status read_pairs(pap_call *call, const pap_flag *flag, json_t *request, pap_error *err)
{
    const pap_names texts = pap_call_texts(call, flag->name);
    json_t *list = json_array();
    json_object_set_new(request, flag->name, list);
    for (size_t i = 0; i < texts.count; i++) {
        json_t *pair = numbers_in(texts.items[i]);
        if (json_array_size(pair) == 2)
            json_array_append_new(list, json_pack("{sOsO}", "estimate", json_array_get(pair, 0),
                                                  "se", json_array_get(pair, 1)));
        json_decref(pair);
        if (json_array_size(list) == i)
            return pap_fail(err, PAP_EINPUT,
                            "--%s must be an estimate and its standard error, such as 1.5,0.4, "
                            "not \"%s\"",
                            flag->name, texts.items[i]);
    }
    if (!flag->repeats)
        json_object_set(request, flag->name, json_array_get(list, 0));
    return PAP_OK;
}

static pap_status read_flag(pap_call *call, const pap_flag *flag, const pap_option *key,
                            json_t *request, pap_error *err)
{
    const char *text = pap_call_text(call, flag->name);
    json_t *value = NULL;
    double number = 0;
    switch (key->type) {
    case PAP_OPTION_OBJECT:
    case PAP_OPTION_OBJECTS:
        return read_pairs(call, flag, request, err);
    case PAP_OPTION_FLAG:
        value = json_true();
        break;
    case PAP_OPTION_NUMBERS:
        value = numbers_in(text);
        if (!value)
            return pap_fail(err, PAP_EINPUT,
                            "--%s must be numbers with commas between, such as 0.1,1, not \"%s\"",
                            flag->name, text);
        break;
    case PAP_OPTION_NUMBER:
    case PAP_OPTION_ANY:
        if (pap_call_number(call, flag->name, -INFINITY, INFINITY, &number, err) != PAP_OK)
            return PAP_EINPUT;
        value = json_real(number);
        break;
    default:
        value = pap_json_string(text);
    }
    json_object_set_new(request, key->name, value);
    return PAP_OK;
}

static pap_status read_flags(pap_call *call, json_t *request, pap_error *err)
{
    for (const pap_flag *flag = call->command->flags; flag->name; flag++) {
        char *name = pap_arena_printf(&call->arena, "%s", flag->name);
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        for (const pap_option *key = call->command->input; key->name; key++)
            if (strcmp(key->name, name) == 0 && pap_call_has(call, flag->name) &&
                read_flag(call, flag, key, request, err) != PAP_OK)
                return PAP_EINPUT;
    }
    return PAP_OK;
}

/* The operand is JSON if it opens with a brace, whatever its name. */
static pap_status read_operand(const char *path, pap_selection_request *out, pap_error *err)
{
    pap_status status = pap_file_read(path, MAX_TABLE_BYTES, &out->bytes, err);
    const char *text = pap_buffer_text(&out->bytes);
    const size_t mark = pap_mark_size(text, out->bytes.size);
    if (status != PAP_OK || text[mark + strspn(text + mark, " \t\r\n")] != '{') {
        out->table = path;
        return status;
    }
    if (out->bytes.size > MAX_JSON_BYTES)
        return pap_fail(err, PAP_EINPUT, "%s has more than %d MB of JSON. Give a table instead",
                        path, MAX_JSON_BYTES >> 20);
    status = pap_json_parse(text + mark, out->bytes.size - mark, path, &out->json, err);
    pap_buffer_free(&out->bytes);
    return status;
}

static pap_status read_request(pap_call *call, pap_selection_request *out, pap_error *err)
{
    const char *path = call->operands.count ? call->operands.items[0] : NULL;
    pap_status status = path ? read_operand(path, out, err) : PAP_OK;
    if (status != PAP_OK)
        return status;
    const bool in_file = out->json != NULL;
    if (!in_file)
        out->json = json_object();
    status = read_flags(call, out->json, err);
    if (status != PAP_OK)
        return status;
    if (pap_call_has(call, "signed"))
        json_object_set_new(out->json, "symmetric", json_false());
    status = pap_options_apply(call->command->input, NULL, "", out->json, err);
    if (status != PAP_OK)
        return in_file ? pap_fail_in(err, status, "%s: ", path) : status;
    if (!pap_json_text(out->json, "data"))
        return PAP_OK;
    out->table = pap_path_beside(&call->arena, path, pap_json_text(out->json, "data"));

    /* It counts as an operand, so that no output is written over it. */
    const pap_names operands = {PAP_NEW(&call->arena, const char *, 2), 2, 2};
    operands.items[0] = path;
    operands.items[1] = out->table;
    call->operands = operands;
    return pap_file_read(out->table, MAX_TABLE_BYTES, &out->bytes, err);
}

pap_status pap_selection_request_serve(pap_call *call,
                                       pap_status (*answer)(pap_call *call,
                                                            const pap_selection_request *request,
                                                            pap_error *err),
                                       pap_error *err)
{
    pap_selection_request request = {
        .example = call->command->example, .arena = &call->arena, .pool = call->pool};
    pap_status status = read_request(call, &request, err);
    if (status == PAP_OK && pap_call_has(call, "plot"))
        status = pap_plot_check_path(pap_call_text(call, "plot"), err);
    if (status == PAP_OK)
        status = pap_call_check_output(call, "plot", err);
    if (status == PAP_OK)
        status = pap_call_check_output(call, "output", err);
    if (status == PAP_OK)
        status = answer(call, &request, err);
    json_decref(request.json);
    pap_buffer_free(&request.bytes);
    return status;
}
