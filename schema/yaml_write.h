/* JSON as YAML that people can edit. */
#ifndef PAP_YAML_WRITE_H
#define PAP_YAML_WRITE_H

#include "base/json.h"

/* Appends one key of a document, with its value. */
void pap_yaml_write_member(const char *key, json_t *value, pap_buffer *out);

#endif
