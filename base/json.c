#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static const char *advice_on(const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_invalid_utf8)
        return "Save the file as UTF-8";
    if (json_error_code(fault) == json_error_numeric_overflow)
        return "The number is too large. If it is an id or a code, put it in double quotes";
    if (strstr(fault->text, "'[' or '{' expected"))
        return "It must be JSON, which starts with {. Check that this is the right file, and the "
               "order of the arguments";
    if (strstr(fault->text, "invalid escape"))
        return "It must be JSON, in which a backslash is written twice. In a path, use /";
    return "It must be JSON: straight double quotes, each key once, no comments, and no comma "
           "before a closing bracket";
}

pap_status pap_json_parse(const char *text, size_t size, const char *source, json_t **out,
                          pap_error *err)
{
    json_error_t fault;
    json_t *value = json_loadb(text ? text : "", size, JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        return pap_fail_at(err, PAP_EINPUT,
                           PAP_AT(.code = "not_json", .file = source,
                                  .row = fault.line > 0 ? (size_t)fault.line : 0),
                           "%s, line %d, column %d: %s. %s", source, fault.line, fault.column,
                           fault.text, advice_on(&fault));
    if (!json_is_object(value)) {
        json_decref(value);
        return pap_fail(err, PAP_EINPUT, "%s holds a list. It must hold one object, in { }",
                        source);
    }
    *out = value;
    return PAP_OK;
}

pap_status pap_json_read(const char *path, size_t limit, json_t **out, pap_error *err)
{
    pap_buffer bytes = {0};
    pap_status status = pap_file_read(path, limit, &bytes, err);
    if (status == PAP_OK) {
        const char *text = pap_buffer_text(&bytes);
        const size_t mark = pap_mark_size(text, bytes.size);
        status = pap_json_parse(text + mark, bytes.size - mark, path, out, err);
    }
    pap_buffer_free(&bytes);
    return status;
}

json_t *pap_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *pap_json_numbers(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, pap_json_number(values[i]));
    return array;
}

json_t *pap_json_string(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    pap_buffer plain = {0};
    for (const char *at = text; at && *at; at++) {
        if ((unsigned char)*at > 127)
            pap_buffer_puts(&plain, "\xEF\xBF\xBD");
        else
            pap_buffer_add(&plain, at, 1);
    }
    string = json_string(pap_buffer_text(&plain));
    pap_buffer_free(&plain);
    return string;
}

const char *pap_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double pap_json_double(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool pap_json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

size_t pap_json_count(const json_t *object, const char *key)
{
    const json_int_t value = json_integer_value(json_object_get(object, key));
    return value > 0 ? (size_t)value : 0;
}

bool pap_json_is(const json_t *object, const char *key, const char *text)
{
    const char *value = pap_json_text(object, key);
    return value && strcmp(value, text) == 0;
}

bool pap_json_holds(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item, text) == 0)
            return true;
    }
    return false;
}

json_t *pap_texts_json(const pap_names *texts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(list, pap_json_string(texts->items[i]));
    return list;
}
