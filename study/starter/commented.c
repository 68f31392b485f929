#include "study/starter/commented.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const comments[][2] = {
    {"title", "The question, as the registry will list it."},
    {"sources", "How to read each file."},
    {"data", "To clean or merge raw files inside the plan, name them and list the steps:\n"
             "# sources:\n"
             "#   baseline: {baseline: true}\n"
             "#   endline: {missing: [-99]}\n"
             "# tables:\n"
             "#   main:\n"
             "#     - from: baseline\n"
             "#     - {join: endline, by: [id]}\n"
             "#     - {keep: consent == 1, because: No consent}\n"
             "#     - set: [\"log_income = log1p(income)\"]\n\n"
             "# What the columns are. Covariates must be measured before treatment."},
    {"design", "How treatment is assigned, and the planned number of units."},
    {"hypotheses", "What to estimate. `pap check` shows every default that is left out here."}};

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
            pap_buffer_printf(out, "%s%s: ", before, json_object_iter_key(at));
            write_inline(json_object_iter_value(at), out);
            before = ", ";
        }
        pap_buffer_puts(out, "}");
    } else {
        pap_json_write(value, PAP_JSON_COMPACT, out); /* JSON is YAML too */
    }
}

static void write_members(json_t *object, const char *first, const char *rest, pap_buffer *out)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        pap_buffer_printf(out, "%s%s: ", first, json_object_iter_key(at));
        write_inline(json_object_iter_value(at), out);
        pap_buffer_puts(out, "\n");
        first = rest;
    }
}

void pap_starter_write_yaml(json_t *plan, pap_buffer *out)
{
    const char *key;
    json_t *value;
    json_object_foreach (plan, key, value) {
        for (size_t i = 0; i < PAP_COUNT(comments); i++)
            if (strcmp(key, comments[i][0]) == 0)
                pap_buffer_printf(out, "\n# %s\n", comments[i][1]);
        const bool block = json_is_object(value) || json_is_array(value);
        pap_buffer_printf(out, "%s:%s", key, block ? "\n" : " ");
        write_members(value, "  ", "  ", out);
        for (size_t i = 0; i < json_array_size(value); i++)
            write_members(json_array_get(value, i), "  - ", "    ", out);
        if (!block) {
            write_inline(value, out);
            pap_buffer_puts(out, "\n");
        }
    }
}
