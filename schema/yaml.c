#include "schema/yaml.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "schema/yaml_types.h"

typedef struct {
    const char *source;
    const json_t *schema;
    yaml_document_t document;
    size_t values, text_bytes;
    pap_error *err;
} conversion;

bool pap_path_is_yaml(const char *path)
{
    const char *end = strrchr(path, '.');
    return end && (strcasecmp(end, ".yaml") == 0 || strcasecmp(end, ".yml") == 0);
}

/* Puts the place before the message. */
static pap_status fail_at(const char *source, yaml_mark_t mark, pap_error *err)
{
    pap_error_locate(err, PAP_AT(.code = "not_yaml", .file = source, .row = mark.line + 1));
    return pap_fail_in(err, PAP_EINPUT, "%s, line %zu, column %zu: ", source, mark.line + 1,
                       mark.column + 1);
}

#define refuse(job, node, ...)                                                                     \
    (pap_error_set((job)->err, __VA_ARGS__), fail_at((job)->source, (node)->start_mark, (job)->err))

static pap_status refuse_syntax(const yaml_parser_t *parser, const char *source, pap_error *err)
{
    if (parser->error == YAML_MEMORY_ERROR)
        pap_memory_exhausted();
    if (parser->error == YAML_READER_ERROR)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "not_yaml", .file = source),
                           "%s, byte %zu: %s. Save the file as plain text in UTF-8", source,
                           parser->problem_offset + 1, parser->problem);
    pap_error_set(err,
                  "%s. Indent with spaces, and put in quotes any text that starts with one of "
                  "{ [ ! * & %% ` ' or holds \": \", and any inside [ ] or { } that holds a comma "
                  "or a bracket",
                  parser->problem);
    return fail_at(source, parser->problem_mark, err);
}

static void start_parser(yaml_parser_t *parser, const char *text, size_t size)
{
    if (!yaml_parser_initialize(parser))
        pap_memory_exhausted();
    yaml_parser_set_input_string(parser, (const unsigned char *)text, size);
}

typedef struct {
    size_t depth, values, anchors, documents;
} census;

static const char *fault_in(const yaml_event_t *event, census *seen)
{
    const yaml_char_t *anchor = NULL, *tag = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
        seen->depth++;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
        seen->depth++;
    }
    seen->depth -= event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
    seen->documents += event->type == YAML_DOCUMENT_START_EVENT;
    seen->anchors += anchor != NULL;
    if (tag)
        return "YAML reads a ! at the start as a tag. Put the text in quotes, as in \"!is.na(x)\"";
    if (seen->documents > 1)
        return "a second document starts here. Remove the ---";
    if (seen->depth > PAP_YAML_MAX_NESTING)
        return "this is nested more than 50 deep, the limit. Check the brackets";
    if (seen->anchors > PAP_YAML_MAX_ANCHORS)
        return "there are more than 1000 anchors, the limit. Use \"for\"";
    return ++seen->values > PAP_YAML_MAX_VALUES
               ? "there are more than 1000000 values, the limit. Use \"for\""
               : NULL;
}

/* Comes before loading, whose time grows with the square of the nesting and of the anchors. */
static pap_status check_events(const char *text, size_t size, const char *source, pap_error *err)
{
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    census seen = {0};
    pap_status status = PAP_OK;
    for (bool more = true; more && status == PAP_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = refuse_syntax(&parser, source, err);
            break;
        }
        const char *fault = fault_in(&event, &seen);
        if (fault) {
            pap_error_set(err, "%s", fault);
            status = fail_at(source, event.start_mark, err);
        }
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

/* JSON's numbers, and .5 and +1. A code such as 007 is none. */
static json_t *number_of(const char *text)
{
    pap_buffer spelt = {0};
    const char *digits = text + (*text == '+' || *text == '-');
    pap_buffer_printf(&spelt, "%s%s%s", *text == '-' ? "-" : "", *digits == '.' ? "0" : "", digits);
    json_t *value = json_loads(pap_buffer_text(&spelt), JSON_DECODE_ANY, NULL);
    pap_buffer_free(&spelt);
    if (json_is_number(value) && *digits != '-')
        return value;
    json_decref(value);
    return NULL;
}

static json_t *plain_value(const char *text, unsigned allows)
{
    if (!*text)
        return allows & PAP_ALLOWS_OBJECT ? json_object() : json_null();
    if (allows & PAP_ALLOWS_TEXT && !(allows & (PAP_ALLOWS_NUMBER | PAP_ALLOWS_FLAG)))
        return json_string(text);
    const bool flag = allows & PAP_ALLOWS_FLAG && !(allows & PAP_ALLOWS_TEXT);
    if (strcasecmp(text, "true") == 0 || (flag && strcasecmp(text, "yes") == 0))
        return json_true();
    if (strcasecmp(text, "false") == 0 || (flag && strcasecmp(text, "no") == 0))
        return json_false();
    if (!(allows & PAP_ALLOWS_TEXT) && is_one_of(text, (const char *const[]){"null", "~", NULL}))
        return json_null();
    json_t *number = number_of(text);
    return number ? number : json_string(text);
}

static pap_status text_of(conversion *job, const yaml_node_t *node, const char **out)
{
    if (node->type != YAML_SCALAR_NODE)
        return refuse(job, node, "a key must be text. Put text that starts with { or [ in quotes");
    *out = (const char *)node->data.scalar.value;
    job->text_bytes += node->data.scalar.length;
    if (job->text_bytes > PAP_YAML_MAX_TEXT_BYTES)
        return refuse(job, node, "the aliases make more than 16 MB of text, the limit. Use fewer");
    return strlen(*out) == node->data.scalar.length
               ? PAP_OK
               : refuse(job, node, "the text holds a zero byte. Remove it");
}

static pap_status convert(conversion *job, const yaml_node_t *node, const json_t *place,
                          size_t depth, json_t **out);

static pap_status convert_list(conversion *job, const yaml_node_t *node, const json_t *place,
                               size_t depth, json_t *list)
{
    json_t *inner = pap_place_within(job->schema, place, NULL);
    pap_status status = PAP_OK;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         status == PAP_OK && item < node->data.sequence.items.top; item++) {
        json_t *value = NULL;
        status = convert(job, yaml_document_get_node(&job->document, *item), inner, depth, &value);
        json_array_append_new(list, value);
    }
    json_decref(inner);
    return status;
}

/* `<<: *name` gives the mapping each key of another that it lacks. */
static pap_status merge(conversion *job, const yaml_node_t *node, const json_t *place, size_t depth,
                        json_t *object)
{
    json_t *other = NULL;
    pap_status status = convert(job, node, place, depth, &other);
    if (status == PAP_OK && json_object_update_missing(object, other) != 0)
        status = refuse(job, node, "<< takes one mapping. Write <<: *name");
    json_decref(other);
    return status;
}

static pap_status convert_mapping(conversion *job, const yaml_node_t *node, const json_t *place,
                                  size_t depth, json_t *object)
{
    const yaml_node_t *merged = NULL;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(&job->document, pair->key);
        const yaml_node_t *member = yaml_document_get_node(&job->document, pair->value);
        const char *key = NULL;
        if (text_of(job, name, &key) != PAP_OK)
            return PAP_EINPUT;
        const bool merges = strcmp(key, "<<") == 0;
        if (merges ? merged != NULL : json_object_get(object, key) != NULL)
            return refuse(job, name,
                          "\"%.100s\" is given twice. Remove one, or start a new item with \"- \"",
                          key);
        if (merges) {
            merged = member;
            continue;
        }
        json_t *inner = pap_place_within(job->schema, place, key), *value = NULL;
        const pap_status status = convert(job, member, inner, depth, &value);
        json_decref(inner);
        json_object_set_new(object, key, value);
        if (status != PAP_OK)
            return status;
    }
    return merged ? merge(job, merged, place, depth, object) : PAP_OK;
}

/* To YAML the {y} of a `for` is a mapping. */
static void restore_placeholder(unsigned allows, json_t **value)
{
    void *only = json_object_size(*value) == 1 ? json_object_iter(*value) : NULL;
    if (!only || !json_is_null(json_object_iter_value(only)) || !(allows & PAP_ALLOWS_TEXT))
        return;
    json_t *text = json_sprintf("{%s}", json_object_iter_key(only));
    json_decref(*value);
    *value = text;
}

/* Whatever the status, `*out` is the caller's to release. */
static pap_status convert(conversion *job, const yaml_node_t *node, const json_t *place,
                          size_t depth, json_t **out)
{
    if (depth > PAP_YAML_MAX_NESTING || ++job->values > PAP_YAML_MAX_VALUES)
        return refuse(job, node,
                      "the aliases make more than %d values, or nest more than %d deep; those are "
                      "the limits. Use fewer",
                      PAP_YAML_MAX_VALUES, PAP_YAML_MAX_NESTING);
    if (node->type == YAML_SEQUENCE_NODE)
        return convert_list(job, node, place, depth + 1, *out = json_array());
    if (node->type == YAML_MAPPING_NODE) {
        const pap_status status =
            convert_mapping(job, node, place, depth + 1, *out = json_object());
        restore_placeholder(pap_place_allows(place), out);
        return status;
    }
    const char *text = NULL;
    if (text_of(job, node, &text) != PAP_OK)
        return PAP_EINPUT;
    *out = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
               ? plain_value(text, pap_place_allows(place))
               : json_string(text);
    return *out ? PAP_OK : refuse(job, node, "the text is not UTF-8. Save the file as UTF-8");
}

pap_status pap_yaml_parse(const char *text, size_t size, const char *source, const json_t *schema,
                          json_t **out, pap_error *err)
{
    if (check_events(text, size, source, err) != PAP_OK)
        return PAP_EINPUT;
    conversion job = {.source = source, .schema = schema, .err = err};
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    pap_status status =
        yaml_parser_load(&parser, &job.document) ? PAP_OK : refuse_syntax(&parser, source, err);
    yaml_parser_delete(&parser);
    if (status != PAP_OK)
        return status;
    const yaml_node_t *root = yaml_document_get_root_node(&job.document);
    json_t *place = pap_place_at_root(schema), *value = NULL;
    status = root && root->type == YAML_MAPPING_NODE
                 ? convert(&job, root, place, 0, &value)
                 : pap_fail(err, PAP_EINPUT,
                            "%s must hold keys and values, as in \"title: My study\". Check that "
                            "this is the right file",
                            source);
    json_decref(place);
    yaml_document_delete(&job.document);
    if (status == PAP_OK)
        *out = value;
    else
        json_decref(value);
    return status;
}
