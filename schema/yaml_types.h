/* What a JSON Schema allows at one place of a document. */
#ifndef PAP_YAML_TYPES_H
#define PAP_YAML_TYPES_H

#include "base/json.h"

typedef enum {
    PAP_ALLOWS_TEXT = 1,
    PAP_ALLOWS_NUMBER = 2,
    PAP_ALLOWS_FLAG = 4,
    PAP_ALLOWS_OBJECT = 8,
    PAP_ALLOWS_LIST = 16
} pap_allows;

/* A place is a list of every schema that may hold there. Each function gives a new reference. */
json_t *pap_place_at_root(const json_t *root);

/* The place of a member or, for a NULL key, of a list's items. */
json_t *pap_place_within(const json_t *root, const json_t *place, const char *key);

/* Its pap_allows bits; 0 if the schema does not say. */
unsigned pap_place_allows(const json_t *place);

#endif
