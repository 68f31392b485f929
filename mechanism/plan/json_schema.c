#include "mechanism/plan/json_schema.h"

#include <string.h>

#include "estimators/design/derive.h"
#include "estimators/learners/learner.h"
#include "estimators/models/resolve.h"
#include "mechanism/rules/rule.h"

static json_t *object_schema(const pap_option *options, const pap_option *more);

static json_t *literal(const char *text)
{
    return json_loads(text, JSON_DECODE_ANY, NULL);
}

static const char for_schema[] =
    "{\"description\": \"repeats this item, with {name} replaced by each value of a list\", "
    "\"type\": \"object\", \"additionalProperties\": {\"type\": \"array\"}}";

/* Whether an object with this key may have a `for`. */
static bool repeats_with(const char *key)
{
    return strcmp(key, "id") == 0 || strcmp(key, "op") == 0 || strcmp(key, "from") == 0;
}

static json_t *choices_schema(const char *const *choices)
{
    json_t *list = json_array();
    for (; *choices; choices++)
        json_array_append_new(list, json_string(*choices));
    return json_pack("{so}", "enum", list);
}

static json_t *number_schema(const pap_option *option)
{
    json_t *schema =
        json_pack("{ss}", "type", option->type == PAP_OPTION_INTEGER ? "integer" : "number");
    const double bounds[] = {option->min, option->max};
    const char *const keys[2][2] = {{"minimum", "maximum"},
                                    {"exclusiveMinimum", "exclusiveMaximum"}};
    for (size_t i = 0; (option->min != 0 || option->max != 0) && i < 2; i++)
        json_object_set_new(schema, keys[option->open][i], json_real(bounds[i]));
    return option->choices ? json_pack("{s[oo]}", "anyOf", schema, choices_schema(option->choices))
                           : schema;
}

/* The format tells a form to offer the data's columns. */
static json_t *text_schema(const pap_option *option)
{
    const bool column = option->type == PAP_OPTION_COLUMN || option->type == PAP_OPTION_COLUMNS;
    return json_pack("{ss ss*}", "type", "string", "format", column ? "column" : NULL);
}

/* Takes `item`. */
static json_t *one_or_many(json_t *item)
{
    return json_pack("{s[{ss sO} o]}", "anyOf", "type", "array", "items", item, item);
}

static json_t *value_schema(const pap_option *option)
{
    switch (option->type) {
    case PAP_OPTION_FLAG:
        return json_pack("{ss}", "type", "boolean");
    case PAP_OPTION_INTEGER:
    case PAP_OPTION_NUMBER:
        return number_schema(option);
    case PAP_OPTION_TEXT:
    case PAP_OPTION_COLUMN:
        return text_schema(option);
    case PAP_OPTION_CHOICE:
        return choices_schema(option->choices);
    case PAP_OPTION_TEXTS:
    case PAP_OPTION_COLUMNS:
        return one_or_many(text_schema(option));
    case PAP_OPTION_NUMBERS:
        return json_pack("{ss so}", "type", "array", "items", number_schema(option));
    case PAP_OPTION_OBJECT:
    case PAP_OPTION_OBJECTS: {
        /* An object whose keys depend on a row is defined once, under the option's name. */
        json_t *one = option->fields ? object_schema(option->fields, NULL)
                                     : json_pack("{s[{ss+}]}", "allOf", "$ref", "#/definitions/",
                                                 option->name);
        if (option->or_text)
            return json_pack("{s[{ss} o]}", "anyOf", "type", "string", one_or_many(one));
        return option->type == PAP_OPTION_OBJECTS ? one_or_many(one) : one;
    }
    case PAP_OPTION_LEARNER:
        return json_pack("{s[{ss}]}", "allOf", "$ref", "#/definitions/learner");
    case PAP_OPTION_ANY:
        if (option->fields) { /* an object, by name, of such objects or of lists of steps */
            json_t *one = object_schema(option->fields, NULL);
            return json_pack("{ss so}", "type", "object", "additionalProperties",
                             option->fields == pap_step_options
                                 ? json_pack("{ss so}", "type", "array", "items", one)
                                 : one);
        }
        break;
    }
    return option->schema ? literal(option->schema) : json_object();
}

static json_t *object_schema(const pap_option *options, const pap_option *more)
{
    json_t *properties = json_object(), *required = json_array();
    const pap_option *const tables[] = {options, more};
    for (size_t i = 0; i < PAP_COUNT(tables); i++)
        for (const pap_option *option = tables[i]; option && option->name; option++) {
            json_t *schema = value_schema(option);
            json_object_set_new(schema, "description", json_string(option->help));
            if (option->fallback)
                json_object_set_new(schema, "default", literal(option->fallback));
            json_object_set_new(properties, option->name, schema);
            if (option->type == PAP_OPTION_TEXT && repeats_with(option->name))
                json_object_set_new(properties, "for", literal(for_schema));
            if (option->required)
                json_array_append_new(required, json_string(option->name));
        }
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

/* The objects whose keys are `common` and those of the row that `key` names. */
typedef struct {
    const char *key;
    const pap_option *common;
    json_t *names, *cases;
} variants;

static variants variants_by(const char *key, const pap_option *common)
{
    return (variants){key, common, json_array(), json_array()};
}

static void add_variant(const variants *all, const char *name, const char *help,
                        const pap_option *options)
{
    json_t *schema = object_schema(all->common, options);
    json_t *key = json_object_get(json_object_get(schema, "properties"), all->key);
    json_t *when = json_pack("{s{s{ss}}}", "properties", all->key, "const", name);
    if (!pap_json_is(key, "default", name))
        json_object_set_new(when, "required", json_pack("[s]", all->key));
    json_array_append_new(all->names, json_pack("{ss ss}", "const", name, "description", help));
    json_array_append_new(all->cases, json_pack("{so so}", "if", when, "then", schema));
}

/* The default method depends on the design, so an estimator that names none may be either. */
static void add_default_methods(const variants *all)
{
    json_t *either = json_array();
    for (const pap_method *const *row = pap_methods; *row; row++)
        if (strcmp((*row)->name, "crossfit") == 0 || strcmp((*row)->name, "aipw") == 0)
            json_array_append_new(either, object_schema(all->common, (*row)->options));
    json_array_append_new(all->cases, json_pack("{s{s[s]} s{so}}", "if", "required", all->key,
                                                "else", "anyOf", either));
}

static json_t *variants_schema(const variants *all)
{
    return json_pack("{ss s{s{so}} so}", "type", "object", "properties", all->key, "anyOf",
                     all->names, "allOf", all->cases);
}

json_t *pap_plan_schema(void)
{
    const variants methods = variants_by("method", pap_estimator_options);
    const variants learners = variants_by("type", pap_learner_options);
    const variants rules = variants_by("rule", pap_test_options);
    const variants operations = variants_by("op", pap_derivation_options);
    const variants models = variants_by("type", pap_model_options);
    pap_arena arena = {0};
    for (const pap_model_type *const *row = pap_model_types; *row; row++)
        add_variant(&models, (*row)->name, (*row)->help, pap_model_type_options(&arena, *row));
    pap_arena_free(&arena);
    for (const pap_method *const *row = pap_methods; *row; row++)
        add_variant(&methods, (*row)->name, (*row)->help, (*row)->options);
    add_default_methods(&methods);
    for (const pap_learner *const *row = pap_learners; *row; row++)
        add_variant(&learners, (*row)->name, (*row)->help, (*row)->options);
    for (const pap_rule *const *row = pap_rules; *row; row++)
        add_variant(&rules, (*row)->name, (*row)->help, (*row)->options);
    for (const pap_operation *row = pap_operations; row->name; row++)
        add_variant(&operations, row->name, row->help, row->options);

    json_t *schema = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "A pre-analysis plan for pap");
    json_object_update_new(schema, object_schema(pap_plan_options, NULL));
    json_t *learner_names = json_pack("{sO}", "anyOf", learners.names);
    json_object_set_new(schema, "definitions",
                        json_pack("{so s{s[oo]} so so}", "estimator", variants_schema(&methods),
                                  "learner", "anyOf", learner_names, variants_schema(&learners),
                                  "tests", variants_schema(&rules), "derive",
                                  variants_schema(&operations)));
    json_object_set_new(json_object_get(schema, "definitions"), "models", variants_schema(&models));
    return schema;
}
