/* YAML as JSON, through libyaml. A JSON Schema says what each unquoted value is, so that a title
 * of 2024 or a reason of "no" stays text. Thread-safe. */
#ifndef PAP_YAML_H
#define PAP_YAML_H

#include "base/json.h"

enum {
    PAP_YAML_MAX_NESTING = 50,
    PAP_YAML_MAX_VALUES = 1000000, /* these two count an alias as a copy */
    PAP_YAML_MAX_TEXT_BYTES = 16 << 20,
    PAP_YAML_MAX_ANCHORS = 1000
};

/* Whether the file's name ends in .yaml or .yml. */
bool pap_path_is_yaml(const char *path);

/* Parses one mapping, refusing repeated keys. Errors name `source`, the line and the column. */
PAP_MUST_USE pap_status pap_yaml_parse(const char *text, size_t size, const char *source,
                                       const json_t *schema, json_t **out, pap_error *err);

#endif
