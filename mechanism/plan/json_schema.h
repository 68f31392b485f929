/* The JSON Schema of a plan, generated from the tables that validate one. It serves completion in
 * an editor, and accepts every plan that the resolver does; the resolver asks more. */
#ifndef PAP_JSON_SCHEMA_H
#define PAP_JSON_SCHEMA_H

#include "base/json.h"

json_t *pap_plan_schema(void);

#endif
