#include "schema/yaml_write.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"

/* A word that YAML reads as text wherever it stands. */
static bool is_plain(const char *text)
{
    static const char *const reserved[] = {"null", "true", "false", "yes", "no", "on", "off"};
    for (size_t i = 0; i < PAP_COUNT(reserved); i++)
        if (strcasecmp(text, reserved[i]) == 0)
            return false;
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    return isalpha((unsigned char)*text);
}

static void write_key(const char *key, pap_buffer *out)
{
    json_t *text = pap_json_string(key);
    if (is_plain(key))
        pap_buffer_puts(out, key);
    else
        pap_json_write(text, PAP_JSON_COMPACT, out);
    pap_buffer_puts(out, ":");
    json_decref(text);
}

static void write_inline(json_t *value, pap_buffer *out)
{
    if (json_is_string(value) && is_plain(json_string_value(value))) {
        pap_buffer_puts(out, json_string_value(value));
    } else if (json_is_array(value)) {
        pap_buffer_puts(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            pap_buffer_puts(out, i ? ", " : "");
            write_inline(json_array_get(value, i), out);
        }
        pap_buffer_puts(out, "]");
    } else if (json_is_object(value)) {
        const char *before = "";
        pap_buffer_puts(out, "{");
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            pap_buffer_puts(out, before);
            write_key(json_object_iter_key(at), out);
            pap_buffer_puts(out, " ");
            write_inline(json_object_iter_value(at), out);
            before = ", ";
        }
        pap_buffer_puts(out, "}");
    } else if (json_is_real(value)) {
        pap_buffer_puts(out, pap_number_text(json_real_value(value)).text);
    } else {
        pap_json_write(value, PAP_JSON_COMPACT, out); /* JSON is YAML too */
    }
}

static bool is_list_of_objects(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_object_size(json_array_get(value, i)))
            return false;
    return json_array_size(value) > 0;
}

static void write_member(const char *key, json_t *value, int indent, pap_buffer *out);

/* An item of a list has a dash in place of its first line's last indent. */
static void write_members(json_t *object, int indent, bool is_item, pap_buffer *out)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        pap_buffer_printf(out, "%*s", indent, is_item ? "- " : "");
        write_member(json_object_iter_key(at), json_object_iter_value(at), indent, out);
        is_item = false;
    }
}

static void write_member(const char *key, json_t *value, int indent, pap_buffer *out)
{
    write_key(key, out);
    if (indent == 0 && json_object_size(value)) {
        pap_buffer_puts(out, "\n");
        write_members(value, 2, false, out);
    } else if (indent <= 2 && is_list_of_objects(value)) {
        pap_buffer_puts(out, "\n");
        for (size_t i = 0; i < json_array_size(value); i++)
            write_members(json_array_get(value, i), indent + 4, true, out);
    } else {
        pap_buffer_puts(out, " ");
        write_inline(value, out);
        pap_buffer_puts(out, "\n");
    }
}

void pap_yaml_write_member(const char *key, json_t *value, pap_buffer *out)
{
    write_member(key, value, 0, out);
}
