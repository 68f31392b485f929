#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static const char *advice_on(const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_invalid_utf8)
        return "Save the file as UTF-8";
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
        return pap_fail(err, PAP_EINPUT, "%s, line %d, column %d: %s. %s", source, fault.line,
                        fault.column, fault.text, advice_on(&fault));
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

/* Whether 15 digits keep every double in the value, so that 0.05 can be written as typed. */
static bool is_short(json_t *value)
{
    if (json_is_real(value)) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", json_real_value(value));
        return strtod(text, NULL) == json_real_value(value);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_short(json_array_get(value, i)))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!is_short(json_object_iter_value(at)))
            return false;
    return true;
}

static int append(const char *bytes, size_t size, void *out)
{
    pap_buffer_add(out, bytes, size);
    return 0;
}

void pap_json_write(const json_t *value, pap_json_style style, pap_buffer *out)
{
    static const size_t flags[] = {[PAP_JSON_COMPACT] = JSON_COMPACT,
                                   [PAP_JSON_INDENTED] = JSON_INDENT(2),
                                   [PAP_JSON_SORTED] = JSON_COMPACT | JSON_SORT_KEYS};
    const size_t digits = is_short((json_t *)value) ? 15 : 17;
    json_dump_callback(value, append, out,
                       flags[style] | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
}

pap_status pap_json_save(const char *path, const json_t *value, pap_json_style style,
                         unsigned flags, pap_error *err)
{
    pap_buffer text = {0};
    pap_json_write(value, style, &text);
    pap_buffer_puts(&text, "\n");
    return pap_file_write_buffer(path, &text, flags, err);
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
