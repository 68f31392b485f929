#include "report/plan/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "mechanism/plan/json_schema.h"

/* In characters: a longer value is not set in bold, and a longer object is given only once. */
enum { LONG_VALUE = 60, LONG_OBJECT = 80 };

/* What the schema says of one value. */
typedef struct {
    const char *help;    /* of the option that holds it */
    const char *meaning; /* of the row that it names */
    bool has_choices;
    json_t *members; /* from each key to the list of its schemas */
    json_t *inner;   /* the schemas of its items, or of members that have names of the user's */
} description;

pap_settings pap_settings_open(pap_document *document, const pap_plan *plan, bool anonymous)
{
    return (pap_settings){document, plan, anonymous, pap_plan_schema(), json_object()};
}

void pap_settings_close(pap_settings *settings)
{
    json_decref(settings->schema);
    json_decref(settings->told);
}

/* The schema's conditions name a key's constant, or keys that must be there. */
static bool meets(const json_t *value, json_t *condition)
{
    const char *key;
    json_t *wanted;
    size_t i;
    json_array_foreach (json_object_get(condition, "required"), i, wanted)
        if (!json_object_get(value, json_string_value(wanted)))
            return false;
    json_object_foreach (json_object_get(condition, "properties"), key, wanted)
        if (json_object_get(value, key) && json_object_get(wanted, "const") &&
            !json_equal(json_object_get(value, key), json_object_get(wanted, "const")))
            return false;
    return true;
}

static void gather(const pap_settings *settings, json_t *schema, const json_t *value,
                   description *out);

static void gather_each(const pap_settings *settings, json_t *schemas, const json_t *value,
                        description *out)
{
    for (size_t i = 0; i < json_array_size(schemas); i++)
        gather(settings, json_array_get(schemas, i), value, out);
}

static void gather(const pap_settings *settings, json_t *schema, const json_t *value,
                   description *out)
{
    const char *key, *reference = pap_json_text(schema, "$ref");
    json_t *member, *constant = json_object_get(schema, "const");
    if (!json_is_object(schema) || (constant && !json_equal(constant, value)))
        return;
    const char **words = constant ? &out->meaning : &out->help;
    *words = *words ? *words : pap_json_text(schema, "description");
    out->has_choices |= json_object_get(schema, "enum") != NULL;
    json_object_foreach (json_object_get(schema, "properties"), key, member) {
        if (!json_object_get(out->members, key))
            json_object_set_new(out->members, key, json_array());
        json_array_append(json_object_get(out->members, key), member);
    }
    json_array_append(
        out->inner,
        json_object_get(schema, json_is_array(value) ? "items" : "additionalProperties"));
    if (reference)
        gather(settings,
               json_object_get(json_object_get(settings->schema, "definitions"),
                               strrchr(reference, '/') + 1),
               value, out);
    if (json_object_get(schema, "if"))
        gather(
            settings,
            json_object_get(schema, meets(value, json_object_get(schema, "if")) ? "then" : "else"),
            value, out);
    for (const char *const *list = PAP_CHOICES("allOf", "anyOf", "oneOf"); *list; list++)
        gather_each(settings, json_object_get(schema, *list), value, out);
}

static description describe(const pap_settings *settings, json_t *schemas, const json_t *value)
{
    description found = {.members = json_object(), .inner = json_array()};
    gather_each(settings, schemas, value, &found);
    return found;
}

static void release(description *found)
{
    json_decref(found->members);
    json_decref(found->inner);
}

/* Text is quoted where it could pass for something else. */
static void add_text(const char *text, bool within, pap_buffer *out)
{
    char *end;
    (void)strtod(text, &end);
    const bool mistakable = !*end || (within && strpbrk(text, ",;:()\"")) ||
                            isspace((unsigned char)*text) ||
                            isspace((unsigned char)text[strlen(text) - 1]);
    pap_buffer_printf(out, mistakable ? "“%s”" : "%s", text);
}

static void add_exactly(const json_t *value, bool within, pap_buffer *out)
{
    const size_t count = json_array_size(value) + json_object_size(value);
    if (json_is_string(value))
        add_text(json_string_value(value), within, out);
    else if (json_is_integer(value))
        pap_buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        pap_buffer_puts(out, pap_number_text(json_real_value(value)).text);
    else if (!count)
        pap_buffer_puts(out, json_is_true(value) ? "yes" : json_is_false(value) ? "no" : "none");
    pap_buffer_puts(out, within && count ? "(" : "");
    void *at = json_object_iter((json_t *)value);
    for (size_t i = 0; i < count; i++) {
        pap_buffer_puts(out, !i ? "" : at ? "; " : ", ");
        if (at)
            pap_buffer_printf(out, "%s: ", json_object_iter_key(at));
        add_exactly(at ? json_object_iter_value(at) : json_array_get(value, i), true, out);
        at = json_object_iter_next((json_t *)value, at);
    }
    pap_buffer_puts(out, within && count ? ")" : "");
}

const char *pap_exact_words(pap_arena *arena, const json_t *value)
{
    pap_buffer text = {0};
    add_exactly(value, false, &text);
    const char *words = pap_arena_printf(arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return words;
}

const char *pap_key_words(pap_arena *arena, const char *key)
{
    char *words = pap_arena_printf(arena, "%s", key);
    for (char *gap = words; (gap = strchr(gap, '_'));)
        *gap = ' ';
    *words = (char)toupper((unsigned char)*words);
    return words;
}

static const char *capitalised(pap_arena *arena, const char *text, size_t length)
{
    char *words = pap_arena_printf(arena, "%.*s", (int)length, text);
    *words = (char)toupper((unsigned char)*words);
    return words;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || at[-1] == ' ') && strchr(" ,", at[strlen(word)]))
            return true;
    return false;
}

/* A value's words: what it is, to stand before it; and what this choice means. Either may be NULL.
 */
typedef struct {
    const char *subject, *meaning;
} gloss;

/* An option's help is "SUBJECT; advice", "SUBJECT: one choice does this; another that" or the
 * choices alone. Only the clause about the choice that was made is kept. */
static gloss gloss_of(pap_arena *arena, const description *found, const json_t *value)
{
    const char *help = found->help ? found->help : "", *example = strstr(help, ", such as");
    const char *choice =
        found->has_choices && json_is_string(value) ? json_string_value(value) : "";
    size_t length = strcspn(help, ";:");
    const char *clause = help + (help[length] == ':' ? length + 1 : 0);
    length = example && (size_t)(example - help) < length ? (size_t)(example - help) : length;
    gloss out = {length ? capitalised(arena, help, length) : NULL, found->meaning};
    const bool choices_alone = clause == help;
    for (size_t size; !out.meaning && *clause; clause += size + (clause[size] != '\0')) {
        clause += strspn(clause, " ");
        size = strcspn(clause, ";");
        const char *words = pap_arena_printf(arena, "%.*s", (int)size, clause);
        if (strncmp(words, "by default", strlen("by default")) != 0 && has_word(words, choice)) {
            out.meaning = words;
            out.subject = choices_alone ? NULL : out.subject;
        }
    }
    if (out.meaning)
        out.meaning =
            pap_arena_printf(arena, "%s.", capitalised(arena, out.meaning, strlen(out.meaning)));
    return out;
}

static bool names_a_file(const pap_settings *settings, const char *key, const char *words)
{
    for (const char *const *other = PAP_CHOICES("file", "files", "command", "sheet"); *other;
         other++)
        if (strcmp(key, *other) == 0)
            return true;
    for (size_t i = 0; i < settings->plan->file_count; i++)
        if (strstr(words, settings->plan->files[i].name))
            return true;
    return false;
}

/* Whether its members or items have words of their own, and so get a line each. */
static bool has_parts(const json_t *value, const description *found)
{
    if (json_is_array(value))
        return json_is_object(json_array_get(value, 0));
    const json_t *first = json_object_iter_value(json_object_iter((json_t *)value));
    return first && (json_object_size(found->members) || json_is_object(first) ||
                     json_is_object(json_array_get(first, 0)));
}

typedef struct {
    const char *name; /* of the hypothesis, model or test that is being given */
    size_t depth;
    const char *const *shown;
} whereabouts;

static void add_parts(pap_settings *settings, const json_t *value, const description *found,
                      whereabouts at);

static void add_value(pap_settings *settings, const char *key, const json_t *value, json_t *schemas,
                      whereabouts at)
{
    pap_arena *arena = &settings->document->arena;
    description found = describe(settings, schemas, value);
    const char *words = pap_exact_words(arena, value);
    const char *earlier = NULL;
    const bool parted = has_parts(value, &found);
    if (parted && strlen(words) > LONG_OBJECT && at.name) {
        const char *label = pap_arena_printf(arena, "%s %s", key, words);
        earlier = pap_json_text(settings->told, label);
        if (!earlier)
            json_object_set_new(settings->told, label, json_string(at.name));
    }
    if (earlier && strcmp(earlier, at.name) == 0)
        earlier = NULL;
    if (earlier)
        words = pap_arena_printf(arena, "as for %s", earlier);
    else if (settings->anonymous && !parted && names_a_file(settings, key, words))
        words = "left out for blind review";
    const bool alone = parted && !earlier, brief = strlen(words) <= LONG_VALUE;
    const gloss said = gloss_of(arena, &found, value);
    pap_element *fact =
        pap_document_fact(settings->document, key, "%s%s%s%s", said.subject ? said.subject : "",
                          said.subject ? ":" : "", said.subject && !alone && !brief ? " " : "",
                          alone || brief ? "" : words);
    fact->depth = at.depth;
    fact->value = brief && !alone ? words : NULL;
    fact->aside = said.meaning;
    if (alone)
        add_parts(settings, value, &found, (whereabouts){at.name, at.depth + 1, NULL});
    release(&found);
}

static bool is_shown(const char *key, const char *const *shown)
{
    while (shown && *shown && strcmp(*shown, key) != 0)
        shown++;
    return shown && *shown;
}

static void add_parts(pap_settings *settings, const json_t *value, const description *found,
                      whereabouts at)
{
    const char *key;
    json_t *member;
    size_t i;
    if (json_array_size(value) == 1 && json_is_object(json_array_get(value, 0))) {
        description item = describe(settings, found->inner, json_array_get(value, 0));
        add_parts(settings, json_array_get(value, 0), &item, at);
        release(&item);
        return;
    }
    json_array_foreach (value, i, member)
        add_value(settings, pap_arena_printf(&settings->document->arena, "%zu", i + 1), member,
                  found->inner, at);
    json_object_foreach (found->members, key, member)
        if (json_object_get(value, key) && !is_shown(key, at.shown))
            add_value(settings, key, json_object_get(value, key), member, at);
    json_object_foreach ((json_t *)value, key, member)
        if (!json_object_get(found->members, key) && !is_shown(key, at.shown))
            add_value(settings, key, member, found->inner, at);
}

pap_names pap_settings_keys(const pap_settings *settings)
{
    pap_names keys = {0};
    const char *key;
    json_t *value;
    for (const pap_option *option = pap_plan_options; option->name; option++)
        if (json_object_get(settings->plan->json, option->name))
            pap_names_add(&settings->document->arena, &keys, option->name);
    json_object_foreach (settings->plan->json, key, value)
        pap_names_add(&settings->document->arena, &keys, key);
    return keys;
}

static json_t *top_schemas(const pap_settings *settings, const char *key)
{
    return json_pack("[O*]", json_object_get(json_object_get(settings->schema, "properties"), key));
}

void pap_settings_add(pap_settings *settings, const char *key)
{
    json_t *schemas = top_schemas(settings, key);
    add_value(settings, key, json_object_get(settings->plan->json, key), schemas, (whereabouts){0});
    json_decref(schemas);
}

void pap_settings_add_members(pap_settings *settings, const char *key, const json_t *part,
                              const char *name, const char *const *shown)
{
    const json_t *whole = json_object_get(settings->plan->json, key);
    json_t *schemas = top_schemas(settings, key);
    description outer = describe(settings, schemas, whole);
    description found = describe(settings, part == whole ? schemas : outer.inner, part);
    add_parts(settings, part, &found, (whereabouts){name, 0, shown});
    release(&found);
    release(&outer);
    json_decref(schemas);
}
