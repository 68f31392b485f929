/* Writing JSON. Plans are hashed as written, and Jansson's releases differ in how they print a
 * number, so the bytes are decided here. They are those of Jansson 2.14, which logs already hold.
 */
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/sort.h"

typedef struct {
    pap_json_style style;
    int digits;
    pap_buffer *out;
} json_writer;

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

/* It has a point or an exponent, so that it is read back as a real; and the exponent has no plus
 * sign or leading zero. */
static void write_real(const json_writer *writer, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", writer->digits, value);
    const size_t mantissa = strcspn(text, "e");
    pap_buffer_add(writer->out, text, mantissa);
    if (text[mantissa])
        pap_buffer_printf(writer->out, "e%ld", strtol(text + mantissa + 1, NULL, 10));
    else if (!strchr(text, '.'))
        pap_buffer_puts(writer->out, ".0");
}

static void write_string(const char *text, size_t size, pap_buffer *out)
{
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    size_t written = 0;
    pap_buffer_puts(out, "\"");
    for (size_t i = 0; i < size; i++) {
        if ((unsigned char)text[i] >= ' ' && text[i] != '"' && text[i] != '\\')
            continue;
        const char *known = text[i] ? strchr(special, text[i]) : NULL;
        pap_buffer_add(out, text + written, i - written);
        written = i + 1;
        if (known)
            pap_buffer_add(out, (const char[]){'\\', letters[known - special]}, 2);
        else
            pap_buffer_printf(out, "\\u%04X", (unsigned)text[i]);
    }
    pap_buffer_add(out, text + written, size - written);
    pap_buffer_puts(out, "\"");
}

static int by_key(const void *left, const void *right)
{
    return strcmp(json_object_iter_key(*(void *const *)left),
                  json_object_iter_key(*(void *const *)right));
}

static void start_line(const json_writer *writer, const char *before, int depth)
{
    pap_buffer_puts(writer->out, before);
    if (writer->style == PAP_JSON_INDENTED)
        pap_buffer_printf(writer->out, "\n%*s", 2 * depth, "");
}

static void write_value(const json_writer *writer, json_t *value, int depth);

static void write_members(const json_writer *writer, json_t *object, int depth)
{
    void **members = (void **)pap_alloc(json_object_size(object), sizeof *members);
    size_t count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        members[count++] = at;
    if (writer->style == PAP_JSON_SORTED)
        pap_sort((void *)members, count, sizeof *members, by_key);
    for (size_t i = 0; i < count; i++) {
        const char *key = json_object_iter_key(members[i]);
        start_line(writer, i ? "," : "", depth);
        write_string(key, strlen(key), writer->out);
        pap_buffer_puts(writer->out, writer->style == PAP_JSON_INDENTED ? ": " : ":");
        write_value(writer, json_object_iter_value(members[i]), depth);
    }
    free((void *)members);
}

static void write_value(const json_writer *writer, json_t *value, int depth)
{
    pap_buffer *out = writer->out;
    if (json_is_object(value) || json_is_array(value)) {
        pap_buffer_puts(out, json_is_object(value) ? "{" : "[");
        if (json_is_object(value))
            write_members(writer, value, depth + 1);
        for (size_t i = 0; i < json_array_size(value); i++) {
            start_line(writer, i ? "," : "", depth + 1);
            write_value(writer, json_array_get(value, i), depth + 1);
        }
        if (json_object_size(value) || json_array_size(value))
            start_line(writer, "", depth);
        pap_buffer_puts(out, json_is_object(value) ? "}" : "]");
    } else if (json_is_string(value)) {
        write_string(json_string_value(value), json_string_length(value), out);
    } else if (json_is_real(value)) {
        write_real(writer, json_real_value(value));
    } else if (json_is_integer(value)) {
        pap_buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (value) {
        pap_buffer_puts(out, json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
    }
}

void pap_json_write(const json_t *value, pap_json_style style, pap_buffer *out)
{
    const json_writer writer = {style, is_short((json_t *)value) ? 15 : 17, out};
    write_value(&writer, (json_t *)value, 0);
}

pap_status pap_json_save(const char *path, const json_t *value, pap_json_style style,
                         unsigned flags, pap_error *err)
{
    pap_buffer text = {0};
    pap_json_write(value, style, &text);
    pap_buffer_puts(&text, "\n");
    return pap_file_write_buffer(path, &text, flags, err);
}
