#include "schema/option.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "schema/synonyms.h"

/* One value being checked, and where it stands. */
typedef struct {
    const pap_option *option;
    const char *path;
    pap_arena *arena;
    pap_error *err;
} place;

static pap_status must_be(const place *at, const json_t *value, const char *what)
{
    enum { SHOWN = 60 };
    pap_buffer given = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &given);
    pap_error_set(at->err, "%s must be %s, not %s", at->path, what,
                  given.size <= SHOWN     ? given.data
                  : json_is_array(value)  ? "a list"
                  : json_is_object(value) ? "an object"
                                          : "this text");
    pap_buffer_free(&given);
    return PAP_EINPUT;
}

static pap_names choices_of(const place *at)
{
    pap_names names = {0};
    for (const char *const *choice = at->option->choices; choice && *choice; choice++)
        pap_names_add(at->arena, &names, *choice);
    return names;
}

static pap_status check_choice(const place *at, const json_t *value)
{
    const pap_names choices = choices_of(at);
    const char *text = json_string_value(value);
    if (!text)
        return must_be(
            at, value,
            pap_arena_printf(at->arena, "one of %s", pap_names_join(at->arena, &choices)));
    if (pap_names_has(&choices, text))
        return PAP_OK;
    return pap_fail(at->err, PAP_EINPUT, "%s: \"%s\" is unknown. %s", at->path, text,
                    pap_synonym_advice(at->arena, &choices, text));
}

static const char *range_in_words(const place *at)
{
    const pap_option *option = at->option;
    const pap_names words = choices_of(at);
    const char *what = option->type == PAP_OPTION_INTEGER ? "a whole number" : "a number";
    if (isinf(option->max))
        what = pap_arena_printf(at->arena, option->open ? "%s above %.15g" : "%s of %.15g or more",
                                what, option->min);
    else if (option->min < option->max)
        what = pap_arena_printf(
            at->arena, option->open ? "%s above %.15g and below %.15g" : "%s from %.15g to %.15g",
            what, option->min, option->max);
    if (!words.count)
        return what;
    return pap_arena_printf(at->arena, "%s, or %s", what, pap_names_join(at->arena, &words));
}

/* On success `*value` is a new reference, in the type that the option has. */
static pap_status check_number(const place *at, json_t **value)
{
    const pap_option *option = at->option;
    const pap_names words = choices_of(at);
    if (json_is_string(*value) && pap_names_has(&words, json_string_value(*value))) {
        json_incref(*value);
        return PAP_OK;
    }
    const double x = json_number_value(*value);
    const bool whole = option->type == PAP_OPTION_INTEGER;
    const bool inside =
        option->min == option->max ||
        (option->open ? x > option->min && x < option->max : x >= option->min && x <= option->max);
    if (!json_is_number(*value) || !inside || (whole && (x != floor(x) || fabs(x) > 0x1p53)))
        return must_be(at, *value, range_in_words(at));
    *value = whole ? json_integer((json_int_t)x) : json_real(x);
    return PAP_OK;
}

static const char *object_in_words(const place *at)
{
    pap_names keys = {0};
    for (const pap_option *field = at->option->fields; field && field->name; field++)
        pap_names_add(at->arena, &keys, field->name);
    return pap_arena_printf(at->arena, "an object, in { } (%s)",
                            keys.count ? pap_names_join(at->arena, &keys) : at->option->help);
}

/* Checks a value, or one item of a list. On success `*value` is a new reference. */
static pap_status check_one(const place *at, json_t **value)
{
    pap_status status = PAP_OK;
    switch (at->option->type) {
    case PAP_OPTION_INTEGER:
    case PAP_OPTION_NUMBER:
    case PAP_OPTION_NUMBERS:
        return check_number(at, value);
    case PAP_OPTION_FLAG:
        if (!json_is_boolean(*value))
            status = must_be(at, *value, "true or false, without quotes");
        break;
    case PAP_OPTION_TEXT:
    case PAP_OPTION_TEXTS:
    case PAP_OPTION_COLUMN:
    case PAP_OPTION_COLUMNS:
        if (!json_string_length(*value))
            status = must_be(at, *value, "some text in double quotes");
        break;
    case PAP_OPTION_CHOICE:
        status = check_choice(at, *value);
        break;
    case PAP_OPTION_OBJECT:
    case PAP_OPTION_OBJECTS:
        if (!json_is_object(*value))
            status = must_be(at, *value, object_in_words(at));
        else if (at->option->fields)
            status = pap_options_apply(at->option->fields, NULL, at->path, *value, at->err);
        break;
    case PAP_OPTION_LEARNER:
    case PAP_OPTION_ANY:
        break;
    }
    if (status == PAP_OK)
        json_incref(*value);
    return status;
}

static pap_status check_list(const place *at, json_t **value)
{
    const bool lone = !json_is_array(*value);
    json_t *list = json_array(), *seen = json_object();
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < (lone ? 1 : json_array_size(*value)); i++) {
        pap_arena scratch = {0};
        const place inner = {at->option,
                             lone ? at->path : pap_arena_printf(&scratch, "%s[%zu]", at->path, i),
                             &scratch, at->err};
        json_t *item = lone ? *value : json_array_get(*value, i);
        status = check_one(&inner, &item);
        pap_arena_free(&scratch);
        if (status != PAP_OK)
            break;
        json_array_append_new(list, item);
        if (at->option->type != PAP_OPTION_COLUMNS)
            continue;
        const char *name = json_string_value(item);
        if (json_object_get(seen, name))
            status =
                pap_fail(at->err, PAP_EINPUT, "%s lists \"%s\" twice. Remove one", at->path, name);
        json_object_set(seen, name, json_true());
    }
    json_decref(seen);
    if (status == PAP_OK)
        *value = list;
    else
        json_decref(list);
    return status;
}

static pap_status apply_option(const place *at, json_t *object)
{
    const pap_option *option = at->option;
    if (!json_object_get(object, option->name) && option->fallback) {
        json_t *fallback = json_loads(option->fallback, JSON_DECODE_ANY, NULL);
        assert(fallback);
        json_object_set_new(object, option->name, fallback);
    }
    json_t *value = json_object_get(object, option->name);
    if (!value && option->required)
        return pap_fail(at->err, PAP_EINPUT, "%s is missing. Add it: %s", at->path, option->help);
    if (!value || (option->or_text && json_is_string(value)))
        return PAP_OK;
    const bool list = option->type == PAP_OPTION_TEXTS || option->type == PAP_OPTION_COLUMNS ||
                      option->type == PAP_OPTION_NUMBERS || option->type == PAP_OPTION_OBJECTS;
    const pap_status status = list ? check_list(at, &value) : check_one(at, &value);
    if (status == PAP_OK)
        json_object_set_new(object, option->name, value);
    return status;
}

pap_status pap_options_apply(const pap_option *options, const pap_option *more, const char *path,
                             json_t *object, pap_error *err)
{
    const pap_option *const tables[] = {options, more};
    const char *dot = *path ? "." : "";
    pap_arena arena = {0};
    pap_names known = {0};
    for (size_t t = 0; t < PAP_COUNT(tables); t++)
        for (const pap_option *option = tables[t]; option && option->name; option++)
            pap_names_add(&arena, &known, option->name);

    pap_status status = PAP_OK;
    for (void *at = json_object_iter(object); at && status == PAP_OK;
         at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (!pap_names_has(&known, key))
            status = pap_fail_at(err, PAP_EINPUT,
                                 PAP_AT(.code = "unknown_key",
                                        .path = pap_arena_printf(&arena, "%s%s%s", path, dot, key)),
                                 "%s%s%s is not a known key. %s", path, dot, key,
                                 pap_synonym_advice(&arena, &known, key));
    }
    for (size_t t = 0; t < PAP_COUNT(tables); t++)
        for (const pap_option *option = tables[t]; status == PAP_OK && option && option->name;
             option++) {
            const place at = {option, pap_arena_printf(&arena, "%s%s%s", path, dot, option->name),
                              &arena, err};
            status = apply_option(&at, object);
            if (status != PAP_OK)
                pap_error_locate(err, PAP_AT(.path = at.path));
        }
    pap_arena_free(&arena);
    return status;
}

void pap_error_in_json(pap_error *err, const char *file)
{
    const size_t size = strspn(err->message, "abcdefghijklmnopqrstuvwxyz0123456789_.[]");
    char path[sizeof err->path];
    snprintf(path, sizeof path, "%.*s", (int)size, err->message);
    pap_error_locate(err, PAP_AT(.file = file, .path = strpbrk(path, ".[") ? path : NULL));
    pap_error_prefix(err, "%s: ", file);
}

size_t pap_option_choice(const json_t *object, const char *key, const char *const *choices)
{
    size_t at = 0;
    while (choices[at] && !pap_json_is(object, key, choices[at]))
        at++;
    return at;
}
