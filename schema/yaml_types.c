#include "schema/yaml_types.h"

#include <string.h>

/* Adds the schema, with its alternatives and the definitions that it refers to. */
static void add_schema(const json_t *root, const json_t *schema, json_t *place)
{
    if (!json_is_object(schema))
        return;
    for (size_t i = 0; i < json_array_size(place); i++)
        if (json_array_get(place, i) == schema)
            return;
    json_array_append(place, (json_t *)schema);
    const char *reference = pap_json_text(schema, "$ref");
    const char *name = reference ? strrchr(reference, '/') : NULL;
    if (name)
        add_schema(root, json_object_get(json_object_get(root, "definitions"), name + 1), place);
    add_schema(root, json_object_get(schema, "then"), place);
    for (const char *const *key = (const char *const[]){"anyOf", "allOf", "oneOf", NULL}; *key;
         key++) {
        const json_t *list = json_object_get(schema, *key);
        for (size_t i = 0; i < json_array_size(list); i++)
            add_schema(root, json_array_get(list, i), place);
    }
}

json_t *pap_place_at_root(const json_t *root)
{
    json_t *place = json_array();
    add_schema(root, root, place);
    return place;
}

json_t *pap_place_within(const json_t *root, const json_t *place, const char *key)
{
    json_t *inner = json_array();
    for (size_t i = 0; i < json_array_size(place); i++) {
        const json_t *schema = json_array_get(place, i);
        const json_t *member = key ? json_object_get(json_object_get(schema, "properties"), key)
                                   : json_object_get(schema, "items");
        add_schema(root, member || !key ? member : json_object_get(schema, "additionalProperties"),
                   inner);
    }
    return inner;
}

unsigned pap_place_allows(const json_t *place)
{
    static const struct {
        const char *type;
        pap_allows bit;
    } types[] = {{"string", PAP_ALLOWS_TEXT},    {"number", PAP_ALLOWS_NUMBER},
                 {"integer", PAP_ALLOWS_NUMBER}, {"boolean", PAP_ALLOWS_FLAG},
                 {"object", PAP_ALLOWS_OBJECT},  {"array", PAP_ALLOWS_LIST}};
    unsigned allows = 0;
    for (size_t i = 0; i < json_array_size(place); i++) {
        const json_t *schema = json_array_get(place, i);
        for (size_t t = 0; t < PAP_COUNT(types); t++)
            if (pap_json_is(schema, "type", types[t].type) ||
                pap_json_holds(json_object_get(schema, "type"), types[t].type))
                allows |= types[t].bit;
        if (json_object_get(schema, "enum") || pap_json_text(schema, "const"))
            allows |= PAP_ALLOWS_TEXT;
    }
    return allows;
}
